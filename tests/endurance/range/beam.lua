-- Sways, and looks at what it strikes at the end of each swing.
local tally = require("tally")

local function swing(self) self:tween({["position.y"] = 3 - self.position.y}, 0.5) end

function start(self) swing(self) end

function tweened(self)
  local hit = self:laser_hit()
  if hit and hit.object.id == "butt" then tally("laser_hits") end
  tally("tweens")
  swing(self)
end
