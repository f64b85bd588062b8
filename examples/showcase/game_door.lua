-- The portal shows the game's first court. Whoever goes through it starts the game.

---@type on_crossed
function crossed(_, other)
  if other:is_player() then world.load("lamplighter/lamplighter.level.json") end
end
