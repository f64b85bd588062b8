-- On a door's frame. The door is open only while nobody sees the frame, until someone has been through.

properties = {
  portal = "",
}

---@param self Object
---@param is_open boolean
local function set_open(self, is_open)
  if self.state.is_beaten then return end
  assert(world.find(self.properties.portal)).portal.enabled = is_open
  self.sound.gain = is_open and 1.5 or 0
end

---@type on_seen
function seen(self)
  set_open(self, false)
end

---@type on_unseen
function unseen(self)
  set_open(self, true)
end

---@param self Object
function give_up(self)
  self.state.is_beaten = true
  self.sound.gain = 0
end
