-- A trigger under water, which puts a player back on the quay.

properties = {
  quay = "", -- The id of the place.
}

---@type on_entered
function entered(self, other)
  if not other:is_player() then return end
  world.play_sound("sounds/splash.ogg")
  other:teleport(assert(world.find(self.properties.quay)))
  other:set_velocity{0, 0, 0}
end
