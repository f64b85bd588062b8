-- A trigger that takes a key of one size. Its child ID-shape shows that size.

properties = {
  key = "",
  scale = 1,
  gate = "",
}

---@type on_entered
function entered(self, other)
  if other ~= world.find(self.properties.key) then return end
  local ratio = other:pose().scale / self.properties.scale
  if ratio > 1.1 then return world.say("The key is too large.") end
  if ratio < 0.9 then return world.say("The key is too small.") end
  other:remove()
  for _, part in ipairs(assert(world.find(self.id .. "-shape")):children()) do
    if part.mesh then part.mesh.material = "gold" else part.brush.material = "gold" end
  end
  self:play_sound("sounds/bell.ogg", {gain = 2})
  assert(world.find(self.properties.gate)):send("open")
end
