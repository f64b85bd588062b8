-- Lets players pick up a body with `use`, carry it through openings, and drop it or throw it. Put it on any object.

properties = {
  reach = 3, -- Metres.
  heaviest = 80, -- Kilograms.
  throw_speed = 9, -- Metres a second. 0 turns throwing off.
}

local arms_length = 1.1
-- A body is held far enough away to turn without touching the player.
local turning_room = 1.5

---@param self Object
---@param player Object
local function pick_up(self, player)
  local eye = player:eye()
  local hit = world.ray(eye, eye.forward, {reach = self.properties.reach * eye.scale, ignore = player})
  local body = hit and hit.object
  while body and not body.body do body = body.parent end
  if not hit or not body then return end
  if body.body.mass > self.properties.heaviest then return world.say("That is too heavy to lift") end

  local pose = body:pose()
  local size = (pose.position - hit.position):length() / (hit.route.scale * eye.scale)
  self.state[player.id] = {
    body = body,
    distance = math.max(arms_length + turning_room * size, 0.6 * (hit.distance / eye.scale + size)),
    rotation = (hit.route.rotation * eye.rotation):inverse() * pose.rotation,
  }
end

---@param self Object
---@param player Object
local function throw(self, player)
  local held = self.state[player.id]
  self.state[player.id] = nil
  local eye, velocity = player:carry(held.body, held.distance, held.rotation)
  if eye and velocity then
    held.body:set_velocity(velocity + eye.forward * (self.properties.throw_speed * eye.scale), {0, 0, 0})
  end
end

---@param self Object
---@param player Object
---@return Object?
function held_by(self, player)
  return self.state[player.id] and self.state[player.id].body
end

---@type on_action_pressed
function action_pressed(self, action, player)
  local held = self.state[player.id]
  if action == "use" and held then
    self.state[player.id] = nil
  elseif action == "use" and not player:usable() then
    pick_up(self, player)
  elseif (action == "throw" or action == "fire") and held and self.properties.throw_speed > 0 then
    throw(self, player)
  end
end

---@type on_update
function update(self)
  for id, held in pairs(self.state) do
    local player = world.find(id)
    if not (player and player:carry(held.body, held.distance, held.rotation)) then self.state[id] = nil end
  end
end
