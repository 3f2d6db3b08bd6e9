-- Finds the total and the records of a page, however deep. Failures are raised.
local order = require "vitrine.attach.order"
local records = require "vitrine.attach.records"

local WINDOW = 10000

local function hits_of(searcher, reply, expected)
  if #reply.hits.hits ~= expected and searcher.snapshot then
    searcher.client:fail("the reply lacks some of its hits")
  end
  return reply.hits.hits
end

--- Past the window, each search goes on after the last hit of the one before.
---@param searcher vitrine.attach.Searcher
---@param plan vitrine.attach.Plan
---@param offset integer
---@param limit integer
---@return integer total, table[] records
return function(searcher, plan, offset, limit)
  local search = { query = plan.query, sort = limit > 0 and order.sort(plan) or nil }
  local record_of, found = records.from_source(plan, search), {}
  local function take(hits)
    for _, hit in ipairs(hits) do
      found[#found + 1] = record_of(hit)
    end
  end
  if offset + limit <= WINDOW or limit == 0 then
    search.from, search.size, search.track_total_hits = limit > 0 and offset or 0, limit, true
    local reply = searcher:run(search)
    take(reply.hits.hits)
    if #found ~= math.max(math.min(limit, reply.hits.total.value - offset), 0) then
      searcher.client:fail("the reply lacks some of its hits")
    end
    return reply.hits.total.value, found
  end

  searcher:pin()
  local total = searcher:run { query = plan.query, size = 0, track_total_hits = true }.hits.total.value
  local passed, last, after = 0, offset < total and math.min(offset + limit, total) or 0, nil
  while passed < last do
    local is_skipping = passed < offset
    local size = math.min(WINDOW, (is_skipping and offset or last) - passed)
    local asked = is_skipping
      and { query = plan.query, sort = search.sort, _source = false, from = not after and size - 1 or nil } or search
    asked.size, asked.search_after, asked.track_total_hits = asked.from and 1 or size, after, false
    local hits = hits_of(searcher, searcher:run(asked), asked.size)
    take(is_skipping and {} or hits)
    passed, after = #hits > 0 and passed + size or last, #hits > 0 and hits[#hits].sort
  end
  return total, found
end
