-- The head of a hit is its index, id and sort values. A page that one search cannot give is put together from heads,
-- and its records are fetched afterwards. Failures are raised.
local order = require "vitrine.attach.order"
local records = require "vitrine.attach.records"

--- Ties among this many matches are settled by id, in the client. The server would load all ids of the index for it.
local heads = { FEW = 1000 }

local IDS_IN_A_SEARCH, MOST_TRIES = 1000, 3

--- All matches in order, or nil if they are more than a few. The values of `extra` fields follow the sort values.
---@param searcher vitrine.attach.Searcher
---@param plan vitrine.attach.Plan
---@param extra vitrine.attach.Field[]?
---@return table[]?
function heads.of_few(searcher, plan, extra)
  local found = searcher:run { query = plan.query, sort = order.sort(plan, extra), size = heads.FEW, _source = false,
    track_total_hits = true }.hits
  if found.total.value > heads.FEW then
    return nil
  end
  searcher:expect_hits(found.hits, found.total.value)
  table.sort(found.hits, order.precedes(plan))
  return found.hits
end

--- Indexes of one pattern may use the same ids.
local function query_of(plan, hits, first, last)
  local by_index, wanted = {}, {}
  for i = first, last do
    local index = hits[i]._index
    if not by_index[index] then
      by_index[index] = {}
      wanted[#wanted + 1] = { bool = { filter = { { term = { _index = index } },
        { ids = { values = by_index[index] } } } } }
    end
    table.insert(by_index[index], hits[i]._id)
  end
  return { bool = { filter = { plan.query, { bool = { should = wanted } } } } }
end

--- Nil if one of them no longer matches.
local function records_of(searcher, plan, hits, offset, limit)
  local found, end_of_page = {}, math.min(offset + limit, #hits)
  for first = offset + 1, end_of_page, IDS_IN_A_SEARCH do
    local last, fetched = math.min(first + IDS_IN_A_SEARCH - 1, end_of_page), {}
    local search = { query = query_of(plan, hits, first, last), size = IDS_IN_A_SEARCH, track_total_hits = false }
    local record_of = records.from_source(plan, search)
    for _, hit in ipairs(plan.fields and searcher:run(search).hits.hits or {}) do
      fetched[hit._index .. "/" .. hit._id] = hit
    end
    for i = first, last do
      local hit = not plan.fields and hits[i] or fetched[hits[i]._index .. "/" .. hits[i]._id]
      if not hit then
        return nil
      end
      found[#found + 1] = record_of(hit)
    end
  end
  return found
end

--- `find` gives the total, heads in order, and how many of those come before the page.
---@param searcher vitrine.attach.Searcher
---@param plan vitrine.attach.Plan
---@param limit integer
---@param find fun(): integer, table[], integer
---@return integer total, table[] records
function heads.page(searcher, plan, limit, find)
  for _ = 1, MOST_TRIES do
    local total, hits, offset = find()
    local found = records_of(searcher, plan, hits, offset, limit)
    if found then
      return total, found
    end
    searcher:close()
    searcher:pin()
  end
  searcher.client:fail("documents keep changing while the query runs")
  return 0, {}
end

return heads
