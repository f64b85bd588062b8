-- Sounds a step for each stride that the player takes. A larger player's are longer and deeper.

local stride = 1.7

---@type on_update
function update(self, dt)
  local player = world.player()
  if not player or not player:is_grounded() or player:movement():length() == 0 then return end
  local scale = player:pose().scale
  self.state.walked = (self.state.walked or 0) + player:velocity():length() * dt / scale
  if self.state.walked < stride then return end
  self.state.walked = 0
  world.play_sound("sounds/step.ogg", {at = player, gain = 0.35, pitch = (0.9 + 0.2 * math.random()) / scale ^ 0.5})
end
