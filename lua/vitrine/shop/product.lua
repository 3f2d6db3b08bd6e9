-- The parts of a product's own page: the picker, the gallery and the table of details.
local cards = require "vitrine.shop.cards"
local colours = require "vitrine.shop.colours"
local resty = require "vitrine.resty"
local vitrine = require "vitrine"

local product = {}

--- What is the merchant's business, or stands elsewhere on the page.
local UNLISTED = {
  tag = true, code = true, name = true, sku = true, quantity = true, visibility = true, popularity = true,
  priority = true,
}

--- References by what their group is called: a list of `{ label, values, position, tint }`, and the same by label.
local function by_group(here, references)
  local rows, by_label = vitrine.array {}, {}
  for _, reference in ipairs(references or {}) do
    local entity = reference.entity
    if entity and reference.name ~= here.shop.tree and not UNLISTED[reference.name] then
      local label = here:label(reference.group_entity, reference.name)
      if not by_label[label] then
        by_label[label] = { label = label, values = {}, position = tonumber(entity.attributes.position or ""),
          tint = colours.tint(reference.group_entity, entity) }
        rows[#rows + 1] = by_label[label]
      end
      table.insert(by_label[label].values, here:label(entity))
    end
  end
  return rows, by_label
end

--- What the page says of one variant, or of a product that has none.
local function offer(here, record, variant)
  local entity = variant or record
  local selling, sku = entity.selling_price, entity.attributes.sku
  return {
    id = variant and variant.id,
    url = here:link_to(record, variant and variant.id),
    sku = type(sku) == "string" and sku or nil,
    price = cards.price(selling),
    discount = cards.discount(selling),
    has_tax = selling and selling.with_tax ~= selling.without_tax,
    sold_out = cards.is_sold_out(record, variant),
    tint = cards.tint(variant) or cards.tint(record),
    photo = variant and cards.photo(variant.associated_data.image),
    options = {},
  }
end

--- The variants that can be bought, each with its `options`; the options' names; and the groups behind their values.
--- Variants that no option tells apart get one more, "variant", from their title or SKU.
local function offers_of(here, record)
  local offers, names, groups, seen, has_twins = vitrine.array {}, {}, {}, {}, false
  for _, variant in ipairs(record.variants) do
    if variant.matches then
      local one, combination = offer(here, record, variant), {}
      for _, group in ipairs((by_group(here, variant.references))) do
        local value = table.concat(group.values, ", ")
        if not groups[group.label] then
          groups[group.label] = {}
          table.insert(names, group.tint and 1 or #names + 1, group.label) -- the colour comes first
        end
        one.options[group.label], groups[group.label][value] = value, group
        combination[#combination + 1] = group.label .. "=" .. value
      end
      table.sort(combination)
      local key, title = table.concat(combination, "\n"), variant.associated_data.title or one.sku
      has_twins, seen[key] = has_twins or seen[key], true
      one.options.variant = type(title) == "string" and not seen[title] and title or ("#%d"):format(variant.id)
      seen[one.options.variant], offers[#offers + 1] = true, one
    end
  end
  names[#names + 1] = has_twins and "variant" or nil
  return offers, names, groups
end

local function has_one_price(offers)
  for _, one in ipairs(offers) do
    if one.price and (one.price.amount ~= offers[1].price.amount or one.discount ~= offers[1].discount) then
      return false
    end
  end
  return true
end

local function picker_row(row, groups, shows_prices)
  local choices, current = {}, nil
  for index, choice in ipairs(row.choices) do
    local group, sold_out = groups and groups[choice.value] or {}, true
    for _, variant in ipairs(choice.variants) do
      sold_out = sold_out and variant.sold_out
    end
    choices[index] = { label = choice.value or "–", url = choice.variant.url, current = choice.current,
      sold_out = sold_out, price = shows_prices and choice.variant.price or nil, tint = group.tint,
      position = group.position, place = index }
    current = choice.current and choices[index].label or current
  end
  table.sort(choices, function(a, b)
    local first, second = a.position or math.huge, b.position or math.huge
    return first < second or first == second and a.place < b.place
  end)
  return { label = row.option, current = current, choices = choices }
end

--- The variant that the URL names, or else the one on the product's card; the picker's rows; and all that are sold.
---@param here vitrine.shop.Visit
function product.choose(here, record)
  local offers, names, groups = offers_of(here, record)
  local shown, current, rows = cards.shown_variant(record), nil, vitrine.array {}
  for _, one in ipairs(offers) do
    if tostring(one.id) == here.chosen.variant or not current and shown and one.id == shown.id then
      current = one
    end
  end
  current = current or offers[1] or offer(here, record)
  for index, row in ipairs(resty.picker(offers, names, current)) do
    rows[index] = picker_row(row, groups[row.option], not has_one_price(offers))
  end
  return current, rows, offers[1] and offers or { current }
end

--- Every photo once, in the product's order. The one that the URL names is `current`, or else the variant's.
---@param here vitrine.shop.Visit
function product.gallery(here, record, current, offers)
  local photos, places, data = vitrine.array {}, {}, record.associated_data
  local function add(url)
    if url and not places[url] then
      places[url] = #photos + 1
      photos[#photos + 1] = { photo = url, url = here:link_with { photo = #photos + 1 }, current = false }
    end
  end
  for _, image in ipairs(type(data.images) == "table" and data.images or { data.image }) do
    add(cards.photo(image))
  end
  for _, one in ipairs(offers) do
    add(one.photo)
  end
  local shown = photos[tonumber(here.chosen.photo or "") or 0] or photos[places[current.photo or false] or 1]
  if shown then
    shown.current = true
  end
  return photos, shown and shown.photo
end

--- Rows of what a product refers to, but for what the picker has, and then of its plain attributes.
---@param here vitrine.shop.Visit
function product.details(here, record, picker)
  local rows, picked, names = vitrine.array {}, {}, {}
  for _, row in ipairs(picker) do
    picked[row.label] = true
  end
  for _, group in ipairs((by_group(here, record.references))) do
    rows[#rows + 1] = not picked[group.label] and { label = group.label, values = group.values } or nil
  end
  for name, value in pairs(record.attributes) do
    names[#names + 1] = not UNLISTED[name] and (type(value) == "string" or type(value) == "number") and name or nil
  end
  table.sort(names)
  for _, name in ipairs(names) do
    rows[#rows + 1] = { label = name, values = { record.attributes[name] } }
  end
  return rows
end

return product
