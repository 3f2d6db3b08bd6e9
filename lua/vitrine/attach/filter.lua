-- Turns filterBy into a list of clauses that must all hold.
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

local function raw_clause(binder, constraint)
  local node = binder:argument(constraint, 1, "string", "a clause of Query DSL, as JSON text")
  binder:at_most(constraint, 1)
  local clause, message = core.decode(node.text)
  local name = type(clause) == "table" and next(clause)
  if type(name) ~= "string" or next(clause, name) or name == "query" then
    binder:reject(node, 'esQuery takes one clause, such as {"match": {…}}' .. (message and ": " .. message or ""))
  elseif depth_of(clause) > DEEPEST_JSON then
    binder:reject(node, ("a clause of esQuery may be nested %d levels deep at most"):format(DEEPEST_JSON), "limit")
  end
  return clause
end

local translate

--- A child of the same kind gives its own children.
local function add_children(binder, constraint, clauses, risks, depth)
  for i in ipairs(constraint) do
    local child = binder:argument(constraint, i, "constraint", "a filter")
    if child.text == constraint.text and child.text ~= "not" then
      add_children(binder, child, clauses, risks, depth)
    else
      clauses[#clauses + 1] = translate(binder, child, risks, depth)
    end
  end
  return clauses
end

local OCCURRENCES = { ["and"] = "filter", ["or"] = "should", ["not"] = "must_not" }

--- Nil for a constraint that is empty, and so is removed.
function translate(binder, constraint, risks, depth)
  local name = constraint.text
  binder.clauses = binder.clauses + 1
  if OCCURRENCES[name] then
    if depth == DEEPEST then
      binder:reject(constraint, ("on an attached index, a filter may be %d levels deep at most"):format(DEEPEST),
        "limit")
    end
    if name == "not" then
      binder:at_most(constraint, 1)
    end
    local clauses = add_children(binder, constraint, {}, risks, depth + 1)
    return (#clauses > 1 or name == "not" and clauses[1]) and { bool = { [OCCURRENCES[name]] = clauses } } or clauses[1]
  elseif name == "esQuery" then
    return raw_clause(binder, constraint)
  elseif name == "userFilter" then
    return #constraint > 0 and binder:reject(constraint, "userFilter must be reached from filterBy through 'and' only")
      or nil
  end
  local clause, field, at_risk = comparison(binder, constraint)
  if field and field.ignore_above and at_risk then
    risks[field] = constraint
  end
  return clause or binder:reject(constraint, name .. " is no filter that an attached index has"), field
end

local function add_conjuncts(binder, parent, conjuncts, by_user)
  for i in ipairs(parent) do
    local constraint = binder:argument(parent, i, "constraint", "a filter")
    if constraint.text == "and" or (constraint.text == "userFilter" and not by_user) then
      add_conjuncts(binder, constraint, conjuncts, by_user or constraint.text == "userFilter")
    else
      local risks = {}
      local clause, field = translate(binder, constraint, risks, 0)
      conjuncts[#conjuncts + 1] = clause and { clause = clause, risks = risks, slider = by_user and field or nil }
    end
  end
  return conjuncts
end

---@param binder vitrine.attach.Binder
---@param filter_by vitrine.core.Node
---@return vitrine.attach.Conjunct[]
function filter.bind(binder, filter_by)
  local conjuncts = add_conjuncts(binder, filter_by, {}, false)
  if binder.clauses > 2 * MOST_CLAUSES then -- a comparison counts itself, and its terms
    binder:reject(filter_by, ("on an attached index, a filter may have %d clauses at most; inSet is one")
      :format(MOST_CLAUSES), "limit")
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
