-- The order of relevance, given each product's points.
local tables = require "spec.support.oracle.tables"

local ranking = {}

--- A boost has a `percent`, and a `test` of a product and a variant or else an `attribute` and its `half`.
local function boosted(points, boost, variants)
  local portion
  if boost.test then
    portion = tables.any(variants, function(has) return boost.test(has.product, has.variant) end) and 10000 or 0
  else
    local value = math.max(variants[1].product.attributes[boost.attribute] or 0, 0)
    portion = math.floor(10000 * value / (value + boost.half))
  end
  return points + math.modf(points * boost.percent * portion / 1e6)
end

--- The keys of an answer's results: pins first, then by words, by boosted points and by key.
function ranking.keys(answer, points, boosts)
  local by_key = {}
  for _, has in ipairs(answer.results) do
    by_key[has.product.pk] = tables.append(by_key[has.product.pk] or {}, { has })
  end
  return tables.sorted(tables.keys(by_key), function(pk)
    local score = points[pk]
    for _, boost in ipairs(boosts) do score = boosted(score, boost, by_key[pk]) end
    return { tables.index_of(answer.pins, pk) or math.huge, -answer.words[pk], -score, pk }
  end)
end

return ranking
