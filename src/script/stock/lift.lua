-- A lift, which carries what stands on it. It goes to and fro, or waits for `open` to send it up and `close` down.

properties = {
  travel = vector(0, 3, 0), -- From the bottom to the top, in its parent's axes.
  speed = 1.5, -- Metres a second.
  automatic = true, -- Whether it goes to and fro by itself.
  pause = 2, -- The seconds that it then rests at each end.
}

---@type on_start
function start(self)
  self.state.bottom = self.position
  if self.properties.automatic then self:after(self.properties.pause, "open") end
end

---@param self Object
function open(self)
  self.state.goal, self.state.next = self.state.bottom + self.properties.travel, "close"
end

---@param self Object
function close(self)
  self.state.goal, self.state.next = self.state.bottom, "open"
end

---@type on_update
function update(self, dt)
  local goal = self.state.goal
  if not goal then return end
  self.position = vector(self.position):toward(goal, self.properties.speed * dt)
  if self.position ~= goal then return end
  self.state.goal = nil
  if self.properties.automatic then self:after(self.properties.pause, self.state.next) end
end
