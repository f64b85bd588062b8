-- Shows the score in this object's widget, and ends the game when every gem is found.

---@type on_update
function update(self)
  local found = game.found or 0
  self.widget.text = ("%d of %d gems"):format(found, game.gems or 0)
  if found == game.gems and not game.won then
    game.won = true
    world.say("You have them all!")
    self:after(2, "finish")
  end
end

function finish()
  world.quit()
end
