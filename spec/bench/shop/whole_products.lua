-- Reads every field of whole products by its name, as a program would, and adds them up.
local lazy = require("vitrine").lazy

local each = lazy.each

local whole_products = {}

local NONE = {}

local function size(text)
  return text and #text or 0
end

local function bit(flag)
  return flag and 1 or 0
end

--- What both readers must come to. It knows no name, so it shows that they leave nothing out.
function whole_products.weight(value)
  if type(value) ~= "table" then
    return type(value) == "string" and #value or type(value) == "number" and value or bit(value)
  end
  local sum = 0
  for _, part in pairs(value) do sum = sum + whole_products.weight(part) end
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

function whole_products.read_tables(records)
  local sum = 0
  for _, product in ipairs(records) do
    local attributes = product.attributes
    sum = sum + #product.type + product.pk + product.version + #attributes.code + #attributes.name + attributes.rating
      + bit(attributes.in_stock) + #product.associated_data.description + read_references(product.references)
      + size(attributes.sku) + #product.price_handling
    for _, price in ipairs(product.prices) do
      sum = sum + price.id + #price.list + #price.currency + #price.without_tax + #price.tax_rate + #price.with_tax
        + (price.inner_record or 0) + bit(price.sellable)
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
  for _, id, list, currency, without_tax, tax_rate, with_tax, inner_record, sellable in
    each(prices, "id", "list", "currency", "without_tax", "tax_rate", "with_tax", "inner_record", "sellable") do
    sum = sum + id + #list + #currency + #without_tax + #tax_rate + #with_tax + (inner_record or 0) + bit(sellable)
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

function whole_products.read_lazily(response)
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

return whole_products
