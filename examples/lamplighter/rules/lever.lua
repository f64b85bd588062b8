-- A lever, whose child ID-arm swings. It shows what is hidden and hides what is shown, or opens something for good.

properties = {
  toggles = {}, -- Ids.
  opens = "",
}

---@type on_used
function used(self)
  local target = world.find(self.properties.opens)
  if target and self.state.is_down then return end
  self.state.is_down = not self.state.is_down
  assert(world.find(self.id .. "-arm")):tween({rotation = {self.state.is_down and 35 or -35, 0, 0}}, 0.25)
  self:play_sound("sounds/click.ogg")
  if target then target:send("open") end
  for _, id in ipairs(self.properties.toggles) do
    local toggled = assert(world.find(id))
    toggled.visible = not toggled.visible
  end
end
