-- Turns a bound filter into a list of clauses that must all hold.
local core = require "vitrine.core"
local comparison = require "vitrine.attach.comparisons"

local filter = {}

--- Elasticsearch allows 20 levels of `bool`, and both products 1,024 clauses. A few hundred levels kill a node.
local DEEPEST, MOST_CLAUSES, DEEPEST_JSON = 16, 1000, 40

---@class vitrine.attach.Conjunct
---@field clause table
---@field risks table<vitrine.attach.Field, vitrine.core.Node> fields whose ignored values could change its outcome
---@field slider vitrine.attach.Field? what it narrows, if it is in the user filter

local function depth_of(value)
  local deepest = 0
  for _, inner in pairs(type(value) == "table" and value or {}) do
    deepest = math.max(deepest, depth_of(inner))
  end
  return deepest + (type(value) == "table" and 1 or 0)
end

local function raw_clause(resolver, node)
  local clause, message = core.decode(node.text)
  local name = type(clause) == "table" and next(clause)
  if type(name) ~= "string" or next(clause, name) or name == "query" then
    resolver:reject(node, 'esQuery takes one clause, such as {"match": {…}}' .. (message and ": " .. message or ""))
  elseif depth_of(clause) > DEEPEST_JSON then
    resolver:reject(node, ("a clause of esQuery may be nested %d levels deep at most"):format(DEEPEST_JSON), "limit")
  end
  return clause
end

local function first_constraint(bound)
  return bound.constraint or first_constraint(bound[1])
end

local translate

--- A child of the same kind gives its own children.
local function add_children(resolver, bound, clauses, risks, depth)
  for _, child in ipairs(bound) do
    if child.junction == bound.junction and child.junction ~= "not" then
      add_children(resolver, child, clauses, risks, depth)
    else
      clauses[#clauses + 1] = translate(resolver, child, risks, depth)
    end
  end
  return clauses
end

local OCCURRENCES = { ["and"] = "filter", ["or"] = "should", ["not"] = "must_not" }

function translate(resolver, bound, risks, depth)
  if bound.junction and not bound[1] then -- a whole conjunct, as the binder leaves none within another
    return bound.junction == "and" and { match_all = {} } or { match_none = {} }
  end
  resolver.clauses = resolver.clauses + 1
  if bound.junction then
    if depth == DEEPEST then
      resolver:reject(first_constraint(bound),
        ("on an attached index, a filter may be %d levels deep at most"):format(DEEPEST), "limit")
    end
    return { bool = { [OCCURRENCES[bound.junction]] = add_children(resolver, bound, {}, risks, depth + 1) } }
  elseif bound.constraint.text == "esQuery" then
    return raw_clause(resolver, bound[1])
  end
  local clause, field, at_risk = comparison(resolver, bound)
  if field and field.ignore_above and at_risk then
    risks[field] = bound.constraint
  end
  return clause, field
end

---@param resolver vitrine.attach.Resolver
---@param filters vitrine.core.Filter[]
---@return vitrine.attach.Conjunct[]
function filter.translate(resolver, filters)
  local conjuncts = {}
  for i, bound in ipairs(filters) do
    local risks = {}
    local clause, field = translate(resolver, bound, risks, 0)
    conjuncts[i] = { clause = clause, risks = risks, slider = bound.is_slider and field or nil }
    if resolver.clauses > 2 * MOST_CLAUSES then -- a comparison counts itself, and its terms
      resolver:reject(first_constraint(bound),
        ("on an attached index, a filter may have %d clauses at most; inSet is one"):format(MOST_CLAUSES), "limit")
    end
  end
  return conjuncts
end

--- The query of those conjuncts that `keep` passes.
---@param conjuncts vitrine.attach.Conjunct[]
---@param keep? fun(conjunct: vitrine.attach.Conjunct): boolean
---@return table
function filter.query(conjuncts, keep)
  local clauses = {}
  for _, conjunct in ipairs(conjuncts) do
    clauses[#clauses + 1] = (not keep or keep(conjunct)) and conjunct.clause or nil
  end
  return #clauses > 0 and { bool = { filter = clauses } } or { match_all = {} }
end

return filter
