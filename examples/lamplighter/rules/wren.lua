-- A song that keeps one room ahead of the player. The music is hushed meanwhile.

properties = {
  rooms = {}, -- The ids of their spaces, in order.
}

---@type on_update
function update(self)
  local space = assert(world.player()):place().space
  if space == self.state.space then return end
  self.state.space = space
  local ahead
  for number, id in ipairs(self.properties.rooms) do
    if assert(world.find(id)).id == space then ahead = world.find(self.properties.rooms[number + 1] or "") end
  end
  world.set_volume("music", ahead and 0 or 1, 1.5)
  self.sound.gain = ahead and 4 or 0
  if ahead then self:teleport{space = ahead.id, position = {0, 1.6, 2}} end
end
