-- Runs the game: shows one house at a time behind the court's door, gives captions and hints, and ends it.
-- A room is a space whose `data` may have a `title`, a `hint` and `checkpoint`.

properties = {
  houses = {}, -- The ids of their instances, in order.
}

local caption_seconds = 5

---@param id string
---@return Object
local function the(id)
  return assert(world.find(id), id)
end

---@param text string
local function caption(text)
  local shown = the("caption")
  shown.widget.text = text
  shown:stop_tweens()
  shown.widget.color = {1, 0.95, 0.85, 1}
  shown:tween({["widget.color"] = {1, 0.95, 0.85, 0}}, 1.5, {delay = caption_seconds})
end

---@type on_start
function start(self)
  game.lamps = 0
  self.state.visited = {}
  world.play_music("sounds/evening.ogg", {fade = 3, gain = 0.45})
  world.say("E uses and carries.  H gives a hint.  Backspace starts a room again.")
end

---@param self Object
function open_home(self)
  the("home").portal.enabled = true
  the(self.properties.houses[game.lamps + 1] .. "/out").portal.enabled = true
end

---@param self Object
---@param traveller Object
function came_home(self, traveller)
  if not traveller:is_player() or self.state.arriving then return end
  self.state.arriving = true
  self:after(1, "next_house")
end

---@param self Object
function next_house(self)
  local houses = self.properties.houses
  local player = assert(world.player())
  self.state.arriving = nil
  if player:place().space ~= "" then return end
  local pose = player:pose()
  if math.abs(pose.scale - 1) > 0.01 then
    player:teleport{space = "", position = {0, 0, 6}, scale = 1}
  end

  game.lamps = game.lamps + 1
  the("home").portal.enabled = false
  the(houses[game.lamps]).visible = false
  the("court/lamp-" .. game.lamps):send("light")
  if game.lamps < #houses then
    the(houses[game.lamps + 1]).visible = true
    caption(("%d of %d"):format(game.lamps, #houses))
    world.save_checkpoint()
  else
    the("onward").portal.enabled = false
    self:send("nightfall")
  end
end

---@param self Object
function nightfall(self)
  world.play_music("sounds/night.ogg", {fade = 4, gain = 0.6, loop = false})
  the("court/verse").sign.text = "Eight lamps.\nNow the sun can go."
  the("court/sun"):tween({rotation = {3, -55, 0}, ["light.intensity"] = 0.6}, 14)
  the("lanterns").visible = true
  self:after(11, "show_stars")
  self:after(17, "say_goodnight")
  self:after(28, "finish")
end

function show_stars()
  the("stars").visible = true
end

function say_goodnight()
  caption("Good night, lamplighter.")
end

function finish()
  game.finished = true
  world.quit()
end

---@return table
local function room_of_player()
  local room = world.find(assert(world.player()):place().space)
  return room and room.data or {}
end

---@type on_update
function update(self)
  local space = assert(world.player()):place().space
  if self.state.visited[space] then return end
  self.state.visited[space] = true
  local room = room_of_player()
  if room.title then caption(room.title) end
  if room.checkpoint then world.save_checkpoint() end
end

---@type on_action_pressed
function action_pressed(_, action)
  if action == "hint" then world.say(room_of_player().hint or "Go through the open door.") end
  if action == "again" then world.resume_checkpoint() end
end
