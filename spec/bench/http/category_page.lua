-- As much of the storefront's category page as Meilisearch can give: the cards by price, the total, and the counts of
-- brands, parameters, subcategories, "in stock" and "on sale". It gives no names for those, and no price histogram.
-- What it cannot work out is in its documents beforehand: selling prices, discounts, and all the categories above.
local cjson = require "cjson"
local difference = require "spec.bench.difference"

local category_page = { PATH = "/multi-search" }

local PAGE_SIZE = 12
local PRODUCTS = [[query(entities('product'),
  filterBy(priceInCurrency('EUR'), priceInPriceLists(LOWEST, 'sale', 'basic'), priceValidIn()),
  require(attributes(), references(), prices(NONE), variants(), referencePrice('compare_at', 'basic')))]]

--- The keys from the root down to a category.
function category_page.path(parents, category)
  local path = parents[category] and category_page.path(parents, parents[category]) or {}
  path[#path + 1] = category
  return path
end

local function document_of(product, parents)
  local price = product.selling_price
  local document = { pk = product.pk, code = product.attributes.code, name = product.attributes.name,
    price = tonumber(price.with_tax), usual = price.reference and tonumber(price.reference.with_tax) }
  local parameters, flags = {}, {}
  for _, reference in ipairs(product.references) do
    document.brand = reference.name == "brand" and reference.pk or document.brand
    document.within = reference.name == "category" and category_page.path(parents, reference.pk) or document.within
  end
  for _, variant in ipairs(product.variants[1] and product.variants or { product }) do
    for _, reference in ipairs(variant.references) do
      parameters[reference.pk] = reference.name == "parameter" or parameters[reference.pk]
    end
    flags.stock = flags.stock or variant.attributes.in_stock or nil
    flags.sale = flags.sale or variant.selling_price and tonumber(variant.selling_price.discount or 0) >= 1 or nil
  end
  for name, set in pairs { parameter = parameters, flags = flags } do
    for value in pairs(set) do
      document[name] = document[name] or {}
      table.insert(document[name], value)
    end
  end
  return document
end

--- Returns the documents.
function category_page.load(server, shop, parents)
  server:create {
    filterableAttributes = { "within", "brand", "parameter", "flags" }, sortableAttributes = { "price", "pk" },
    searchableAttributes = { "pk" }, rankingRules = { "sort" }, pagination = { maxTotalHits = 1e7 },
    faceting = { maxValuesPerFacet = 1e5 }, -- with more values than this, it counts some too low
  }
  local documents, lines = {}, {}
  for product in assert(shop:each(PRODUCTS)) do
    documents[#documents + 1] = document_of(product, parents)
    lines[#lines + 1] = cjson.encode(documents[#documents])
  end
  server:add(table.concat(lines, "\n"))
  return documents
end

--- The brands are counted without the ticked one, which takes a second search in the same request.
function category_page.request(visit)
  local within = "within = " .. visit.category
  return { queries = {
    { indexUid = "products", filter = within .. " AND brand = " .. visit.brand, sort = { "price:asc", "pk:asc" },
      hitsPerPage = PAGE_SIZE, attributesToRetrieve = { "pk", "code", "name", "brand", "price", "usual" },
      facets = { "parameter", "flags", visit.has_children and "within" or nil } },
    { indexUid = "products", filter = within, limit = 0, facets = { "brand" } },
  } }
end

--- Where the storefront's page differs from Meilisearch's reply, if it does. `keys` has the entities' keys by code.
function category_page.difference(page, reply, keys)
  local found, counts = reply.results[1], reply.results[1].facetDistribution
  counts.brand = reply.results[2].facetDistribution.brand
  local ours, theirs = { total = page.total }, { total = found.totalHits }
  for index, card in ipairs(page.products) do
    ours[index] = { card.pk, card.name, tonumber(card.price.amount), tonumber(card.price.usual or 0) }
  end
  for index, hit in ipairs(found.hits) do
    theirs[index] = { hit.pk, hit.name, hit.price, hit.usual or 0 }
  end
  for _, group in ipairs(page.facets) do
    for _, box in ipairs(group.boxes) do
      ours[box.value], theirs[box.value] = box.count, counts[group.name][tostring(keys[box.value])]
    end
  end
  for _, item in ipairs(page.menu) do
    local code = item.url:match("^/c/([^?]+)")
    ours[code], theirs[code] = item.count, counts.within[tostring(keys[code])]
  end
  for _, flag in ipairs { "stock", "sale" } do
    ours[flag], theirs[flag] = page.filter[flag] and page.filter[flag].count, (counts.flags or {})[flag]
  end
  return difference(ours, theirs)
end

return category_page
