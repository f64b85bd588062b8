-- On the large end of a resizing door. It shuts before a player who is small enough already.

local smallest = 0.3

---@type on_update
function update(self)
  local is_open = assert(world.player()):pose().scale > smallest
  if self.portal.enterable ~= is_open then self.portal.enterable = is_open end
end
