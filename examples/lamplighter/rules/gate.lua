-- Something that slides once it has been sent `open` often enough.

properties = {
  travel = vector(0, -2.8, 0),
  needs = 1,
}

---@param self Object
function open(self)
  self.state.asked = (self.state.asked or 0) + 1
  if self.state.asked ~= self.properties.needs then return end
  self:tween({position = self.position + self.properties.travel}, 2)
  self:play_sound("sounds/gate.ogg", {gain = 3})
end
