-- Plays Lamplighter as a person would, by moving, turning and pressing keys. `scripts/record_walkthrough` runs it.

local house = ""
local moving = {0, 0}

local function the(id)
  return assert(world.find(house .. id), house .. id)
end

local function me()
  return world.player()
end

local function give(entry)
  entry.at = 0
  host.give(entry)
end

local function pause(seconds)
  local ends = world.time + seconds
  repeat coroutine.yield() until world.time >= ends
end

local function await(what, has_happened, each_step)
  local began = world.time
  while not has_happened() do
    local place = me():place()
    assert(world.time - began < 60, ("%s: stuck at %s in %s"):format(what, place.position, place.space))
    if each_step then each_step() end
    coroutine.yield()
  end
end

local function move(right, forward)
  if right ~= moving[1] or forward ~= moving[2] then give{move = {right, forward}} end
  moving = {right, forward}
end

-- Turns part of the way toward a direction. Returns the degrees that were left.
local function steer(way, tolerance)
  local ahead = me():eye().forward
  local left = (math.deg(math.atan(-way.x, -way.z) - math.atan(-ahead.x, -ahead.z)) + 180) % 360 - 180
  local up = math.deg(math.asin(way:unit().y) - math.asin(ahead.y))
  local off = math.max(math.abs(left), math.abs(up))
  local function part(degrees) return math.floor(degrees * math.min(1, 15 / off) * 10 + 0.5) / 10 end
  if off > tolerance then
    give{turn = {part(left), part(up)}}
    pause(0.06)
  end
  return off
end

local function face(way)
  await("turning", function() return steer(way, 0.5) <= 0.5 end)
end

local function way_to(x, z)
  local at = me():place().position
  return vector(x - at.x, 0, z - at.z)
end

local function go(x, z)
  await("walking", function() return way_to(x, z):length() < 0.25 * math.max(me():pose().scale, 1) end, function()
    move(0, steer(way_to(x, z), 3) < 40 and 1 or 0)
  end)
  move(0, 0)
end

-- Walks on until the player is suddenly somewhere else, and then a little further.
local function cross(forward)
  local last = me():place()
  move(0, forward)
  await("crossing", function()
    local before = last
    last = me():place()
    return last.space ~= before.space or (last.position - before.position):length() > 1
  end)
  pause(0.4)
  move(0, 0)
  pause(0.1)
end

local function go_before(id, metres)
  local portal = the(id):pose()
  local spot = portal.position - portal.forward * metres
  go(spot.x, spot.z)
  pause(0.2)
  return way_to(portal.position.x, portal.position.z)
end

local function through(id)
  face(go_before(id, 1.6 * math.max(me():pose().scale, 1)))
  cross(1)
end

local function press()
  give{press = "use"}
  pause(0.6)
end

local function use(id, times, height)
  pause(0.2)
  face(the(id):place().position + vector(0, height or 0, 0) - me():eye().position)
  for _ = 1, times or 1 do press() end
end

local function fetch(id)
  local at = the(id):place().position
  local spot = at - way_to(at.x, at.z):unit() * (1.3 * me():pose().scale)
  go(spot.x, spot.z)
  use(id)
end

local function light_the_lamp()
  fetch("lamp-globe")
  through("out")
  pause(1.2)
end

local houses = {}

function houses.doors()
  through("middle")
  through("balcony-on")
  through("a-on")
  for _ = 1, 3 do
    go(3, 2.5)
    through(me():place().space:sub(#house + 1) .. "-on")
    go(-2.5, -2.5)
    go(-2.5, 2.5)
  end
end

function houses.unseen()
  for _ = 1, 3 do
    face(vector(0, 0, 1))
    face(vector(0, 0, -1))
  end
  go(-6.4, -4)
  go(-6.4, -6)
  through("a-on")
  fetch("lever")
  pause(2)
  face(-go_before("b-on", 3))
  cross(-1)
end

function houses.light()
  go(2, 1)
  use("a-table", 3, 0.5)
  pause(3)
  through("a-on")
  go(0.5, 1)
  use("b-table", 3, 0.5)
  through("cellar-door")
  go(1.5, 4.3)
  use("mirror-1", 2, 0.5)
  go(4.5, 4.3)
  go(4.7, -1.5)
  use("mirror-2", 3, 0.5)
  pause(2)
  go(4.7, -4.4)
  go(1, -4.4)
  through("cellar-back")
  go(3, 0)
  through("b-on")
end

function houses.rope()
  fetch("a-stone")
  go(3.5, 2)
  press()
  go(-2, 0)
  through("a-on")
  through("a-passage-on")
  fetch("b-stone")
  through("loop-east")
  through("loop-east")
  go(1, 2)
  press()
  go(-1.5, -1)
  through("b-on")
  through("b-passage-on")
end

function houses.key()
  fetch("a-key")
  through("a-large")
  go(3, -3)
  pause(2)
  through("a-on")
  fetch("b-key")
  through("b-small")
  through("b-small")
  go(0, 3)
  press()
  pause(1.5)
  go(-3, 5)
  through("b-large")
  fetch("b-key")
  through("b-small")
  go(3, -3)
  pause(1)
  through("b-large")
  through("b-large")
  through("b-on")
end

function houses.ferry()
  through("quay-door")
  await("the ferry", function() return the("ferry").position.z > -1 end)
  await("the ferry", function() return the("ferry").position.z < -7.05 end)
  through("a-on")
  face(go_before("window", 0.6) + vector(0, -0.05, 0))
  local rung = {}
  for _ = 1, 3 do
    await("a bell", function() return me():usable() and not rung[me():usable().id] end)
    rung[me():usable().id] = true
    press()
  end
  through("b-on")
end

function houses.song()
  for room, side in ipairs{"east", "north", "west", "west", "north"} do through(("room-%d-%s"):format(room, side)) end
end

function houses.cat()
  go(0, 7)
  go(0, -1.5)
  through("short-cut")
  through("a-on")
  go(-2.5, 5.5)
  use("lever-1", 1, 0.6)
  go(2.5, 5.5)
  use("lever-3", 1, 0.6)
  await("the cat", function() return the("b-gate").position.y < -2.5 end)
  through("b-on")
end

local walk = coroutine.wrap(function()
  pause(1)
  for _, name in ipairs(world.find("keeper").script.properties.houses) do
    print(name)
    house = ""
    through("onward")
    house = name .. "/"
    houses[name]()
    light_the_lamp()
  end
  face(vector(0, 0.3, -1))
  pause(60)
  host.stop()
end)

function update()
  walk()
end
