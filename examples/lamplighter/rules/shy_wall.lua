-- Each time that a player looks away from it, the room gains one more of its stages.

properties = {
  stages = {}, -- The ids of hidden objects.
  clearance = 2.7, -- Metres in front of the wall in which a stage may appear, so a player must not be there.
}

---@type on_seen
function seen(self)
  self.state.is_due = false
end

---@type on_unseen
function unseen(self)
  self.state.is_due = true
end

---@type on_update
function update(self)
  local stage = self.state.is_due and world.find(self.properties.stages[(self.state.shown or 0) + 1] or "")
  if not stage then return end
  local player, wall = assert(world.player()):place(), self:place()
  if player.space == wall.space and player.position.z - wall.position.z < self.properties.clearance then return end
  self.state.is_due = false
  self.state.shown = (self.state.shown or 0) + 1
  stage.visible = true
  self:play_sound("sounds/gate.ogg", {gain = 4, pitch = 0.7})
end
