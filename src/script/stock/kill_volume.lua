-- A kill volume, on an object whose collider is a trigger. A player who comes in goes back to the last checkpoint.

properties = {
  message = "", -- What the player is told.
  bodies = "return", -- What becomes of a body: "return" to where the level has it, "remove", or "ignore".
}

---@type on_start
function start(self)
  self.state.homes = {}
  if self.properties.bodies ~= "return" then return end
  for _, body in ipairs(world.with("body")) do self.state.homes[body.id] = body:pose() end
end

---@type on_entered
function entered(self, other)
  if other:is_player() then
    if self.properties.message ~= "" then world.say(self.properties.message) end
    world.resume_checkpoint(other)
  elseif other.body and self.properties.bodies ~= "ignore" then
    local home = self.state.homes[other.id]
    if not home then return other:remove() end
    other:teleport(home)
    other:set_velocity({0, 0, 0}, {0, 0, 0})
  end
end
