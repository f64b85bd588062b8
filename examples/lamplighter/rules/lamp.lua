-- A lamp, with the children ID-globe and ID-flame. Lighting the one in a house opens the way home.

properties = {
  by_hand = true, -- Whether a player can light it.
}

---@param self Object
function light(self)
  self.state.is_lit = true
  assert(world.find(self.id .. "-globe")).mesh.material = "flame"
  assert(world.find(self.id .. "-flame")).visible = true
  self:play_sound("sounds/lamp.ogg", {gain = 2})
end

---@type on_used
function used(self)
  if self.state.is_lit then return end
  if not self.properties.by_hand then return world.say("Its flame is in one of the houses.") end
  self:send("light")
  local keeper = world.find("keeper")
  if keeper then keeper:send("open_home") end
end
