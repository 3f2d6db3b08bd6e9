-- Finds the total and the records of a page, however deep. Failures are raised.
local failure = require "vitrine.failure"
local heads = require "vitrine.attach.heads"
local order = require "vitrine.attach.order"
local records = require "vitrine.attach.records"
local scan = require "vitrine.attach.scan"

local WINDOW = 10000

local function take_page(walk, offset, limit)
  local hits, passed = {}, 0
  while passed < offset + limit do
    local batch = failure.check(walk:next_records())
    if not batch then
      break
    end
    for _, hit in ipairs(batch) do
      passed = passed + 1
      hits[#hits + 1] = passed > offset and passed <= offset + limit and hit or nil
    end
  end
  return hits
end

--- A scroll, since `search_after` would skip hits of different shards whose sort values are the same.
local function scroll_to(searcher, plan, offset, limit)
  local walk = scan.of_heads(searcher, plan, WINDOW)
  local succeeded, outcome = pcall(take_page, walk, offset, offset < walk.total and limit or -offset)
  walk:close()
  return walk.total, succeeded and outcome or error(outcome, 0), 0
end

local function from_heads(searcher, plan, offset, limit)
  return heads.page(searcher, plan, limit, function()
    local few = heads.of_few(searcher, plan)
    if few then
      return #few, few, offset
    end
    searcher:pin()
    return scroll_to(searcher, plan, offset, limit)
  end)
end

---@param searcher vitrine.attach.Searcher
---@param plan vitrine.attach.Plan
---@param offset integer
---@param limit integer
---@return integer total, table[] records
return function(searcher, plan, offset, limit)
  if limit > 0 and offset + limit > WINDOW then
    return from_heads(searcher, plan, offset, limit)
  end
  local search = { query = plan.query, sort = limit > 0 and order.sort(plan) or nil, from = limit > 0 and offset or 0,
    size = limit, track_total_hits = true }
  local record_of, found = records.from_source(plan, search), {}
  local reply = searcher:run(search).hits
  local total, hits = reply.total.value, reply.hits
  searcher:expect_hits(hits, math.max(math.min(limit, total - offset), 0))
  if total <= heads.FEW and #hits == total then
    table.sort(hits, order.precedes(plan))
  elseif total <= heads.FEW and #hits > 0 then
    return from_heads(searcher, plan, offset, limit)
  end
  for i, hit in ipairs(hits) do
    found[i] = record_of(hit)
  end
  return total, found
end
