-- The title screen, the pause menu, the save slots and the settings. A game can name a shell of its own in its `game`.
-- The engine calls `show`, `back` and `rebound`, and offers the functions of `host`.

local width = 520
local shade = {0.005, 0.007, 0.012, 0.7}

-- A menu is never saved, so these need not be in `state`.
---@type Object?, Object?
local screen, column
---@type table<string, function>
local actions = {}
---@type function[] The pages that lead to this one, and itself.
local trail = {}
---@type table<string, Object>
local binding_buttons = {}
local first_page = ""

---@param widget table
---@param action function?
---@return Object
local function add(widget, action)
  local event = widget.type == "button" and "clicked" or "adjusted"
  local object = world.spawn{parent = column, widget = widget}
  if action then
    actions[object.id] = action
    object.on = {{event = event, target = "shell", send = "choose"}}
  end
  return object
end

---@param text string
---@param action function
---@param enabled boolean?
local function button(text, action, enabled)
  return add({type = "button", text = text, enabled = enabled ~= false}, action)
end

---@param heading string
---@param size number?
local function begin_page(heading, size)
  if screen then screen:remove() end
  actions = {}
  screen = world.spawn{widget = {type = "panel", anchor = "fill", layout = "free", padding = 24, corner_radius = 0,
    background = shade}}
  column = world.spawn{parent = screen, widget = {type = "panel", size = {width + 24, 0}, padding = 12}}
  add{type = "text", text = heading, font_size = size or 34, padding = 14}
end

---@param page function
local function go_to(page)
  trail[#trail + 1] = page
  page()
end

function back()
  if #trail > 1 then
    trail[#trail] = nil
    trail[#trail]()
  elseif first_page == "pause" then
    host.resume()
  end
end

---@param slot {name: string, saved: string?}
local function slot_text(slot)
  local names = {checkpoint = "Checkpoint", quick = "Quick save"}
  return (names[slot.name] or ("Slot " .. slot.name)) .. "   ·   " .. (slot.saved or "empty")
end

local function save_page()
  begin_page("Save")
  for _, slot in ipairs(host.describe().slots) do
    if tonumber(slot.name) then
      button(slot_text(slot), function()
        host.save(slot.name)
        back()
      end)
    end
  end
  button("Back", back)
end

local function load_page()
  begin_page("Load")
  for _, slot in ipairs(host.describe().slots) do
    button(slot_text(slot), function() host.load(slot.name) end, slot.saved ~= nil)
  end
  button("Back", back)
end

function rebound()
  for _, action in ipairs(host.describe().actions) do
    local bound = #action.controls > 0 and table.concat(action.controls, ", ") or "nothing"
    local shown = binding_buttons[action.name]
    if shown and shown:exists() then shown.widget.text = action.label .. ":  " .. bound end
  end
end

local function controls_page()
  begin_page("Controls")
  button("Back", back)
  for _, action in ipairs(host.describe().actions) do
    binding_buttons[action.name] = add({type = "button", font_size = 17, align = "start"}, function()
      binding_buttons[action.name].widget.text = action.label .. ":  press a key or a button, or Escape"
      host.rebind(action.name)
    end)
  end
  button("Reset all", function()
    host.reset_controls()
    rebound()
  end)
  rebound()
end

-- A slider whose text shows its value.
---@param name string
---@param value number
---@param keys {range: number[], step: number}
---@param describe fun(value: number): string
local function slider(name, value, keys, describe)
  local object
  object = add({type = "slider", text = describe(value), value = value, range = keys.range, step = keys.step},
    function(chosen)
      object.widget.text = describe(chosen)
      host.set(name, chosen)
    end)
end

---@param name string
---@param value number
---@param text string
local function toggle(name, value, text)
  add({type = "toggle", text = text, value = value}, function(chosen) host.set(name, chosen) end)
end

local function picture_page()
  begin_page("Picture")
  local now = host.describe().settings
  local qualities = {"low", "medium", "high"}
  slider("quality", now.quality, {range = {1, 3}, step = 1},
    function(value) return "Quality: " .. qualities[math.floor(value)] end)
  local bounces = {"automatic", "off", "low", "medium", "high"}
  slider("bounce", now.bounce, {range = {0, 4}, step = 1},
    function(value) return "Bounced light: " .. bounces[math.floor(value) + 1] end)
  slider("resolution", now.resolution, {range = {0.25, 2}, step = 0.05},
    function(value) return ("Resolution: %.0f%%"):format(100 * value) end)
  slider("frame_rate", now.frame_rate, {range = {0, 240}, step = 15}, function(value)
    return value == 0 and "Keep that resolution" or ("Lower it for %.0f fps"):format(value)
  end)
  toggle("upscaling", now.upscaling, "Restore detail when enlarging")
  toggle("full_screen", now.full_screen, "Full screen")
  toggle("vsync", now.vsync, "Wait for the screen")
  button("Back", back)
end

local function settings_page()
  begin_page("Settings")
  local now = host.describe().settings
  button("Picture", function() go_to(picture_page) end)
  slider("field_of_view", now.field_of_view, {range = {45, 110}, step = 5},
    function(value) return ("Field of view: %.0f°"):format(value) end)
  for _, volume in ipairs{{"volume", "Volume"}, {"music_volume", "Music"}, {"effects_volume", "Effects"}} do
    slider(volume[1], now[volume[1]], {range = {0, 1}, step = 0.05},
      function(value) return ("%s: %.0f%%"):format(volume[2], 100 * value) end)
  end
  slider("mouse_speed", now.mouse_speed, {range = {0.2, 4}, step = 0.1},
    function(value) return ("Mouse speed: %.1f"):format(value) end)
  toggle("invert_mouse", now.invert_mouse, "Invert the mouse")
  button("Controls", function() go_to(controls_page) end)
  button("Back", back)
end

---@return string?
local function newest_slot()
  local newest
  for _, slot in ipairs(host.describe().slots) do
    if slot.time and (not newest or slot.time > newest.time) then newest = slot end
  end
  return newest and newest.name
end

local function main_page()
  local about = host.describe()
  local newest = newest_slot()
  begin_page(first_page == "end" and "The end" or first_page == "pause" and "Paused" or about.title, 52)
  if first_page == "pause" then button("Resume", host.resume) end
  if first_page == "title" and newest then button("Continue", function() host.load(newest) end) end
  if first_page ~= "pause" then button("New game", host.new_game) end
  if first_page == "pause" and about.can_save then button("Save", function() go_to(save_page) end) end
  if about.can_save then button("Load", function() go_to(load_page) end, newest ~= nil) end
  button("Settings", function() go_to(settings_page) end)
  button("Quit", host.quit)
end

---@param _ Object
---@param page string "title", "pause" or "end".
function show(_, page)
  first_page, trail = page, {}
  go_to(main_page)
end

-- Each widget's connection sends this, with its value if it has one, and then the widget.
function choose(_, ...)
  local widget = select(select("#", ...), ...)
  local action = actions[widget.id]
  if action then action(select("#", ...) > 1 and (...) or nil) end
end
