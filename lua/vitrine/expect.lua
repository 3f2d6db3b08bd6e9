-- Checks the arguments of public functions. Misuse raises, and the error points at the caller's line.
local sorted_keys = require "vitrine.sorted_keys"
local expect = {}

local CALLER = 3

--- Each kind is the set of Lua types that pass for it.
local KINDS = {
  string = { string = true },
  table = { table = true },
  ["function"] = { ["function"] = true },
  ["iterator or list"] = { ["function"] = true, table = true },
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

local function is_list_of_strings(list)
  local count = 0
  for _, item in pairs(list) do
    count = count + (type(item) == "string" and 1 or math.huge)
  end
  return count == #list
end

--- What an option of that kind lacks, if anything. No number is negative.
local function lack_of(kind, value)
  local is_number = kind:find("number$") or kind:find("integer$")
  if kind == "list of strings" then
    return not (type(value) == "table" and is_list_of_strings(value)) and kind, type(value)
  elseif type(value) ~= (is_number and "number" or kind) then
    return kind, type(value)
  elseif is_number and (value < 0 or value ~= value or (value == 0 and kind:find("^positive"))) then
    return kind:find("^positive") and "more than 0" or "0 or more", tostring(value)
  elseif kind:find("integer$") and value % 1 ~= 0 then
    return "integer", tostring(value)
  end
end

---@param name string
---@param position integer
---@param options any
---@param known table<string, string> the kind of each option: a Lua type, "integer", "positive …" or "list of strings"
function expect.options(name, position, options, known)
  if options ~= nil and type(options) ~= "table" then
    error(complaint(name, position, "table of options expected, got " .. type(options)), CALLER)
  end
  for option, value in pairs(options or {}) do
    if not known[option] then
      local problem = ("unknown option '%s'; there are %s")
        :format(tostring(option), table.concat(sorted_keys(known), ", "))
      error(complaint(name, position, problem), CALLER)
    end
    local lack, got = lack_of(known[option], value)
    if lack then
      error(complaint(name, position, ("%s expected for the option '%s', got %s"):format(lack, option, got)), CALLER)
    end
  end
end

local function counting_arguments(name, called, takes, is_method)
  return function(...)
    for position = takes + 1, select("#", ...) do
      if select(position, ...) ~= nil then
        local skipped = is_method and 1 or 0
        error(complaint(name, position - skipped, ("it takes %d at most"):format(takes - skipped)), 2)
      end
    end
    return called(...) -- a tail call, so that its own errors still point at the caller
  end
end

--- A function that raises if it is given more arguments than `called` has parameters. Further nils do no harm.
---@generic F: function
---@param name string
---@param called F
---@param is_method boolean?
---@return F
function expect.counting(name, called, is_method)
  local info = debug.getinfo(called, "u")
  return info.isvararg and called or counting_arguments(name, called, info.nparams, is_method)
end

--- Does that to each function of a module, or to each method of a class.
---@generic T: table
---@param functions T
---@return T
function expect.no_more_arguments(functions)
  for name, member in pairs(functions) do
    if type(member) == "function" and not name:find("^__") then
      functions[name] = expect.counting(name, member, rawget(functions, "__index") == functions)
    end
  end
  return functions
end

return expect
