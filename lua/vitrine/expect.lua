-- Checks the arguments of public functions. Misuse raises, and the error points at the caller's line.
local expect = {}

local CALLER = 3

--- Each kind is the set of Lua types that pass for it.
local KINDS = {
  string = { string = true },
  table = { table = true },
  ["function"] = { ["function"] = true },
  ["query text or tree"] = { string = true, table = true },
  ["table of parameters"] = { table = true, ["nil"] = true },
  ["path, file or function"] = { string = true, userdata = true, ["function"] = true },
  ["path, file, iterator or list"] = { string = true, userdata = true, ["function"] = true, table = true },
}

local function complaint(name, position, problem)
  return ("bad argument #%d to '%s' (%s)"):format(position, name, problem)
end

---@param name string of the function
---@param position integer
---@param value any
---@param kind string
function expect.argument(name, position, value, kind)
  local lua_type = type(value)
  if not KINDS[kind][lua_type] or (lua_type == "userdata" and io.type(value) ~= "file") then
    error(complaint(name, position, kind .. " expected, got " .. (io.type(value) or lua_type)), CALLER)
  end
end

---@param name string
---@param position integer
---@param value any
function expect.key(name, position, value)
  if type(value) ~= "number" or value % 1 ~= 0 then
    local got = type(value) == "number" and tostring(value) or type(value)
    error(complaint(name, position, "integer key expected, got " .. got), CALLER)
  end
end

local function names_of(known)
  local names = {}
  for name in pairs(known) do
    names[#names + 1] = name
  end
  table.sort(names)
  return table.concat(names, ", ")
end

---@param name string
---@param position integer
---@param options any
---@param known table<string, string> the Lua type of each option; a number is never negative
function expect.options(name, position, options, known)
  if options ~= nil and type(options) ~= "table" then
    error(complaint(name, position, "table of options expected, got " .. type(options)), CALLER)
  end
  for option, value in pairs(options or {}) do
    local problem
    if not known[option] then
      problem = ("unknown option '%s'; there are %s"):format(tostring(option), names_of(known))
    elseif type(value) ~= known[option] then
      problem = ("%s expected for the option '%s', got %s"):format(known[option], option, type(value))
    elseif known[option] == "number" and (value < 0 or value ~= value) then
      problem = ("0 or more expected for the option '%s', got %s"):format(option, tostring(value))
    end
    if problem then
      error(complaint(name, position, problem), CALLER)
    end
  end
end

return expect
