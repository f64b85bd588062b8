-- Fires four shots a second through the door, each on a rope that is too weak to hold it.
local tally = require("tally")

function start(self) self:after(0.25, "fire") end

function fire(self)
  self:after(0.25, "fire")
  wait(0.05)
  tally("waits")
  world.spawn({
    position = {math.random() * 0.4 - 0.2, 1.5, -2.5},
    mesh = {shape = "sphere", size = {0.2, 0.2, 0.2}},
    body = {mass = 1, velocity = {0, 1, -8}},
    joint = {type = "rope", to = "gun", length = 3.5, break_force = 20},
    rope = {color = {0.3, 0.3, 0.3}},
    emitter = {rate = 20, life = {0.3, 0.5}, widths = {0.4}, glow = 4, colors = {{0, 1, 0, 1}}},
    trail = {seconds = 0.5, widths = {0.4}, glow = 4, colors = {{0, 0, 1, 1}}},
    script = "shot.lua",
  })
  tally("spawns")
end

function scored() tally("connections") end
