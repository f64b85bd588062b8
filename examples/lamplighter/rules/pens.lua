-- Floors that light up under the cat, and go dark when it reaches a bowl. With all of them lit, the gate opens.

properties = {
  floors = {}, -- Ids. Each has a trigger for a child, whose connection sends `trodden`.
  gate = "",
}

---@type on_start
function start(self)
  self.state.lit = {}
end

---@param self Object
---@param _ Object The cat.
---@param trigger Object
function trodden(self, _, trigger)
  local floor = assert(trigger.parent)
  if self.state.lit[floor.id] then return end
  self.state.lit[floor.id] = true
  floor.brush.material = "ember"
  floor:play_sound("sounds/bell.ogg", {gain = 2, pitch = 1.5})
  for _, id in ipairs(self.properties.floors) do
    if not self.state.lit[assert(world.find(id)).id] then return end
  end
  self.state.is_done = true
  assert(world.find(self.properties.gate)):send("open")
end

---@param self Object
function arrived(self)
  if self.state.is_done then return end
  self.state.lit = {}
  for _, id in ipairs(self.properties.floors) do assert(world.find(id)).brush.material = "slate" end
end
