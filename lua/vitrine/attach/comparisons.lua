-- Turns each constraint on an attribute into a clause. It returns nil for one that is no such constraint.
local core = require "vitrine.core"
local binder_module = require "vitrine.attach.binder"
local literals = require "vitrine.attach.literals"

local ID = binder_module.ID
local NOTHING = { match_none = {} }
local MOST_TERMS, MOST_IDS, KEYS_FOR_A_BITMAP = 65536, 10000, 500
local HIGHEST_KEY = { byte = 127, short = 32767 }

local function any_of(binder, clauses)
  binder.clauses = binder.clauses + #clauses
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

local function add_bitmap(binder, clauses, values, field, keys)
  if binder.product.takes_bitmaps and field.mapped == "integer" and #keys >= KEYS_FOR_A_BITMAP then
    clauses[#clauses + 1] = { terms = { [field.exact] = { core.base64(keys:serialize()) }, value_type = "bitmap" } }
    return
  end
  for key in keys:each() do
    values[#values + 1] = key <= (HIGHEST_KEY[field.mapped] or key) and (field == ID and ("%d"):format(key) or key)
      or nil
  end
end

--- A value that is short enough to have been indexed equals none that was not, so only a longer one is `at_risk`.
local function one_of(binder, constraint, field, first)
  local clauses, values, at_risk = {}, {}, false
  for i = first, #constraint do
    local node = constraint[i]
    local literal = not (node.keys and (field == ID or field.type == "integer"))
      and literals.convert(binder, constraint, node, field)
    if not literal then
      add_bitmap(binder, clauses, values, field, node.keys)
    elseif field.type == "datetime" then
      clauses[#clauses + 1] = range(field, "gte", literal, "lte", literal)
    elseif not (literal.above or literal.below) then
      values[#values + 1] = literal.value
      at_risk = at_risk or (field.ignore_above and literals.length(literal.value) > field.ignore_above)
    end
  end
  add_terms(clauses, field, values)
  return any_of(binder, clauses), at_risk
end

local comparisons = {}

function comparisons.inSet(binder, constraint, field)
  return one_of(binder, constraint, field, 2)
end

function comparisons.equals(binder, constraint, field)
  binder:at_most(constraint, 2)
  literals.convert(binder, constraint, constraint[2], field)
  return one_of(binder, constraint, field, 2)
end

for name, operator in pairs { greaterThan = "gt", greaterThanEquals = "gte", lessThan = "lt",
  lessThanEquals = "lte" } do
  comparisons[name] = function(binder, constraint, field)
    binder:at_most(constraint, 2)
    local literal = literals.convert(binder, constraint, constraint[2], field)
    return operator:find("^g") and range(field, operator, literal) or range(field, nil, nil, operator, literal), true
  end
end

function comparisons.between(binder, constraint, field)
  local ends = constraint[2] and constraint[2].kind == "range" and constraint[2]
  binder:at_most(constraint, ends and 2 or 3)
  local bounds = {}
  for i = 1, 2 do
    local node = ends and ends[i] or constraint[i + 1]
    bounds[i] = not (node and node.kind == "null") and literals.convert(binder, constraint, node, field) or nil
  end
  if bounds[1] and bounds[2] and bounds[1].format ~= bounds[2].format then
    binder:reject(constraint, "between needs both ends in the same form")
  end
  return range(field, "gte", bounds[1], "lte", bounds[2]), true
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
  comparisons[name] = function(binder, constraint, field)
    if field.type ~= "string" then
      binder:reject(constraint, ("%s does not apply to '%s', whose type is %s"):format(name, field.name, field.type))
    end
    binder:at_most(constraint, 2)
    local text = literals.convert(binder, constraint, constraint[2], field).value
    return name == "startsWith" and { prefix = { [field.exact] = text } }
      or { wildcard = { [field.exact] = wildcard_of(text) } }, true
  end
end

for name, value in pairs { isTrue = true, isFalse = false } do
  comparisons[name] = function(binder, constraint, field)
    if field.type ~= "boolean" then
      binder:reject(constraint, ("%s does not apply to '%s', whose type is %s"):format(name, field.name, field.type))
    end
    binder:at_most(constraint, 1)
    return { term = { [field.exact] = value } }
  end
end

local function within_nested(field, clause)
  return field.nested and { nested = { path = field.nested, query = clause } } or clause
end

--- A text exists whether or not its keyword was ignored, so only a plain keyword is at risk.
local function presence(binder, constraint)
  local field = binder:field(constraint, 1)
  if field.exact then
    binder:exact_field(constraint, 1)
  end
  binder:at_most(constraint, 1)
  local exists = { exists = { field = field == ID and "_id" or field.name } }
  if field.type == "string" and field.exact ~= field.name and field ~= ID then
    -- OpenSearch counts a lone `exists` by the field's terms, and "" has none. A second clause makes it really count.
    exists = { bool = { should = { exists, { term = { [field.name] = "" } } } } }
  end
  exists = within_nested(field, exists)
  return constraint.text == "isNull" and { bool = { must_not = exists } } or exists, field, field.exact == field.name
end

local function on_attribute(binder, constraint)
  if constraint.text == "isNull" or constraint.text == "isNotNull" then
    return presence(binder, constraint)
  end
  local field = binder:exact_field(constraint, 1)
  if field == ID and constraint.text ~= "equals" and constraint.text ~= "inSet" then
    binder:reject(constraint, "a document's id can be filtered only by equals, inSet and primaryKey")
  end
  local clause, at_risk = comparisons[constraint.text](binder, constraint, field)
  return within_nested(field, clause), field, at_risk
end

--- Also gives the field, and whether a value above its `ignore_above` could change the outcome.
---@param binder vitrine.attach.Binder
---@param constraint vitrine.core.Node
---@return table? clause, vitrine.attach.Field?, boolean? at_risk
return function(binder, constraint)
  if constraint.text == "primaryKey" then
    return (one_of(binder, constraint, ID, 1))
  elseif comparisons[constraint.text] or constraint.text == "isNull" or constraint.text == "isNotNull" then
    return on_attribute(binder, constraint)
  end
end
