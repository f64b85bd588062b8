-- Makes Lua's library the same on every run, and charges for the calls that could run for long in C.
-- luacheck: globals next pairs setmetatable xpcall math string table coroutine
---@diagnostic disable: duplicate-set-field

---@type fun(t: table): any[], fun(instructions: number), fun(text: any, pattern: any, every: boolean)
local sorted_keys, charge, charge_match, random, randomseed = ...
local raw_next, raw_pairs, raw_setmetatable, rawget, pcall, type = next, pairs, setmetatable, rawget, pcall, type
local find, match, gmatch, gsub = string.find, string.match, string.gmatch, string.gsub
local rep, sub = string.rep, string.sub
local insert, remove, move, concat = table.insert, table.remove, table.move, table.concat

math.random, math.randomseed = random, randomseed
string.dump = nil

-- Lua's own `close` and `wrap` run a failed thread's pending __close functions where no limit reaches them.
local create, resume = coroutine.create, coroutine.resume
coroutine.close = nil

---@param succeeded boolean
local function resumed(succeeded, ...)
  if not succeeded then error((...), 0) end
  return ...
end

function coroutine.wrap(body)
  local thread = create(body)
  return function(...) return resumed(resume(thread, ...)) end
end

---@param t table
function pairs(t)
  if type(t) ~= "table" or getmetatable(t) ~= nil then
    local iterate, state, first = raw_pairs(t)
    if iterate ~= raw_next then return iterate, state, first end
  end
  local keys, at = sorted_keys(t), 0
  return function()
    repeat at = at + 1 until keys[at] == nil or rawget(t, keys[at]) ~= nil
    local key = keys[at]
    return key, rawget(t, key)
  end
end

---@param t table
---@param after any
function next(t, after)
  local cleared = after ~= nil and rawget(t, after) == nil
  if cleared then rawset(t, after, true) end
  local keys = sorted_keys(t)
  if cleared then rawset(t, after, nil) end
  local at = 0
  while after ~= nil and not rawequal(keys[at], after) do at = at + 1 end
  if keys[at + 1] == nil then return nil end
  return keys[at + 1], rawget(t, keys[at + 1])
end

-- Finalisers, and the handler of an error as Lua calls it, run where no limit reaches them.

---@param t table
---@param metatable table?
function setmetatable(t, metatable)
  if type(metatable) == "table" and rawget(metatable, "__gc") ~= nil then error("scripts cannot use __gc", 2) end
  return raw_setmetatable(t, metatable)
end

---@param handler function
---@param succeeded boolean
local function handled(handler, succeeded, ...)
  if succeeded then return true, ... end
  return false, (handler((...)))
end

---@param called function
---@param handler function
function xpcall(called, handler, ...)
  return handled(handler, pcall(called, ...))
end

---@param text string|number
---@param start integer?
local function from(text, start)
  return start and sub(text, start) or text
end

function string.find(text, pattern, start, plain)
  if plain then
    charge(#tostring(text) / 16 * (#tostring(pattern) / 16 + 1))
  else
    charge_match(from(text, start), pattern, false)
  end
  return find(text, pattern, start, plain)
end

function string.match(text, pattern, start)
  charge_match(from(text, start), pattern, false)
  return match(text, pattern, start)
end

function string.gmatch(text, pattern, start)
  -- Here a caret stands for itself.
  charge_match(from(text, start), sub(pattern, 1, 1) == "^" and "%" .. pattern or pattern, true)
  return gmatch(text, pattern, start)
end

function string.gsub(text, pattern, replacement, most)
  charge_match(text, pattern, true)
  if type(replacement) == "string" then charge(#tostring(text) / 16 * (#replacement / 16)) end
  return gsub(text, pattern, replacement, most)
end

function string.rep(text, count, between)
  charge(count)
  return rep(text, count, between)
end

-- A length is asked for once, since __len could give the guard one answer and the library another.

function table.insert(list, ...)
  local length = #list
  if select("#", ...) == 1 then
    list[length + 1] = ...
    return
  end
  local at, value = ...
  if math.type(at) == nil or at < 1 or at > length + 1 then return insert({}, ...) end
  charge(length - at)
  move(list, at, length, at + 1)
  list[at] = value
end

function table.remove(list, at)
  local length = #list
  at = at or length
  if at ~= length and (at < 1 or at > length + 1) then return remove({}, -1) end
  charge(length - at)
  local value = list[at]
  move(list, at + 1, length, at)
  list[math.max(at, length)] = nil
  return value
end

function table.move(source, first, last, to, target)
  charge(last + 0.0 - first)
  return move(source, first, last, to, target)
end

function table.concat(list, between, first, last)
  first, last = first or 1, last or #list
  charge(last + 0.0 - first)
  return concat(list, between, first, last)
end

-- Lua's own sort takes its pivots from the clock. This one merges, and keeps equal items in their order.
function table.sort(list, before)
  before = before or function(a, b) return a < b end
  local count = #list
  charge(count)
  local source, target, width = move(list, 1, count, 1, {}), {}, 1
  while width < count do
    for first = 1, count, 2 * width do
      local middle, last = math.min(first + width, count + 1), math.min(first + 2 * width - 1, count)
      local left, right = first, middle
      for at = first, last do
        if left < middle and (right > last or not before(source[right], source[left])) then
          target[at], left = source[left], left + 1
        else
          target[at], right = source[right], right + 1
        end
      end
    end
    source, target, width = target, source, 2 * width
  end
  move(source, 1, count, 1, list)
end
