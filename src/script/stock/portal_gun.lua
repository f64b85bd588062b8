-- A portal gun. Players shoot two portals onto flat surfaces, through openings too. Put it on any object.
-- A surface whose `data` has "portals": false takes none.

properties = {
  width = 1.3, -- Metres, at the player's own size.
  height = 2.2,
  ends = "both", -- Which it can shoot: "both", "blue" or "orange".
  link = "", -- The link of its portals, to pair one with a portal of the level. Empty makes one up.
  only_marked = false, -- Whether a surface needs "portals": true in its `data`.
  hands = "", -- An object with the carrying script. While that holds something, `fire` throws it instead.
}

local colours = {blue = {0.05, 0.45, 1}, orange = {1, 0.35, 0.02}}
local other_end = {blue = "orange", orange = "blue"}
local lift, flush = 0.02, 0.0005 -- How far above a surface it is probed, and how flat that must be.
local surfaces = {bodies = false, depth = 0}

-- The slides that are tried to make a portal fit, the shortest first.
local slides = {}
local function list_slides()
  for x = -12, 12 do
    for y = -12, 12 do slides[#slides + 1] = vector(x, y, 0) / 10 end
  end
  table.sort(slides, function(a, b) return a:length() < b:length() end)
end

---@param self Object
---@param turns number
---@param margin number
local function on_rim(self, turns, margin)
  local angle = 2 * math.pi * turns
  return vector((self.properties.width / 2 + margin) * math.cos(angle),
    (self.properties.height / 2 + margin) * math.sin(angle), 0)
end

---@param pose Pose
---@param offset Vector In the pose's axes and units.
---@return Pose
local function moved(pose, offset)
  return {space = pose.space, position = pose.position + pose.rotation * (offset * pose.scale),
    rotation = pose.rotation, forward = pose.forward, scale = pose.scale}
end

---@param self Object
---@param surface Object
local function takes_portals(self, surface)
  local mark = surface.data and surface.data.portals
  return not surface.portal and (mark == true or (mark == nil and not self.properties.only_marked))
end

---@param self Object
---@param pose Pose
---@param other Object? The other end, which it must keep clear of.
local function fits(self, pose, other)
  local apart = other and other:place()
  if apart and apart.space == pose.space then
    local gap = pose.rotation:inverse() * (apart.position - pose.position) / pose.scale
    local across = vector(gap.x / self.properties.width, gap.y / self.properties.height, 0)
    if math.abs(gap.z) < 0.05 and across:length() < 1.05 then return false end
  end
  local middle = moved(pose, vector(0, 0, lift))
  for sample = 0, 16 do
    local above = sample < 16 and moved(middle, on_rim(self, sample / 16, 0)) or middle
    local below = world.ray(above, pose.forward, surfaces)
    if not below or math.abs(below.distance - lift * pose.scale) > flush then return false end
    if not takes_portals(self, below.object) then return false end
    local outward = above.position - middle.position
    local obstacle = sample < 16 and world.ray(middle, outward, surfaces)
    if obstacle and obstacle.distance < outward:length() then return false end
  end
  return true
end

-- A portal that nearly reaches the floor is lowered to it, so that it can be walked through.
---@param self Object
---@param pose Pose
---@param other Object?
local function lowered(self, pose, other)
  local foot = moved(pose, vector(0, -self.properties.height / 2, lift))
  local floor = world.ray(foot, pose.rotation * vector(0, -1, 0), surfaces)
  if not floor or floor.distance > 0.9 * pose.scale then return pose end
  local lower = moved(pose, vector(0, 0.01 - floor.distance / pose.scale, 0))
  return fits(self, lower, other) and lower or pose
end

---@param self Object
---@param player Object
---@param other Object?
---@return Pose?, Object?
local function find_site(self, player, other)
  local eye = player:eye()
  local hit = world.ray(eye, eye.forward, {bodies = false, ignore = player})
  if not hit then return end
  -- It stands upright on a wall. On a floor or a ceiling its top is the way that the top of the picture is.
  local down = world.gravity(hit):unit()
  local is_wall = down:cross(hit.normal):length() > 0.3
  local up = is_wall and -down or hit.normal:cross(hit.route.rotation * eye.rotation * vector(1, 0, 0))
  local aimed = {space = hit.space, position = hit.position, rotation = rotation.looking(-hit.normal, up),
    forward = -hit.normal, scale = eye.scale * hit.route.scale}
  surfaces.ignore = player
  if #slides == 0 then list_slides() end
  for _, slide in ipairs(slides) do
    local pose = moved(aimed, slide)
    if fits(self, pose, other) then return is_wall and lowered(self, pose, other) or pose, hit.object end
  end
end

-- What a portal must be a child of, to move with a surface.
---@param surface Object?
---@return Object?
local function holder_of(surface)
  while surface and not surface.space do
    if surface.motion or surface.agent or surface.script or surface.rigid_frame or surface.level then return surface end
    surface = surface.parent
  end
end

-- Adds a rim in the end's colour, and returns a cover for while it leads nowhere.
---@param self Object
---@param portal Object
---@param colour string
local function decorate(self, portal, colour)
  local material = colour .. "-portal"
  world.material(material, {base_color = colours[colour], unlit = true})
  local segments, rim = 40, 0.05
  for segment = 1, segments do
    local from, to = on_rim(self, (segment - 1) / segments, rim / 3), on_rim(self, segment / segments, rim / 3)
    world.spawn{parent = portal, position = (from + to) / 2 + {0, 0, 0.006},
      rotation = rotation.looking(to - from, {0, 0, 1}), collider = {solid = false},
      mesh = {shape = "plane", size = {rim, 1, (to - from):length() * 1.08}, material = material}}
  end
  return world.spawn{parent = portal, position = {0, 0, 0.004}, rotation = {90, 0, 0}, collider = {solid = false},
    mesh = {shape = "cylinder", size = {self.properties.width, 0.002, self.properties.height}, material = material}}
end

---@param self Object
---@param player Object
---@param colour string
function shoot(self, player, colour)
  if self.properties.ends ~= "both" and self.properties.ends ~= colour then return end
  local old = self.state[colour] and world.find(self.state[colour].portal)
  local other = self.state[other_end[colour]] and world.find(self.state[other_end[colour]].portal)
  -- The old one is out of the way meanwhile, so that it can be moved a little.
  if old then old.visible = false end
  local site, surface = find_site(self, player, other)
  if old then old.visible = true end
  if not site then return world.say("A portal needs a flat surface with room for it") end

  if old then old:remove() end
  local id = colour .. "-portal"
  local portal = world.spawn{id = not world.find(id) and id or nil, parent = holder_of(surface) or site.space,
    portal = {link = self.properties.link ~= "" and self.properties.link or self.id, shape = "ellipse", resize = true,
      width = self.properties.width, height = self.properties.height}}
  portal:teleport(site)
  self.state[colour] = {portal = portal, cover = decorate(self, portal, colour)}
end

---@param self Object
function clear(self)
  for colour, placed in pairs(self.state) do
    placed.portal:remove()
    self.state[colour] = nil
  end
end

---@type on_action_pressed
function action_pressed(self, action, player)
  local hands = world.find(self.properties.hands)
  if action == "blue_portal" or (action == "fire" and not (hands and hands:send("held_by", player))) then
    shoot(self, player, "blue")
  elseif action == "orange_portal" then
    shoot(self, player, "orange")
  elseif action == "remove_portals" then
    clear(self)
  end
end

---@type on_update
function update(self)
  for _, placed in pairs(self.state) do
    if placed.cover:exists() then placed.cover.visible = placed.portal:partner() == nil end
  end
end
