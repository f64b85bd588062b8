local tally = require("tally")

local function play(self, clip) self:play(clip, {fade = 0.1, speed = 2, loop = false}) end

function start(self) play(self, "walk") end

function finished(self, clip)
  tally("clips")
  play(self, clip == "walk" and "run" or "walk")
end
