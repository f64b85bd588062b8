-- An agent that goes to and fro between two bowls, once a player has come near. It swings its children ID-leg-N.

properties = {
  bowls = {}, -- Two ids. It goes to the second first.
  notices = 3, -- Metres.
  shows = "", -- What appears when it sets off.
  tells = "", -- What is sent `arrived` at each bowl.
}

local rest_seconds = 2

---@param one Place
---@param other Place
---@param metres number
local function is_within(one, other, metres)
  return one.space == other.space and (one.position - other.position):length() < metres
end

---@param self Object
function set_off(self)
  self.state.bowl = self.state.bowl == 2 and 1 or 2
  self.state.is_resting = false
  self.agent.target = self.properties.bowls[self.state.bowl]
  self:play_sound("sounds/cat.ogg", {gain = 1.5, pitch = 0.9 + 0.25 * math.random()})
end

---@param self Object
---@param place Place
local function swing_legs(self, place)
  local has_moved = self.state.was and not is_within(self.state.was, place, 0.001)
  self.state.was = place
  if not has_moved then return end
  for leg = 1, 4 do
    local swing = 30 * math.sin(12 * world.time + math.pi * (leg // 2))
    assert(world.find(self.id .. "-leg-" .. leg)).rotation = {swing, 0, 0}
  end
end

---@type on_update
function update(self)
  local place = self:place()
  if not self.state.bowl then
    if not is_within(place, assert(world.player()):place(), self.properties.notices) then return end
    local shown = world.find(self.properties.shows)
    if shown then shown.visible = true end
    return self:send("set_off")
  end
  swing_legs(self, place)
  local bowl = assert(world.find(self.properties.bowls[self.state.bowl]))
  if self.state.is_resting or not is_within(place, bowl:place(), 0.7) then return end
  self.state.is_resting = true
  self:after(rest_seconds, "set_off")
  local told = world.find(self.properties.tells)
  if told then told:send("arrived") end
end
