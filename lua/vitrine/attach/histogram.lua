-- A histogram with the buckets of a catalog's. Aggregations count in doubles, so the extremes come from sorting, and
-- each bucket is a range query. Failures are raised.
local core = require "vitrine.core"
local decimal = require "vitrine.decimal"
local failure = require "vitrine.failure"
local filter = require "vitrine.attach.filter"

local BUCKETS_IN_A_SEARCH = 500

--- A float has no smallest unit, so it gets the places of its extremes, within these.
local FEWEST_PLACES, MOST_PLACES = 2, 9

local function extreme(searcher, field, query, direction)
  local sort = { { [field.exact] = { order = direction, unmapped_type = field.mapped } } }
  local reply = searcher:run { query = query, size = 1, sort = sort, _source = false, track_total_hits = true }
  local hit = reply.hits.hits[1]
  return hit and decimal(hit.sort[1]), reply.hits.total.value
end

--- The first and the last have no outer bound, so nothing is lost to a float's rounding.
local function count_buckets(searcher, field, query, thresholds)
  local counts = {}
  for first = 1, #thresholds, BUCKETS_IN_A_SEARCH do
    local ranges = {}
    for i = first, math.min(first + BUCKETS_IN_A_SEARCH - 1, #thresholds) do
      local bounds = { gte = i > 1 and thresholds[i] or nil, lt = thresholds[i + 1] }
      ranges[#ranges + 1] = next(bounds) and { range = { [field.exact] = bounds } } or { match_all = {} }
    end
    local reply = searcher:run { query = query, size = 0, aggs = { all = { filters = { filters = ranges } } } }
    for _, bucket in ipairs(reply.aggregations.all.buckets) do
      counts[#counts + 1] = bucket.doc_count
    end
  end
  return counts
end

--- Nil if there are no values.
---@param searcher vitrine.attach.Searcher
---@param plan vitrine.attach.Plan
---@param field vitrine.attach.Field
---@param wanted integer buckets
---@return table?
return function(searcher, plan, field, wanted)
  local others = filter.query(plan.conjuncts, function(conjunct) return conjunct.slider ~= field end)
  local query = { bool = { filter = { others, { exists = { field = field.exact } } } } }
  local low, count = extreme(searcher, field, query, "asc")
  local high = low and extreme(searcher, field, query, "desc")
  if not (low and high) then
    return nil
  end
  local places = field.type == "integer" and 0 or field.places
    or math.min(math.max(low:places(), high:places(), FEWEST_PLACES), MOST_PLACES)
  low, high = low:round(places, field.places and "half_up" or "floor"),
    high:round(places, field.places and "half_up" or "floor")
  local step, thresholds = (high - low):divide(wanted, places, "floor") + ("1e-%d"):format(places), { low }
  while thresholds[#thresholds] + step <= high do
    thresholds[#thresholds + 1] = thresholds[#thresholds] + step
  end

  local function shown(number)
    return field.type == "integer" and core.decode(tostring(number)) or tostring(number)
  end
  local buckets, counted = {}, 0
  for i, in_bucket in ipairs(count_buckets(searcher, field, query, thresholds)) do
    buckets[i], counted = { threshold = shown(thresholds[i]), count = in_bucket }, counted + in_bucket
  end
  if counted > count then
    failure.raise(("a histogram needs single values, and some document has an array in '%s'"):format(field.name),
      "invalid_query")
  end
  return { min = shown(low), max = shown(high), count = counted, buckets = buckets }
end
