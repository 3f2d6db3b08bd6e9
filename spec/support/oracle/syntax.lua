-- Query trees. A node is `{ name = "equals", "code", 5 }`: a constraint's name and its arguments. An argument is a
-- node, a string, an integer, a boolean, a range `{ from = …, to = … }`, or `{ bare = "12.50" }` for what evitaQL
-- writes without quotes: decimals, long integers, times, `null` and words such as IMPACT.
local refusal = require "spec.support.oracle.refusal"
local tables = require "spec.support.oracle.tables"
local value = require "spec.support.oracle.value"

local syntax = {}

function syntax.node(name, arguments)
  return tables.append({ name = name }, arguments or {})
end

function syntax.is_node(argument)
  return type(argument) == "table" and argument.name ~= nil
end

--- Returns `condition`, or refuses the query.
function syntax.need(condition, reason)
  return refusal.unless(condition, "invalid_query", reason)
end

function syntax.is_price_range(node)
  return node.name == "priceBetween" or node.name == "priceAbove" or node.name == "priceBelow"
end

function syntax.children(node)
  return tables.filter(node, syntax.is_node)
end

--- The arguments of one Lua type: "string" for names, "number" for keys.
function syntax.arguments(node, lua_type)
  return tables.filter(node, function(argument) return type(argument) == lua_type end)
end

function syntax.named(nodes, name)
  return tables.filter(nodes, function(node) return syntax.is_node(node) and node.name == name end)
end

function syntax.find(nodes, name)
  return syntax.named(nodes, name)[1]
end

--- Whether a node is there and has that word among its arguments, as in `prices(ALL)`.
function syntax.says(node, word)
  return tables.any(node or {}, function(argument) return type(argument) == "table" and argument.bare == word end)
end

--- A literal as the value that an entity would be written with.
function syntax.plain(literal)
  if type(literal) ~= "table" then return literal end
  return literal.bare or { from = syntax.plain(literal.from), to = syntax.plain(literal.to) }
end

--- The comparison key of a literal, read as a value of that type.
function syntax.key(type_name, literal)
  return syntax.need(value.key(type_name, syntax.plain(literal)), "a value that is no " .. type_name)
end

--- The same for an end of an interval: nil if it is open.
function syntax.bound(type_name, literal)
  if type(literal) == "table" and literal.bare == "null" then return nil end
  return syntax.key(type_name, literal)
end

local CONTAINERS = {
  ["and"] = true, ["or"] = true, userFilter = true, filterBy = true, entityHaving = true, anyVariant = true,
}
local NEVER_EMPTY = { withinHierarchy = true, withinRootHierarchy = true, excluding = true }

--- A constraint without its empty containers; nil if nothing is left of it. Outside the user filter, an empty list of
--- alternatives stays, and matches nothing.
function syntax.pruned(node, in_user_filter)
  in_user_filter = in_user_filter or node.name == "userFilter"
  local kept = syntax.node(node.name, tables.map(node, function(argument)
    if syntax.is_node(argument) then return syntax.pruned(argument, in_user_filter) end
    return argument
  end))
  if node.name == "facet" or node.name == "inSubtrees" then return (kept[2] or not in_user_filter) and kept or nil end
  if node.name == "or" and #node == 0 and not in_user_filter then return kept end
  if NEVER_EMPTY[node.name] then return kept end
  local can_be_empty = CONTAINERS[node.name] or #syntax.children(node) > 0
  if can_be_empty and #syntax.children(kept) == 0 then return nil end
  return kept
end

--- The constraints reached from `node` through `and` only.
function syntax.conjuncts(node)
  local reached = {}
  for _, child in ipairs(node or {}) do
    tables.append(reached, child.name == "and" and syntax.conjuncts(child) or { child })
  end
  return reached
end

--- The same for the filters among a constraint's arguments, without the empty ones.
function syntax.filters(node)
  return syntax.conjuncts(syntax.pruned(syntax.node("and", syntax.children(node))))
end

return syntax
