-- Matches a stream of records against a catalog or an attached index, looking them up in batches.
local core = require "vitrine.core"
local decimal = require "vitrine.decimal"
local expect = require "vitrine.expect"
local failure = require "vitrine.failure"
local q = require "vitrine.query"

local check = failure.check

---@class vitrine.JoinOptions
---@field type string of the target
---@field from string what a record of the stream is matched by: an attribute, "pk" or "id"
---@field to string? the same for the target; by default its key
---@field left boolean? a record with no match comes too, with nil
---@field filter vitrine.Constraint? that a match must also meet
---@field require vitrine.Constraint? its content; by default `require(attributes())`
---@field batch integer?

local OPTIONS = {
  type = "string", from = "string", to = "string", left = "boolean", filter = "table", require = "table",
  batch = "positive integer",
}
local BATCH = 1000

--- An array gives each of its items.
local function values_of(record, name)
  local value = (record.attributes or {})[name]
  if value == nil then
    value = record[name == "_id" and "id" or name]
  end
  local is_list = type(value) == "table" and getmetatable(value) ~= core.number_metatable
  return is_list and value or { value }
end

--- The same text for 5, "5" and "5.00". Nil for what is no number, and so equals none.
local function number_key(value)
  if type(value) == "number" and value % 1 == 0 and math.abs(value) < 2 ^ 53 then
    return ("%.0f"):format(value)
  end
  local is_number, number = pcall(decimal, value)
  return is_number and (tostring(number):gsub("(%..-)0*$", "%1"):gsub("%.$", "")) or nil
end

local function whole_key(value)
  return (number_key(value) or ""):match("^%-?%d+$")
end

local function text_key(value)
  return type(value) == "number" and core.number_text(value) or tostring(value)
end

local KEYS = { integer = number_key, decimal = number_key, string = text_key, boolean = text_key }

--- How the target is asked, and how values are told to be equal. Raises a failure.
local function matching_of(target, options)
  local attribute = options.to and (check(target:schema(options.type)).attributes or {})[options.to]
  if not attribute and (options.to == nil or options.to == "pk" or options.to == "id" or options.to == "_id") then
    local is_attached = target.keys ~= nil
    return { name = is_attached and "_id" or "pk", key_of = is_attached and text_key or whole_key, is_key = true }
  elseif attribute and (attribute.localized or not KEYS[attribute.type]) then
    local what = attribute.localized and "localized" or "of the type " .. attribute.type
    failure.raise(("a join cannot match on '%s', which is %s"):format(options.to, what), "invalid_query")
  end
  -- A wrong name fails in the query.
  return { name = options.to, key_of = KEYS[attribute and attribute.type or "string"] }
end

local function query_of(options, matching, keys)
  local content = { name = "require" }
  local given = options.require or q.attributes()
  for i, requirement in ipairs(given.name == "require" and given or { given }) do
    content[i] = requirement
  end
  content[#content + 1] = not matching.is_key and q.attributes(matching.name) or nil
  local wanted = matching.is_key and q.primary_key(keys) or q.in_set(matching.name, keys)
  return q.query(q.entities(options.type), q.filter_by(wanted, options.filter), content)
end

local function look_up(target, options, matching, records)
  local matches, keys = {}, {}
  for _, record in ipairs(records) do
    for _, value in ipairs(values_of(record, options.from)) do
      local key = matching.key_of(value)
      if key and not matches[key] then
        matches[key], keys[#keys + 1] = {}, key
      end
    end
  end
  for match in check(target:each(query_of(options, matching, keys))) do
    for _, value in ipairs(values_of(match, matching.name)) do
      local found = matches[matching.key_of(value) or false]
      if found then
        table.insert(found, match)
      end
    end
  end
  return matches
end

--- Records and their matches by turns; false stands for no match.
local function pairs_of(records, matches, options, matching)
  local joined = {}
  for _, record in ipairs(records) do
    local seen = {}
    for _, value in ipairs(values_of(record, options.from)) do
      for _, match in ipairs(matches[matching.key_of(value) or false] or {}) do
        if not seen[match] then
          seen[match], joined[#joined + 1], joined[#joined + 2] = true, record, match
        end
      end
    end
    if options.left and not next(seen) then
      joined[#joined + 1], joined[#joined + 2] = record, false
    end
  end
  return joined
end

--- An iterator over pairs of a record and a match, in the stream's order. A failure within the loop raises.
---@param records (fun(): table?)|table[]
---@param target vitrine.Catalog|vitrine.Attached
---@param options vitrine.JoinOptions
---@return (fun(): table?, table?)? next_pair, string? message, vitrine.Code? code
return function(records, target, options)
  expect.argument("join", 1, records, "iterator or list")
  expect.argument("join", 2, target, "table")
  expect.options("join", 3, options or false, OPTIONS)
  if not (options.type and options.from and target.each) then
    error("bad argument to 'join' (a catalog or attached cluster, and the options 'type' and 'from' expected)", 2)
  end
  local matching, message, code = failure.from_pcall(pcall(function()
    local found = matching_of(target, options)
    look_up(target, options, found, {}) -- which checks the query
    return found
  end))
  if not matching then
    return nil, message, code
  end

  local listed, joined, taken, has_ended = 0, {}, 0, false
  local next_record = type(records) == "function" and records or function()
    listed = listed + 1
    return records[listed]
  end
  return function()
    while taken == #joined and not has_ended do
      local batch = {}
      while #batch < (options.batch or BATCH) and not has_ended do
        local record = next_record()
        batch[#batch + 1], has_ended = record, record == nil
      end
      local matches = batch[1] and look_up(target, options, matching, batch) or {}
      joined, taken = pairs_of(batch, matches, options, matching), 0
    end
    taken = math.min(taken + 2, #joined + 2)
    return joined[taken - 1], joined[taken] or nil
  end
end
