-- A page of `distinct`. The server finds the first hit of each combination, and the client orders those.
local core = require "vitrine.core"
local combinations = require "vitrine.attach.combinations"
local failure = require "vitrine.failure"
local heads = require "vitrine.attach.heads"
local order = require "vitrine.attach.order"

local function cut(hits, precedes, count)
  table.sort(hits, precedes)
  for i = #hits, count + 1, -1 do
    hits[i] = nil
  end
end

--- Among few matches the client picks them, and so settles ties by id. Nil if they are more.
local function firsts_of_few(searcher, plan)
  local few, firsts, seen = heads.of_few(searcher, plan, plan.distinct), {}, {}
  for _, hit in ipairs(few or {}) do
    local values = {}
    for i in ipairs(plan.distinct) do
      values[i] = hit.sort[#plan.order + i]
    end
    local combination = core.encode(values) --[[@as string]]
    firsts[#firsts + 1], seen[combination] = not seen[combination] and hit or nil, true
  end
  return few and firsts
end

local function find(searcher, plan, offset, limit)
  local inner = limit > 0 and { first = { top_hits = { size = 1, sort = order.sort(plan), _source = false } } } or nil
  local precedes, firsts, total, counted = order.precedes(plan), {}, 0, 0
  local matching = combinations(searcher, plan.query, plan.distinct, inner, function(bucket)
    total, counted = total + 1, counted + bucket.doc_count
    firsts[#firsts + 1] = inner and bucket.first.hits.hits[1]
    if #firsts > 2 * (offset + limit) then
      cut(firsts, precedes, offset + limit)
    end
  end)
  if counted > matching then
    failure.raise("distinct needs single values, and some document has an array in one of its attributes",
      "invalid_query")
  end
  cut(firsts, precedes, offset + limit)
  local has_choice = inner and total < matching and matching <= heads.FEW
  local picked = has_choice and firsts_of_few(searcher, plan)
  -- Sort values do not tell a missing number from the highest there is.
  return total, picked and #picked == total and picked or firsts, offset
end

---@param searcher vitrine.attach.Searcher
---@param plan vitrine.attach.Plan
---@param offset integer
---@param limit integer
---@return integer total, table[] records
return function(searcher, plan, offset, limit)
  return heads.page(searcher, plan, limit, function() return find(searcher, plan, offset, limit) end)
end
