-- A gem, on an object whose collider is a trigger. Copy the object to add another.

---@type on_start
function start()
  game.gems = (game.gems or 0) + 1
end

---@type on_entered
function entered(self, other)
  if not other:is_player() then return end
  game.found = (game.found or 0) + 1
  self:remove()
end
