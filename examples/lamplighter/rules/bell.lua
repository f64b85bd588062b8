-- A bell that glows once it has been rung, and then counts toward a gate.

properties = {
  gate = "",
  pitch = 1,
}

---@type on_used
function used(self)
  self:play_sound("sounds/bell.ogg", {gain = 2, pitch = self.properties.pitch})
  if self.state.is_rung then return end
  self.state.is_rung = true
  self.brush.material = "flame"
  assert(world.find(self.properties.gate)):send("open")
end
