-- The further the fox is from whom it follows, the faster it goes. Its animator chooses the gait by its speed.

function start(self)
  self:after(0.25, "choose_pace")
end

function choose_pace(self)
  local here, there = self:place(), world.find(self.agent.target):place()
  local distance = here.space == there.space and (there.position - here.position):length() or math.huge
  local speed = distance < 3.5 and 0.6 or distance < 6 and 1.6 or 3.6
  if speed ~= self.state.speed then self:tween({["agent.speed"] = speed}, 0.6) end
  self.state.speed = speed
  self:after(0.25, "choose_pace")
end
