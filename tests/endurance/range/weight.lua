-- Is tied to a post beyond the door. Twice a second it is jerked free, put back and tied again.
local tally = require("tally")

function start(self) self:after(0.25, "jerk") end

function jerk(self)
  local is_beyond = self:place().space ~= world.find("post"):place().space
  if is_beyond and not self:joint_state().broken then tally("joints_through_the_door") end
  self:set_velocity({10, 0, 0})
end

function broke(self) self:after(0.2, "tie") end

function tie(self)
  self:teleport({space = self:place().space, position = {12, 0.2, 6.5}})
  self:set_velocity({0, 0, 0}, {0, 0, 0})
  self:mend_joint()
  tally("mended_joints")
  self:after(0.25, "jerk")
end
