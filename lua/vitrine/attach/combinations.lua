-- Walks every combination of some fields' values, with a composite aggregation. Failures are raised.

local IN_A_SEARCH = 5000

--- Returns how many documents match.
---@param searcher vitrine.attach.Searcher
---@param query table
---@param fields vitrine.attach.Field[]
---@param inner table? aggregations for each
---@param take fun(bucket: table)
---@return integer
return function(searcher, query, fields, inner, take)
  local composite, total = { size = IN_A_SEARCH, sources = {} }, nil
  for i, field in ipairs(fields) do
    composite.sources[i] = { ["field" .. i] = { terms = { field = field.exact, missing_bucket = true } } }
  end
  searcher:pin()
  repeat
    local reply = searcher:run {
      query = query, size = 0, track_total_hits = not total, aggs = { all = { composite = composite, aggs = inner } },
    }
    local found = (reply.aggregations or {}).all or { buckets = {} }
    total, composite.after = total or reply.hits.total.value, found.after_key
    for _, bucket in ipairs(found.buckets) do
      take(bucket)
    end
  until #found.buckets < IN_A_SEARCH
  return total
end
