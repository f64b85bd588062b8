-- A door that slides. Buttons and plates call `open` and `close`, and so can a connection's `send`.

properties = {
  travel = vector(0, 2.2, 0), -- From shut to open, in its parent's axes.
  speed = 2, -- Metres a second.
  needs = 1, -- How many buttons and plates must hold it open at once.
  open = false, -- Whether it starts by opening.
}

---@type on_start
function start(self)
  self.state.shut_at = self.position
  self.state.holds = self.properties.open and self.properties.needs or 0
end

---@param self Object
function open(self)
  self.state.holds = self.state.holds + 1
end

---@param self Object
function close(self)
  self.state.holds = math.max(self.state.holds - 1, 0)
  self.state.blocked_until = nil
end

-- It gives way to what it would crush.
---@type on_crushed
function crushed(self)
  self.state.blocked_until = world.time + 1
end

---@type on_update
function update(self, dt)
  local state = self.state
  local is_open = state.holds >= self.properties.needs or world.time < (state.blocked_until or 0)
  local goal = is_open and state.shut_at + self.properties.travel or state.shut_at
  local position = vector(self.position)
  if position ~= goal then self.position = position:toward(goal, self.properties.speed * dt) end
end
