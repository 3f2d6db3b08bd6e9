-- Turns each constraint on an attribute into a clause. A `test` is a vitrine.core.Mention, and so lists its values.
local core = require "vitrine.core"
local resolver_module = require "vitrine.attach.resolver"
local literals = require "vitrine.attach.literals"

local ID = resolver_module.ID
local NOTHING = { match_none = {} }
local MOST_TERMS, MOST_IDS, KEYS_FOR_A_BITMAP = 65536, 10000, 500
local HIGHEST_KEY = { byte = 127, short = 32767 }

local function any_of(resolver, clauses)
  resolver.clauses = resolver.clauses + #clauses
  return #clauses == 0 and NOTHING or #clauses == 1 and clauses[1] or { bool = { should = clauses } }
end

local function range(field, lower, lower_literal, upper, upper_literal)
  local bounds = {}
  for operator, literal in pairs { [lower or "gte"] = lower_literal, [upper or "lte"] = upper_literal } do
    local is_lower = operator == lower
    if literal.below and not is_lower then
      return NOTHING
    end
    operator = literal.above and (is_lower and "gt" or "lte") or literal.below and "gte" or operator
    bounds[operator], bounds.format = literal.value, literal.format
  end
  return next(bounds) and { range = { [field.exact] = bounds } } or { exists = { field = field.exact } }
end

local function add_terms(clauses, field, values)
  local chunk = {}
  for i, value in ipairs(values) do
    chunk[#chunk + 1] = value
    if #chunk == (field == ID and MOST_IDS or MOST_TERMS) or i == #values then
      clauses[#clauses + 1] = field == ID and { ids = { values = chunk } } or { terms = { [field.exact] = chunk } }
      chunk = {}
    end
  end
end

local function add_bitmap(resolver, clauses, values, field, keys)
  if resolver.product.takes_bitmaps and field.mapped == "integer" and #keys >= KEYS_FOR_A_BITMAP then
    clauses[#clauses + 1] = { terms = { [field.exact] = { core.base64(keys:serialize()) }, value_type = "bitmap" } }
    return
  end
  for key in keys:each() do
    values[#values + 1] = key <= (HIGHEST_KEY[field.mapped] or key) and (field == ID and ("%d"):format(key) or key)
      or nil
  end
end

--- A value that is short enough to have been indexed equals none that was not, so only a longer one is `at_risk`.
local function one_of(resolver, test, field)
  local clauses, values, at_risk = {}, {}, false
  for _, node in ipairs(test) do
    local literal = not (node.keys and (field == ID or field.type == "integer"))
      and literals.convert(resolver, test.constraint, node, field)
    if not literal then
      add_bitmap(resolver, clauses, values, field, node.keys)
    elseif field.type == "datetime" then
      clauses[#clauses + 1] = range(field, "gte", literal, "lte", literal)
    elseif not (literal.above or literal.below) then
      values[#values + 1] = literal.value
      at_risk = at_risk or (field.ignore_above and literals.length(literal.value) > field.ignore_above)
    end
  end
  add_terms(clauses, field, values)
  return any_of(resolver, clauses), at_risk
end

local comparisons = { inSet = one_of }

function comparisons.equals(resolver, test, field)
  literals.convert(resolver, test.constraint, test[1], field) -- which refuses a bitmap
  return one_of(resolver, test, field)
end

for name, operator in pairs { greaterThan = "gt", greaterThanEquals = "gte", lessThan = "lt",
  lessThanEquals = "lte" } do
  comparisons[name] = function(resolver, test, field)
    local literal = literals.convert(resolver, test.constraint, test[1], field)
    return operator:find("^g") and range(field, operator, literal) or range(field, nil, nil, operator, literal), true
  end
end

function comparisons.between(resolver, test, field)
  local bounds = {}
  for i, node in ipairs(test) do
    bounds[i] = node.kind ~= "null" and literals.convert(resolver, test.constraint, node, field) or nil
  end
  if bounds[1] and bounds[2] and bounds[1].format ~= bounds[2].format then
    resolver:reject(test.constraint, "between needs both ends in the same form")
  end
  return range(field, "gte", bounds[1], "lte", bounds[2]), true
end

local function check_type(resolver, test, field, wanted)
  if field.type ~= wanted then
    resolver:reject(test.constraint,
      ("%s does not apply to '%s', whose type is %s"):format(test.constraint.text, field.name, field.type))
  end
end

local function escaped(text)
  return (text:gsub("[*?\\]", "\\%0"))
end

--- In a pattern of `like`, a backslash makes the next character a plain one.
local function wildcard_of_like(pattern)
  return (pattern:gsub("(\\?)(.?)", function(backslash, character)
    return backslash == "" and (character == "%" and "*" or character == "_" and "?")
      or escaped(character == "" and backslash or character)
  end))
end

for name, wildcard_of in pairs {
  contains = function(text) return "*" .. escaped(text) .. "*" end,
  startsWith = function(text) return escaped(text) .. "*" end,
  endsWith = function(text) return "*" .. escaped(text) end,
  like = wildcard_of_like,
} do
  comparisons[name] = function(resolver, test, field)
    check_type(resolver, test, field, "string")
    local text = literals.convert(resolver, test.constraint, test[1], field).value
    return name == "startsWith" and { prefix = { [field.exact] = text } }
      or { wildcard = { [field.exact] = wildcard_of(text) } }, true
  end
end

for name, value in pairs { isTrue = true, isFalse = false } do
  comparisons[name] = function(resolver, test, field)
    check_type(resolver, test, field, "boolean")
    return { term = { [field.exact] = value } }
  end
end

local function within_nested(field, clause)
  return field.nested and { nested = { path = field.nested, query = clause } } or clause
end

--- A text exists whether or not its keyword was ignored, so only a plain keyword is at risk.
local function presence(resolver, test)
  local field = resolver:field(test.name)
  if field.exact then
    resolver:exact_field(test)
  end
  local exists = { exists = { field = field == ID and "_id" or field.name } }
  if field.type == "string" and field.exact ~= field.name and field ~= ID then
    -- OpenSearch counts a lone `exists` by the field's terms, and "" has none. A second clause makes it really count.
    exists = { bool = { should = { exists, { term = { [field.name] = "" } } } } }
  end
  exists = within_nested(field, exists)
  return test.constraint.text == "isNull" and { bool = { must_not = exists } } or exists, field,
    field.exact == field.name
end

--- Also gives the field, and whether a value above its `ignore_above` could change the outcome.
---@param resolver vitrine.attach.Resolver
---@param test vitrine.core.Mention
---@return table clause, vitrine.attach.Field?, boolean? at_risk
return function(resolver, test)
  local name = test.constraint.text
  if name == "primaryKey" then
    return (one_of(resolver, test, ID))
  elseif name == "isNull" or name == "isNotNull" then
    return presence(resolver, test)
  end
  local field = resolver:exact_field(test)
  if field == ID and name ~= "equals" and name ~= "inSet" then
    resolver:reject(test.constraint, "a document's id can be filtered only by equals, inSet and primaryKey")
  end
  local clause, at_risk = comparisons[name](resolver, test, field)
  return within_nested(field, clause), field, at_risk
end
