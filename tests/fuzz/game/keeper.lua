-- It keeps one value of every kind that a save can hold.
function start(self)
  self.state = {1, 2.5, "\255", true, vector(1, 2, 3), rotation.degrees(0, 90, 0), self, game, 1 << 62}
  game.ball = world.spawn{position = {0, 3, 0}, mesh = "sphere", body = {}, data = {1}}
  world.material("paint", {roughness = 0.5})
  self:after(0.26, "start", self.state)
end
