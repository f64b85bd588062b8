-- A checkpoint, on an object whose collider is a trigger. The game is saved when a player first comes in.

properties = {
  message = "Checkpoint", -- What the player is told. Empty says nothing.
}

---@type on_entered
function entered(self, other)
  if not other:is_player() or self.state.reached then return end
  self.state.reached = true
  world.save_checkpoint()
  if self.properties.message ~= "" then world.say(self.properties.message) end
end
