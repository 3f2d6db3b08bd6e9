-- URL arguments to checked values and a user filter, and those values back to a URL.
local expect = require "vitrine.expect"
local memo = require "vitrine.resty.memo"
local percent = require "vitrine.percent"
local q = require "vitrine.query"
local sorted_keys = require "vitrine.sorted_keys"

local unpack = rawget(table, "unpack") or rawget(_G, "unpack")

local form = {}

local MOST_REPEATS = 200

---@class vitrine.resty.Form
---@field package fields table<string, vitrine.resty.Field>
---@field package names string[] sorted, so that one choice has one URL
local Form = {}
Form.__index = Form

--- The value of one argument, or nil and what is wrong. A blank is what a browser sends for an empty input.
local function value_of(field, given)
  local only = type(given) == "string" and given ~= "" and field.parse(given)
  if only then
    return field.repeats and { only } or only
  end
  local values, seen = {}, {}
  for _, text in ipairs(type(given) == "table" and given or { given }) do
    if text ~= "" then
      local value = type(text) == "string" and field.parse(text) or nil
      if value == nil then
        return nil, "must be " .. field.expected
      elseif not seen[value] then
        values[#values + 1], seen[value] = value, true
      end
    end
  end
  if #values > (field.repeats and MOST_REPEATS or 1) then
    return nil, field.repeats and ("may have %d values at most"):format(MOST_REPEATS) or "may have only one value"
  elseif #values == 0 then
    return field.default
  end
  table.sort(values)
  return field.repeats and values or values[1]
end

--- Checks arguments as `ngx.req.get_uri_args` gives them. Those that the form does not name are ignored.
---@param arguments table<string, string|true|(string|true)[]>
---@return table<string, any>? values, string? message, "bad_argument"? code
function Form:read(arguments)
  expect.argument("read", 1, arguments, "table")
  local values = {}
  for _, name in ipairs(self.names) do
    local field, given = self.fields[name], arguments[name]
    local value, problem = field.default, nil
    if given ~= nil then
      value, problem = value_of(field, given)
    end
    if problem then
      return nil, ("the argument '%s' %s"):format(name, problem), "bad_argument"
    end
    values[name] = value
  end
  return values
end

--- The `userFilter` of values that were read. It is empty if nothing was chosen, and then drops out of a query.
--- With a search, it is an `and` of the two.
---@param values table<string, any>
---@return vitrine.Constraint
function Form:filter(values)
  expect.argument("filter", 1, values, "table")
  local chosen, fixed = {}, {}
  for _, name in ipairs(self.names) do
    local field = self.fields[name]
    if field.constraint and values[name] then
      table.insert(field.is_fixed and fixed or chosen, field.constraint(values[name]))
    end
  end
  local user_filter = q.user_filter(unpack(chosen))
  return fixed[1] and q.and_(user_filter, unpack(fixed)) or user_filter
end

local escaped = memo(percent.encode)

local function encoded(value)
  return value == true and "1" or type(value) == "number" and ("%d"):format(value) or escaped(value)
end

--- The query string that reads back as `values` with `changes` on top, where false removes a value. It begins with
--- "?", or is empty: defaults are left out.
---@param values table<string, any>
---@param changes table<string, any>?
---@return string
function Form:encode(values, changes)
  expect.argument("encode", 1, values, "table")
  expect.argument("encode", 2, changes or values, "table")
  local parts = {}
  for _, name in ipairs(self.names) do
    local value = values[name]
    if changes and changes[name] ~= nil then
      value = changes[name]
    end
    if type(value) == "table" then
      for _, item in ipairs(value) do
        parts[#parts + 1] = escaped(name) .. "=" .. encoded(item)
      end
    elseif value and value ~= self.fields[name].default then
      parts[#parts + 1] = escaped(name) .. "=" .. encoded(value)
    end
  end
  return parts[1] and "?" .. table.concat(parts, "&") or ""
end

expect.no_more_arguments(Form)

---@param fields table<string, vitrine.resty.Field>
---@return vitrine.resty.Form
function form.new(fields)
  return setmetatable({ fields = fields, names = sorted_keys(fields) }, Form)
end

return form
