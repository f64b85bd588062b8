-- Turns by an eighth each time that it is used.

properties = {
  angle = 0, -- The degrees about Y at which the level has it.
}

local degrees_a_second = 90

---@type on_start
function start(self)
  self.state.angle = self.properties.angle
  self.state.goal = self.properties.angle
end

---@type on_used
function used(self)
  self.state.goal = self.state.goal + 45
  self:play_sound("sounds/click.ogg", {pitch = 0.7})
end

---@type on_update
function update(self, dt)
  if self.state.angle == self.state.goal then return end
  self.state.angle = math.min(self.state.angle + degrees_a_second * dt, self.state.goal)
  self.rotation = {0, self.state.angle, 0}
end
