-- On a house's last portal. A house can be played by itself, and then there is no keeper to tell.

---@type on_crossed
function crossed(_, other)
  local keeper = world.find("keeper")
  if keeper then keeper:send("came_home", other) end
end
