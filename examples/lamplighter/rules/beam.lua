-- On a laser. Once it has rested on the eye, by any way through doors and mirrors, the gate opens.

properties = {
  eye = "",
  gate = "",
}

local seconds_to_wake = 0.6

---@type on_update
function update(self, dt)
  if self.state.is_done then return end
  local eye = assert(world.find(self.properties.eye))
  local hit = self:laser_hit()
  self.state.rested = hit and hit.object == eye and (self.state.rested or 0) + dt or 0
  if self.state.rested < seconds_to_wake then return end
  self.state.is_done = true
  eye.mesh.material = "flame"
  eye:play_sound("sounds/bell.ogg", {gain = 3})
  assert(world.find(self.properties.gate)):send("open")
end
