-- A page of `distinct`. The server finds the first hit of each combination, and the client orders those.
local combinations = require "vitrine.attach.combinations"
local failure = require "vitrine.failure"
local order = require "vitrine.attach.order"
local records = require "vitrine.attach.records"

local IDS_IN_A_SEARCH = 1000

local function cut(hits, precedes, count)
  table.sort(hits, precedes)
  for i = #hits, count + 1, -1 do
    hits[i] = nil
  end
end

--- Indexes of one pattern may use the same ids.
local function add_records(searcher, plan, hits, first, found)
  local by_index, wanted, fetched = {}, {}, {}
  for i = first, math.min(first + IDS_IN_A_SEARCH - 1, #hits) do
    local index = hits[i]._index
    if not by_index[index] then
      by_index[index] = {}
      wanted[#wanted + 1] = { bool = { filter = { { term = { _index = index } },
        { ids = { values = by_index[index] } } } } }
    end
    table.insert(by_index[index], hits[i]._id)
  end
  local search = { query = { bool = { should = wanted } }, size = IDS_IN_A_SEARCH, track_total_hits = false }
  local record_of = records.from_source(plan, search)
  for _, hit in ipairs(plan.fields and searcher:run(search).hits.hits or {}) do
    fetched[hit._index .. "/" .. hit._id] = hit
  end
  for i = first, math.min(first + IDS_IN_A_SEARCH - 1, #hits) do
    local hit = not plan.fields and hits[i] or fetched[hits[i]._index .. "/" .. hits[i]._id]
    found[#found + 1] = record_of(hit or searcher.client:fail("a document was deleted while the query ran"))
  end
end

---@param searcher vitrine.attach.Searcher
---@param plan vitrine.attach.Plan
---@param offset integer
---@param limit integer
---@return integer total, table[] records
return function(searcher, plan, offset, limit)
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
  local found = {}
  for first = offset + 1, #firsts, IDS_IN_A_SEARCH do
    add_records(searcher, plan, firsts, first, found)
  end
  return total, found
end
