-- Histograms of attributes and of selling prices.
local attributes = require "spec.bench.engines.sqlite.attributes"
local sets = require "spec.bench.engines.sqlite.sets"
local sql = require "spec.bench.engines.sqlite.sql"

local histograms = {}

local BUCKETS = [[
  with sample(value) as $kept ($values),
    span as materialized (select min(value) as low, max(value) as high from sample)
  select (value - (select low from span)) / (select (high - low) / $buckets + 1 from span), count(*),
    (select low from span), (select high from span)
  from sample group by 1]]

-- Above this part of the catalog, reading every product beats looking each one up.
local LARGE_PART = 0.25

local function prepare(plan, options)
  local counted = plan.db:prepare(sql.fill(BUCKETS, options))
  local function shown(value)
    return options.places and sql.decimal(value, options.places) or value
  end
  return function()
    local rows = counted:rows()
    if #rows == 0 then
      return nil
    end
    local low, high = rows[1][3], rows[1][4]
    local step = math.floor((high - low) / options.buckets) + 1
    local histogram = { min = shown(low), max = shown(high), count = 0, buckets = {} }
    for i = 0, rows[#rows][1] do
      histogram.buckets[i + 1] = { threshold = shown(low + i * step), count = 0 }
    end
    for _, row in ipairs(rows) do
      histogram.buckets[row[1] + 1].count, histogram.count = row[2], histogram.count + row[2]
    end
    return histogram
  end
end

--- Gives a function that returns the histogram of the amounts that the SQL `values` selects from a staged table.
function histograms.of_prices(plan, values)
  return prepare(plan, {
    values = values, kept = "not materialized", buckets = plan.request.price_buckets, places = plan.shape.price_places,
  })
end

local function source_of_values(plan, hits, attribute)
  if hits.row_test and attributes.is_filtered(plan, attribute) then
    return ("product s indexed by %s where %s"):format(attribute.index, hits.row_test)
  elseif hits.row_test and hits.size > plan.everything.size * LARGE_PART then
    return "product s not indexed where " .. hits.row_test
  end
  return ("(%s) h cross join product p where p.pk = h.pk"):format(sets.rows(hits))
end

--- Gives a function that returns the attribute histograms over the set `hits`.
function histograms.of_attributes(plan, hits)
  local by_name = {}
  for _, name in ipairs(plan.request.histograms) do
    local attribute = attributes.find(plan, name)
    by_name[name] = prepare(plan, {
      values = sql.fill("select $column from $source and $column is not null",
        { column = attribute.columns[1], source = source_of_values(plan, hits, attribute) }),
      kept = "materialized",
      buckets = plan.request.histograms.buckets,
      places = attribute.type == "decimal" and attribute.places,
    })
  end
  return function()
    local found = {}
    for name, histogram in pairs(by_name) do
      found[name] = histogram()
    end
    return found
  end
end

return histograms
