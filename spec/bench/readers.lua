-- Reads every field of a page, or of whole products, by its name as a program would, and adds them up.
local lazy = require("vitrine").lazy

local each = lazy.each

local readers = {}

local NONE = {}

local function size(text)
  return text and #text or 0
end

local function bit(flag)
  return flag and 1 or 0
end

--- What a reader must come to. It knows no name, so it shows that the reader leaves nothing out.
function readers.weight(value)
  if type(value) ~= "table" then
    return type(value) == "string" and #value or type(value) == "number" and value or bit(value)
  end
  local sum = 0
  for _, part in pairs(value) do sum = sum + readers.weight(part) end
  return sum
end

function readers.check(case, sum)
  return sum == case.weight, "the response has a field that was not read"
end

function readers.page_lazily(response)
  local total, number, per_page, last, records, groups =
    lazy.get(response, "total", "page.number", "page.size", "page.last", "records", "facets")
  local sum = total + number + per_page + last
  for _, kind, pk, version, handling, partial, first_price, currency, with_tax, without_tax, list, variant, highest,
    highest_without_tax in each(records, "type", "pk", "version", "price_handling", "partial", "prices.1",
    "selling_price.currency", "selling_price.with_tax", "selling_price.without_tax", "selling_price.list",
    "selling_price.inner_record", "selling_price.highest.with_tax", "selling_price.highest.without_tax") do
    sum = sum + #kind + pk + version + #handling + bit(partial) + bit(first_price) + #currency + #with_tax
      + #without_tax + #list + (variant or 0) + size(highest) + size(highest_without_tax)
  end
  for _, reference, group, facets in each(groups, "reference", "group", "facets") do
    sum = sum + #reference + (group or 0)
    for _, pk, count, requested in each(facets, "pk", "count", "requested") do
      sum = sum + pk + count + bit(requested)
    end
  end
  return sum
end

function readers.page(response)
  local page, records, groups = response.page, response.records, response.facets
  local sum = response.total + page.number + page.size + page.last
  for i = 1, #records do
    local card = records[i]
    local price = card.selling_price
    local highest = price.highest
    sum = sum + #card.type + card.pk + card.version + #card.price_handling + bit(card.partial) + #card.prices
      + #price.currency + #price.with_tax + #price.without_tax + #price.list + (price.inner_record or 0)
      + (highest and #highest.with_tax + #highest.without_tax or 0)
  end
  for i = 1, #groups do
    local group = groups[i]
    local facets = group.facets
    sum = sum + #group.reference + (group.group or 0)
    for j = 1, #facets do
      local facet = facets[j]
      sum = sum + facet.pk + facet.count + bit(facet.requested)
    end
  end
  return sum
end

local function read_references(references)
  local sum = 0
  for i = 1, #references do
    local reference = references[i]
    sum = sum + #reference.name + reference.pk + (reference.group or 0)
  end
  return sum
end

function readers.products(records)
  local sum = 0
  for _, product in ipairs(records) do
    local attributes = product.attributes
    sum = sum + #product.type + product.pk + product.version + #attributes.code + #attributes.name + attributes.rating
      + bit(attributes.in_stock) + #product.associated_data.description + read_references(product.references)
      + size(attributes.sku) + #product.price_handling
    for _, price in ipairs(product.prices) do
      sum = sum + price.id + #price.list + #price.currency + #price.without_tax + #price.tax_rate + #price.with_tax
        + (price.inner_record or 0) + bit(price.sellable)
        + (price.validity and #price.validity.from + #price.validity.to or 0)
    end
    for _, variant in ipairs(product.variants or NONE) do
      sum = sum + variant.id + #variant.attributes.sku + bit(variant.attributes.in_stock)
        + read_references(variant.references)
    end
  end
  return sum
end

local function read_prices_lazily(prices)
  local sum = 0
  for _, id, list, currency, without_tax, tax_rate, with_tax, inner_record, sellable, from, to in
    each(prices, "id", "list", "currency", "without_tax", "tax_rate", "with_tax", "inner_record", "sellable",
      "validity.from", "validity.to") do
    sum = sum + id + #list + #currency + #without_tax + #tax_rate + #with_tax + (inner_record or 0) + bit(sellable)
      + size(from) + size(to)
  end
  return sum
end

--- A variant has a colour, and perhaps a size.
local function read_variants_lazily(variants)
  local sum = 0
  for _, id, sku, in_stock, name, pk, group, second_name, second_pk, second_group in
    each(variants, "id", "attributes.sku", "attributes.in_stock", "references.1.name", "references.1.pk",
      "references.1.group", "references.2.name", "references.2.pk", "references.2.group") do
    sum = sum + id + #sku + bit(in_stock) + #name + pk + group + size(second_name) + (second_pk or 0)
      + (second_group or 0)
  end
  return sum
end

function readers.products_lazily(response)
  local sum = 0
  for _, kind, pk, version, code, name, rating, sku, in_stock, description, references, handling, prices, variants in
    each(lazy.get(response, "records"), "type", "pk", "version", "attributes.code", "attributes.name",
      "attributes.rating", "attributes.sku", "attributes.in_stock", "associated_data.description", "references",
      "price_handling", "prices", "variants") do
    sum = sum + #kind + pk + version + #code + #name + rating + bit(in_stock) + #description + #handling + size(sku)
      + read_prices_lazily(prices) + (variants and read_variants_lazily(variants) or 0)
    for _, reference, target, group in each(references, "name", "pk", "group") do
      sum = sum + #reference + target + (group or 0)
    end
  end
  return sum
end

return readers
