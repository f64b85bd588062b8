-- A pressure plate, on an object whose collider is a trigger. It holds the target open while enough weight is on it.

properties = {
  target = "", -- A door or a lift, or anything else whose script has `open` and `close`.
  mass = 0, -- The kilograms that it needs. A body weighs as its size cubed, so a resized one counts differently.
  players = true, -- Whether a player or an agent can press it.
}

---@param self Object
---@param thing Object
---@return number?
local function mass_of(self, thing)
  local growth = thing:pose().scale ^ 3
  if thing.body then return thing.body.mass * growth end
  if self.properties.players then return (thing.player and thing.player.mass or 70) * growth end
end

---@param self Object
local function weigh(self)
  local total = 0
  for _, mass in pairs(self.state.load) do total = total + mass end
  local down = next(self.state.load) ~= nil and total >= self.properties.mass
  if down == self.state.down then return end
  self.state.down = down
  local target = world.find(self.properties.target)
  if target then target:send(down and "open" or "close") end
end

---@type on_start
function start(self)
  self.state.load, self.state.down = {}, false
end

---@type on_entered
function entered(self, other)
  self.state.load[other.id] = other:exists() and mass_of(self, other) or nil
  weigh(self)
end

---@type on_left
function left(self, other)
  self.state.load[other.id] = nil
  weigh(self)
end
