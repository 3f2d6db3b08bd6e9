-- Streams every match from scrolls. Without an order there is one for each shard, and all run while the caller works.
local core = require "vitrine.core"
local context = require "vitrine.cluster.context"
local failure = require "vitrine.failure"
local ignored = require "vitrine.attach.ignored"
local order = require "vitrine.attach.order"
local records = require "vitrine.attach.records"

local scan = {}

local MOST_SLICES = 8
local NARROW_PAGE, WIDE_PAGE = 5000, 500
local KEPT = "filter_path=_scroll_id,_shards,timed_out,error,hits.total,hits.hits._id,hits.hits._index,"
  .. "hits.hits.fields,hits.hits._source"

---@class vitrine.attach.Slice
---@field request vitrine.cluster.Request for its next page
---@field reply table? to that, if it is here
---@field left integer? hits
---@field context vitrine.cluster.Context?

---@class vitrine.attach.Scan: vitrine.core.Walk
---@field searcher vitrine.attach.Searcher
---@field record_of fun(hit: table): table
---@field slices vitrine.attach.Slice[]
---@field total integer
local Scan = {}
Scan.__index = Scan

local function receive(self, slice)
  local reply = self.searcher:send(slice.request)
  slice.context = context.of_scroll(self.searcher.client, reply._scroll_id, slice.context)
  self.total = self.total + (slice.left and 0 or reply.hits.total.value)
  slice.left = (slice.left or reply.hits.total.value) - #(reply.hits.hits or {})
  if slice.left > 0 and not (reply.hits.hits or {})[1] then
    self.searcher.client:fail("the cluster's snapshot ended early")
  end
  return reply
end

--- The slices take turns.
local function next_records(self)
  local slice = self.slices[1]
  if not slice then
    return false
  end
  local reply, found = slice.reply or receive(self, slice), {}
  table.remove(self.slices, 1)
  if slice.left > 0 then
    local body = core.encode { scroll = context.KEPT_FOR, scroll_id = reply._scroll_id }
    slice.reply, self.slices[#self.slices + 1] = nil, slice
    -- A repeat would skip the page whose reply was lost.
    slice.request = self.searcher.client:send_ahead { method = "POST", path = "/_search/scroll?" .. KEPT, body = body,
      once = true }
  else
    assert(slice.context):release()
  end
  for i, hit in ipairs(reply.hits.hits or {}) do
    found[i] = self.record_of(hit)
  end
  return found
end

function Scan:next_records()
  return failure.from_pcall(pcall(next_records, self))
end

function Scan:close()
  for _, slice in ipairs(self.slices) do
    if slice.request.ahead then
      slice.request.ahead.transfer:close()
    end
    if slice.context then
      slice.context:release()
    end
  end
  self.slices = {}
end

--- Doc values sort an array and drop its repeats, so they serve only where each document has one value, or none.
local function suits_doc_values(searcher, plan)
  local counts = {}
  for i, field in ipairs(plan.fields or {}) do
    if not field.same_in_doc_values or field.array then
      return false
    end
    counts["values" .. i] = { value_count = { field = field.exact } }
    counts["holders" .. i] = { filter = { exists = { field = field.exact } } }
  end
  if plan.all_fields or not next(counts) then
    return false
  end
  local counted = searcher:run { query = plan.query, size = 0, track_total_hits = false, aggs = counts }.aggregations
  for i, field in ipairs(plan.fields) do
    if counted["values" .. i].value ~= counted["holders" .. i].doc_count
      or (field.ignore_above and ignored.find(searcher, plan, field, plan.query)) then
      return false
    end
  end
  return true
end

local function count_slices(searcher, plan)
  if plan.order[1] then
    return 1
  end
  local shards = searcher:run { query = { match_none = {} }, size = 0 }._shards.total
  return math.max(math.min(math.floor(shards / #plan.type.indexes), MOST_SLICES), 1)
end

--- All slices are open when it returns, so later writes are not seen.
local function start(searcher, search, record_of, count)
  local self = setmetatable({ searcher = searcher, record_of = record_of, slices = {}, total = 0 }, Scan)
  local path = ("%s&scroll=%s&%s"):format(searcher:path(), context.KEPT_FOR, KEPT)
  for i = 1, count do
    search.slice = count > 1 and { id = i - 1, max = count } or nil
    self.slices[i] = { request = searcher.client:send_ahead { method = "POST", path = path,
      body = searcher:encode(search) } }
  end
  local problem
  for _, slice in ipairs(self.slices) do -- each is heard out, so that its context can be freed
    local succeeded, reply = pcall(receive, self, slice)
    slice.reply, problem = succeeded and reply or nil, problem or not succeeded and reply
  end
  if problem then
    self:close()
    error(problem, 0)
  end
  return self
end

--- Raises a failure.
---@param searcher vitrine.attach.Searcher
---@param plan vitrine.attach.Plan
---@return vitrine.attach.Scan
function scan.open(searcher, plan)
  local search = { query = plan.query, track_total_hits = true, sort = order.sort(plan) }
  local record_of
  if suits_doc_values(searcher, plan) then
    search.size, record_of = NARROW_PAGE, records.from_doc_values(plan, search, function(field)
      searcher.client:fail(("a document got an array in '%s' as the scan began; run it again"):format(field.name))
    end)
  else
    search.size, record_of = plan.fields and WIDE_PAGE or NARROW_PAGE, records.from_source(plan, search)
  end
  return start(searcher, search, record_of, count_slices(searcher, plan))
end

--- Gives hits with only their index and id, in the order of a page. Raises a failure.
---@param searcher vitrine.attach.Searcher
---@param plan vitrine.attach.Plan
---@param size integer of a batch
---@return vitrine.attach.Scan
function scan.of_heads(searcher, plan, size)
  local search = { query = plan.query, track_total_hits = true, sort = order.sort(plan), _source = false, size = size }
  return start(searcher, search, function(hit) return hit end, 1)
end

return scan
