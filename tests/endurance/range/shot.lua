local tally = require("tally")

function start(self) self:after(1, "expire") end

function crossed(self)
  self:burst(5)
  tally("crossings")
end

function broke() tally("snapped_ropes") end

function expire(self)
  self:remove()
  tally("removals")
end
