-- The condition that a text may end with. No name here has a condition's words.
local contents = require "spec.support.oracle.search.contents"
local tables = require "spec.support.oracle.tables"

local conditions = {}

local function price_limit(text, low, high)
  low, high = tonumber(low or ""), tonumber(high or "")
  local said = { kind = "price", text = text, from = low and ("%d.00"):format(low), to = high
    and ("%d.00"):format(high) }
  return said, function(has) return has.price >= (low or 0) and has.price <= (high or math.huge) end
end

--- Drafts keep a facet in use too.
local function facets_called(shop, reference, name, request)
  local in_use = {}
  for _, has in ipairs(contents.of_shop(shop, { with_unpublished = true })) do
    in_use[(has.lenders[reference] or {})[1] or false] = true
  end
  return tables.map(tables.values(shop[reference]), function(facet)
    return in_use[facet] and contents.is_seen(facet, request) and facet.attributes.name == name and facet.pk or nil
  end)
end

local function facet(shop, request, label, name)
  for _, reference in ipairs(label == "not" and { "colour", "brand" } or { label }) do
    local pks = facets_called(shop, reference, name, request)
    if pks[1] then
      return { kind = label == "not" and "not_facet" or "facet", text = label .. " " .. name, reference = reference,
        pks = pks },
        function(has)
          return (tables.index_of(pks, ((has.lenders[reference] or {})[1] or {}).pk) == nil) == (label == "not")
        end
    end
  end
end

--- What the response says of the last two words, and their test of a variant. Nil if they are no condition.
function conditions.read(shop, request)
  local first, second = request.text:match "(%S+) (%S+)$"
  local text = first and first .. " " .. second
  if first == "under" or first == "over" then
    return price_limit(text, first == "over" and second or nil, first == "under" and second or nil)
  elseif second == "eur" then
    return price_limit(text, first:match "(%d+)%-(%d+)")
  elseif first == "not" or first == "colour" then
    return facet(shop, request, first, second)
  end
end

return conditions
