-- The ways to hand one query tree to the library: as text, with or without parameters, or through the builder.
local syntax = require "spec.support.oracle.syntax"
local tables = require "spec.support.oracle.tables"
local vitrine = require "vitrine"

local phrasing = {}

local unpack = rawget(table, "unpack") or rawget(_G, "unpack")

local SHORT_NAMES = {
  equals = "eq", greaterThanEquals = "greaterThanEq", lessThanEquals = "lessThanEq", ascending = "asc",
  descending = "desc",
}
local KEYWORDS = { ["and"] = "and_", ["or"] = "or_", ["not"] = "not_" }

--- Where the list begins, in the constraints that end in one.
local LIST_START = {
  primaryKey = 1, keyOrder = 1, excluding = 1, priceInPriceLists = 1, referencePrice = 1, inSet = 2, facet = 2,
}

local function literal_text(literal, quote)
  if literal == nil then return "" end
  if type(literal) == "string" then return quote .. literal:gsub("[\\" .. quote .. "]", "\\%0") .. quote end
  if type(literal) == "number" then return ("%d"):format(literal) end
  if type(literal) == "boolean" then return tostring(literal) end
  return literal.bare or ("[%s,%s]"):format(literal_text(literal.from), literal_text(literal.to))
end

local function lua_value(literal)
  if type(literal) == "table" and literal.bare == "null" then return vitrine.null end
  return syntax.plain(literal)
end

--- Plain evitaQL.
function phrasing.text(tree)
  if not syntax.is_node(tree) then return literal_text(tree, "'") end
  return ("%s(%s)"):format(tree.name, table.concat(tables.map(tree, phrasing.text), ", "))
end

--- evitaQL with short names, comments and parameters here and there. Returns the text and the parameters.
local function varied_text(dice, tree)
  local parameters = {}
  local named = dice:chance(0.5) and 0
  local function parameter(bound)
    named = named and named + 1
    parameters[named and "p" .. named or #parameters + 1] = bound
    return named and "@p" .. named or "?"
  end
  local function phrase(argument)
    if not syntax.is_node(argument) then
      -- As the value of a parameter, LOWEST is the name of a list.
      local is_bound = dice:chance(0.3) and not syntax.says({ argument }, "LOWEST")
      return is_bound and parameter(lua_value(argument)) or literal_text(argument, dice:pick { "'", '"' })
    end
    local list_start = dice:maybe(0.5, LIST_START[argument.name])
    if #syntax.children(argument) > 0 then list_start = nil end
    if list_start and syntax.says(argument, "LOWEST") then list_start = 2 end
    local texts = tables.map(tables.slice(argument, 1, list_start and list_start - 1), phrase)
    if list_start then
      local list = vitrine.array(tables.slice(tables.map(argument, lua_value), list_start))
      texts[#texts + 1] = parameter(argument.name == "primaryKey" and dice:chance(0.5) and vitrine.bitmap(list) or list)
    end
    local name = dice:maybe(0.5, SHORT_NAMES[argument.name]) or argument.name
    local ending = texts[1] and dice:maybe(0.1, ", // so much for " .. name .. "\n") or ""
    return ("%s(%s%s)"):format(name, table.concat(texts, ","), ending)
  end
  return phrase(tree), parameters
end

local function built(tree)
  if not syntax.is_node(tree) then return lua_value(tree) end
  local name = KEYWORDS[tree.name] or tree.name:gsub("%u", function(capital) return "_" .. capital:lower() end)
  local arguments = tables.map(tree, built)
  -- A call takes only so many arguments, so a program would pass these as a list.
  if #arguments > 1000 then
    local list_start = LIST_START[tree.name]
    local list = tables.slice(arguments, list_start)
    arguments = tables.slice(arguments, 1, list_start - 1)
    arguments[list_start] = list
  end
  return vitrine.query[name](unpack(arguments))
end

local FORMS = {
  text = function(_, tree) return phrasing.text(tree) end,
  parameters = varied_text,
  builder = function(_, tree) return built(tree) end,
  printed = function(_, tree) return tostring(built(tree)) end,
  parsed = function(_, tree) return assert(vitrine.query.parse(phrasing.text(tree))) end,
}

--- The name of a random form, then the query and its parameters in that form.
function phrasing.any(dice, tree)
  local form = dice:weighted { text = 3, parameters = 3, builder = 3, printed = 1, parsed = 1 }
  return form, FORMS[form](dice, tree)
end

return phrasing
