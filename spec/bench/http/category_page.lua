-- The shop's category page by price with a brand ticked, and as much of it as Meilisearch can give: the cards, the
-- total, and the counts of brands, parameters, subcategories, "in stock" and "on sale". It gives no names for those,
-- and no price histogram.
local cjson = require "cjson"
local difference = require "spec.bench.difference"

local category_page = {}

local PAGE_SIZE = 12

--- Gives the function that makes a visit's request under a prefix.
function category_page.ours(prefix)
  return function(_, visit, depth)
    return { path = ("%s/c/category-%d?brand=brand-%d&sort=cheapest"):format(prefix, visit.path[depth], visit.brand) }
  end
end

--- The brands are counted without the ticked one, which takes a second search in the same request.
function category_page.theirs(shop, visit, depth)
  local node = shop.nodes[visit.path[depth]]
  local within = "within = " .. node.first
  return { path = "/multi-search", body = cjson.encode { queries = {
    { indexUid = "pages", filter = within .. " AND brand = " .. visit.brand, hitsPerPage = PAGE_SIZE,
      sort = { "card_price:asc", "pk:asc" },
      attributesToRetrieve = { "pk", "code", "name", "brand", "card_price", "usual" },
      facets = { "parameter", "flags", node.last > node.first and "within" or nil } },
    { indexUid = "pages", filter = within, limit = 0, facets = { "brand" } },
  } } }
end

--- Where the page's data differs from Meilisearch's reply, if it does.
function category_page.difference(page, reply)
  local found, counts = reply.results[1], reply.results[1].facetDistribution
  counts.brand = reply.results[2].facetDistribution.brand
  local ours = { total = page.total, has_facets = page.facets[1] ~= nil }
  local theirs = { total = found.totalHits, has_facets = true }
  for index, card in ipairs(page.products) do
    ours[index] = { card.pk, card.name, tonumber(card.price.amount), tonumber(card.price.usual or 0) }
  end
  for index, hit in ipairs(found.hits) do
    theirs[index] = { hit.pk, hit.name, hit.card_price, hit.usual or 0 }
  end
  for _, group in ipairs(page.facets) do
    for _, box in ipairs(group.boxes) do
      ours[box.value], theirs[box.value] = box.count, counts[group.name][box.value:match "%d+$"]
    end
  end
  for _, item in ipairs(page.menu) do
    ours[item.url], theirs[item.url] = item.count, counts.within[item.url:match "^/c/category%-(%d+)"]
  end
  for _, flag in ipairs { "stock", "sale" } do
    ours[flag], theirs[flag] = page.filter[flag] and page.filter[flag].count, (counts.flags or {})[flag]
  end
  return difference(ours, theirs)
end

--- A name that a text of the page should have and lacks, if there is one: a card's, the brand's or the category's.
function category_page.missing_name(text, page, shop, visit, depth)
  local names = { shop.names.brand[visit.brand], shop.nodes[visit.path[depth]].name }
  for _, card in ipairs(page.products) do names[#names + 1] = card.name end
  for _, name in ipairs(names) do
    if not (text:find('"' .. name .. '"', 1, true) or text:find("[>%s]" .. name .. "%s*<")) then return name end
  end
end

return category_page
