-- A keyword that is longer than its `ignore_above` is not indexed, so no filter or ordering sees it. Dynamic mapping
-- gives every string that limit, so a query is refused only if there is such a value where it could matter.
local filter = require "vitrine.attach.filter"

local ignored = {}

--- Reads `_source`, so it is slow. It runs only where nothing else can tell.
local HAS_LONG_VALUE = [[
boolean isLong(def value, String path, int limit) {
  if (value instanceof List) {
    for (def item : value) { if (isLong(item, path, limit)) return true; }
  } else if (value instanceof Map) {
    for (String key : value.keySet()) {
      boolean leadsThere = path == key || path.startsWith(key + '.');
      if (leadsThere && isLong(value[key], path == key ? '' : path.substring(key.length() + 1), limit)) return true;
    }
  } else if (value != null && path == '') {
    return value.toString().length() > limit;
  }
  return false;
}
return isLong(params._source, params.path, params.limit) ? 1 : 0;]]

local function having_ignored(field, product, among)
  if product.lists_ignored then
    return { bool = { filter = { among, { term = { _ignored = field.exact } } } } }
  elseif field.exact ~= field.source and field.exact ~= field.name and not field.array then
    return { bool = { filter = { among, { exists = { field = field.source } } },
      must_not = { exists = { field = field.exact } } } }
  end
  local script = { source = HAS_LONG_VALUE, params = { path = field.source, limit = field.ignore_above } }
  return { script_score = { query = among, script = script, min_score = 1 } }
end

--- The id of a document among those that has a value which was ignored, or nil.
---@param searcher vitrine.attach.Searcher
---@param plan vitrine.attach.Plan
---@param field vitrine.attach.Field
---@param among table
---@return string?
function ignored.find(searcher, plan, field, among)
  local query = having_ignored(field, plan.resolver.product, among)
  local hit = searcher:run { query = query, size = 1, _source = false, track_total_hits = false }.hits.hits[1]
  return hit and hit._id
end

local function refuse_any(searcher, plan, risks, among)
  for field, constraint in pairs(risks) do
    local id = ignored.find(searcher, plan, field, among)
    if id then
      plan.resolver:reject(constraint,
        ("%s cannot be exact: '%s' of the document '%s' is longer than its ignore_above of %d,"
        .. " and is not indexed; filter such documents out, or use esQuery")
          :format(constraint.text, field.name, id, field.ignore_above))
    end
  end
end

--- Raises if a value that was ignored could change the answer.
---@param searcher vitrine.attach.Searcher
---@param plan vitrine.attach.Plan
function ignored.refuse(searcher, plan)
  local risks = {}
  for _, conjunct in ipairs(plan.conjuncts) do
    for field, constraint in pairs(conjunct.risks) do
      risks[field] = constraint
    end
  end
  -- A histogram looks past the user's sliders.
  refuse_any(searcher, plan, risks, filter.query(plan.conjuncts, function(conjunct)
    return not next(conjunct.risks) and not (conjunct.slider and plan.histograms[1])
  end))
  refuse_any(searcher, plan, plan.risks, plan.query)
end

return ignored
