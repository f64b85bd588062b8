-- A level's exit, on an object whose collider is a trigger. A player who comes in goes on to the next level.

properties = {
  level = "", -- Its path, from this level's folder. Empty ends the game.
}

---@type on_start
function start(self)
  if self.properties.level ~= "" then world.preload(self.properties.level) end
end

---@type on_entered
function entered(self, other)
  if not other:is_player() then return end
  if self.properties.level == "" then world.quit() else world.load(self.properties.level) end
end
