-- A button. Using it opens the target. With a time it closes again by itself, and otherwise at the next use.

properties = {
  target = "", -- A door or a lift, or anything else whose script has `open` and `close`.
  seconds = 0, -- How long it stays on. 0 is until it is used again.
  once = false, -- Whether it stays on for good.
  travel = vector(0, 0, -0.03), -- How far it sinks, in its own axes.
}

---@param self Object
---@param on boolean
local function switch(self, on)
  if on == (self.state.on or false) then return end
  self.state.on = on
  local travel = rotation.degrees(self.rotation) * self.properties.travel
  self.position = self.position + (on and travel or -travel)
  local target = world.find(self.properties.target)
  if target then target:send(on and "open" or "close") end
end

---@param self Object
function release(self)
  switch(self, false)
end

---@type on_used
function used(self)
  local seconds = self.properties.seconds
  switch(self, self.properties.once or seconds > 0 or not self.state.on)
  if seconds > 0 and not self.properties.once then
    self:cancel("release")
    self:after(seconds, "release")
  end
end
