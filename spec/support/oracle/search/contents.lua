-- What each variant of a shop can be found by.
local english = require "spec.support.oracle.search.english"
local tables = require "spec.support.oracle.tables"

local contents = {}

function contents.is_seen(holder, request)
  return request.with_unpublished or holder.attributes.published ~= false
end

function contents.as_code(text)
  return (text:lower():gsub("%W", ""))
end

--- Adds a text's `words`, their `stems`, and the stems of neighbours `joined`.
function contents.add_text(has, text, joins)
  local words = english.words_in(text)
  for i, word in ipairs(words) do
    has.words[word], has.stems[english.stem(word)] = true, true
    if joins and i > 1 then has.joined[english.stem(words[i - 1] .. word)] = true end
  end
  return has
end

function contents.blank()
  return { words = {}, stems = {}, joined = {}, code = "", part = "" }
end

local function price_of(product, variant)
  local function find(id)
    return tables.filter(product.prices, function(price) return price.inner_record == id end)[1]
  end
  return (find(variant.id) or find(nil)).with_tax
end

--- `lenders` has, by reference, its target and then that one's ancestors.
local function of_variant(shop, product, variant, request)
  local has, own = tables.with(contents.blank(), { product = product, variant = variant, lenders = {} }),
    variant.attributes
  has.sku, has.price = own.sku or product.attributes.sku, price_of(product, variant)
  has.code, has.part = contents.as_code(has.sku), has.sku:match "%-(.*)"
  has.names = { product.attributes.name,
    request.language and product.localized and product.localized[request.language].attributes.title or nil }
  for _, text in ipairs(tables.append(tables.slice(has.names, 1), own.tags or product.attributes.tags or {})) do
    contents.add_text(has, text, true)
  end
  contents.add_text(has, product.associated_data.description)
  for _, reference in ipairs(tables.append(tables.slice(product.references, 1), variant.references)) do
    local path, target = {}, shop[reference.name][reference.pk]
    while target do
      path[#path + 1], target = target, shop[reference.name][target.parent]
    end
    has.lenders[reference.name] = path
  end
  for _, path in pairs(has.lenders) do
    for _, target in ipairs(path) do
      contents.add_text(has, contents.is_seen(target, request) and target.attributes.name or nil, true)
    end
  end
  return has
end

--- Of every variant that the request may see. A product without variants is its own.
function contents.of_shop(shop, request)
  local all = {}
  for _, product in ipairs(tables.values(shop.product)) do
    for _, variant in ipairs(product.variants or { { attributes = {}, references = {} } }) do
      local is_there = contents.is_seen(product, request) and contents.is_seen(variant, request)
      all[#all + 1] = is_there and of_variant(shop, product, variant, request) or nil
    end
  end
  return all
end

function contents.count_products(variants, test)
  local keys = {}
  for _, has in ipairs(variants) do keys[has.product.pk] = keys[has.product.pk] or test(has) or nil end
  return #tables.keys(keys)
end

return contents
