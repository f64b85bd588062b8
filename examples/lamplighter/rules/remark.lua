-- Says something to a player who uses it or goes through it.

properties = {
  text = "",
}

---@type on_used
function used(self)
  world.say(self.properties.text)
end

---@type on_crossed
function crossed(self, other)
  if other:is_player() then world.say(self.properties.text) end
end
