-- From conditions to filters in evitaQL. Only keys and checked numbers are written into the text.
local core = require "vitrine.core"
local literal = require("vitrine.resty.instantsearch.call").literal
local names = require "vitrine.resty.instantsearch.names"
local refusal = require "vitrine.resty.instantsearch.refusal"

local filters = {}

local MOST_CONDITIONS, LARGEST = 5000, 1e15
local NOTHING = "primaryKey()"
local COMPARISONS = {
  ["<"] = "lessThan", ["<="] = "lessThanEquals", ["="] = "equals", [">="] = "greaterThanEquals", [">"] = "greaterThan",
}
local PRICE_COMPARISONS = {
  ["<"] = "priceBelow(N)", ["<="] = "priceBetween(null,N)", ["="] = "priceBetween(N,N)",
  [">="] = "priceBetween(N,null)", [">"] = "priceAbove(N)",
}

--- A slider may send `1e-7` or `0.30000000000000004`, and a query takes neither.
local function number_of(text)
  if #text <= 15 and (text:find("^%-?%d+$") or text:find("^%-?%d+%.%d+$")) then
    return text
  end
  local number = text:find("^[-+.%deE]+$") and tonumber(text)
  return number and (math.abs(number) < 1e9 and "%.8f" or "%.0f"):format(math.max(math.min(number, LARGEST), -LARGEST))
end

local function comparison(call, facet, condition, parameter)
  local value_type = facet.kind == "attribute" and call.product.attributes[facet.field].type
  local operator, number = condition.operator, number_of(condition.value)
  if not (facet.kind == "price" or value_type == "integer" or value_type == "decimal") then
    refusal.raise(400, "the parameter '%s' compares '%s', which is no number", parameter, condition.name)
  elseif not number then
    return operator == ":" and NOTHING
      or refusal.raise(400, "the parameter '%s' compares with '%s', which is no number", parameter, condition.value)
  end
  local known = COMPARISONS[operator] and operator or "="
  local filter = facet.kind == "price" and PRICE_COMPARISONS[known]:gsub("N", number)
    or ("%s(%s,%s)"):format(COMPARISONS[known], literal(facet.field), number)
  if operator == "!=" then
    local has_value = facet.field and ("isNotNull(%s),"):format(literal(facet.field)) or ""
    return "and(" .. has_value .. "not(" .. filter .. "))"
  end
  return filter
end

local function attribute_value(call, facet, condition, parameter)
  local value_type, folded = call.product.attributes[facet.field].type, core.fold(condition.value)
  if value_type == "boolean" then
    return (folded == "true" or folded == "false") and ("equals(%s,%s)"):format(literal(facet.field), folded) or NOTHING
  elseif value_type ~= "string" then
    return comparison(call, facet, condition, parameter)
  elseif parameter == "facetFilters" then
    call:keep_spelling(facet, folded, condition.value)
  end
  return ("equalsIgnoreCase(%s,%s)"):format(literal(facet.field), call:parameter(condition.value))
end

local function named_value(call, facet, level, text, parameter)
  local values = call.names:of(facet.field, facet.group)
  local key = values.key[text] or values.key[core.fold(text)]
  if not key or level and values.level[key] ~= level then
    return NOTHING
  elseif parameter == "facetFilters" and values.text[key] ~= text then
    call:keep_spelling(facet, key, text)
  end
  return (level and "inSubtrees(" or "facet(") .. literal(facet.field) .. "," .. key .. ")"
end

local function object_id(call, text)
  local code = names.attribute(call.product, "code")
  if code then
    return code.type == "string" and code.filterable and ("equals('code',%s)"):format(call:parameter(text))
  end
  return #text <= 9 and text:find("^%d+$") and ("primaryKey(%s)"):format(text) or NOTHING
end

local function leaf(call, condition, parameter)
  call.conditions = call.conditions + 1
  if call.conditions > MOST_CONDITIONS then
    refusal.raise(400, "with the parameter '%s', the call has more than %d conditions", parameter, MOST_CONDITIONS)
  end
  local facet, level = call:facet(condition.name)
  if not facet then
    return condition.name == "objectID" and condition.operator == ":" and object_id(call, condition.value)
      or refusal.raise(400, "the parameter '%s' names '%s', which is not a facet", parameter, condition.name)
  elseif condition.operator ~= ":" or facet.kind == "price" then
    return comparison(call, facet, condition, parameter)
  elseif facet.kind == "attribute" then
    return attribute_value(call, facet, condition, parameter)
  end
  return named_value(call, facet, level, condition.value, parameter)
end

--- The option group whose values a condition asks for, if that is all it does.
local function option_of(call, condition)
  if condition.operator == "or" then
    local option = option_of(call, condition[1])
    for index = 2, #condition do
      option = option_of(call, condition[index]) == option and option or nil
    end
    return option
  end
  local facet = condition.operator == ":" and call:facet(condition.name)
  return facet and facet.kind == "option" and facet or nil
end

local filter_of

--- The filters that must all hold. Two sizes cannot hold on one variant, so they ask for a product that comes in both.
local function conjunction(call, all, parameter)
  local list, first_of, repeated = {}, nil, nil
  for index, condition in ipairs(all) do
    list[index] = filter_of(call, condition, parameter)
    local option = option_of(call, condition)
    local first = first_of and first_of[option]
    if first then
      repeated = repeated or {}
      repeated[first] = repeated[first] or { list[first] }
      table.insert(repeated[first], list[index])
      list[index] = "anyVariant(" .. list[index] .. ")"
    elseif option then
      first_of = first_of or {}
      first_of[option] = index
    end
  end
  for first, values in pairs(repeated or {}) do
    list[first] = ("and(anyVariant(%s),or(%s))"):format(values[1], table.concat(values, ","))
  end
  return list
end

function filter_of(call, condition, parameter)
  local operator = condition.operator
  if condition.name then
    return leaf(call, condition, parameter)
  elseif operator == "and" then
    return "and(" .. table.concat(conjunction(call, condition, parameter), ",") .. ")"
  elseif operator == "or" and not condition[2] then
    return filter_of(call, condition[1], parameter)
  end
  local children = {}
  for index, child in ipairs(condition) do
    children[index] = filter_of(call, child, parameter)
  end
  return operator .. "(" .. table.concat(children, ",") .. ")"
end

--- Adds the filters of an "and" to a list. Raises a refusal.
---
--- In a `userFilter`, the engine would take a facet for a tick and a limit for a slider, and count without them. The
--- protocol counts each request under all its filters, so there they stand in an `or`. A limit on the price stands
--- outside it too, as it then narrows the price that is shown.
---@param list string[]
---@param call vitrine.instantsearch.Call
---@param all vitrine.instantsearch.Condition
---@param parameter string where it came from
---@param is_in_user_filter boolean?
function filters.add(list, call, all, parameter, is_in_user_filter)
  for _, filter in ipairs(conjunction(call, all, parameter)) do
    list[#list + 1] = is_in_user_filter and "or(" .. filter .. ")" or filter
    list[#list + 1] = is_in_user_filter and filter:find("^price") and filter or nil
  end
end

return filters
