-- The parts of a product's own page: the picker, the gallery and the table of details.
local cards = require "vitrine.shop.cards"
local colours = require "vitrine.shop.colours"
local resty = require "vitrine.resty"
local vitrine = require "vitrine"
local with = require("vitrine.shop.visit").with

local product = {}

--- What is the merchant's business, or stands elsewhere on the page.
local UNLISTED = {
  tag = true, code = true, name = true, sku = true, quantity = true, visibility = true, popularity = true,
  priority = true,
}

--- So many offers at most stand for one variant that comes in any size, colour and so on.
local MOST_OFFERS = 200

local NONE = {}

--- The first entity that a record refers to by that name.
---@return table?
function product.referenced(record, name)
  for _, reference in ipairs(record.references or NONE) do
    if reference.name == name and reference.entity then
      return reference.entity
    end
  end
end

local function code_of(entity)
  return entity and entity.attributes.code
end

--- References by what their group is called: a list of `{ label, code, options }`, and the same by label.
---@param here vitrine.shop.Visit
local function by_group(here, references)
  local groups, by_label = {}, {}
  for _, reference in ipairs(references or NONE) do
    local entity, code = reference.entity, code_of(reference.group_entity)
    if entity and reference.name ~= here.shop.tree and not UNLISTED[reference.name] then
      local label = here:label(reference.group_entity, reference.name)
      if not by_label[label] then
        by_label[label] = { label = label, code = code, options = {}, values = {} }
        groups[#groups + 1] = by_label[label]
      end
      table.insert(by_label[label].values, here:label(entity))
      table.insert(by_label[label].options, { pk = entity.pk, label = here:label(entity),
        position = tonumber(entity.attributes.position or ""), tint = colours.tint(code, code_of(entity)) })
    end
  end
  return groups, by_label
end

local function tint_of(entity)
  for _, reference in ipairs(entity.references or NONE) do
    local tint = colours.tint(code_of(reference.group_entity), code_of(reference.entity))
    if tint then
      return tint
    end
  end
end

local function price_of(selling)
  return cards.price(vitrine.lazy.get(selling, "with_tax", "highest.with_tax", "reference.with_tax"))
end

--- What holds for all of its variants.
---@param here vitrine.shop.Visit
---@param url string
function product.summary(here, record, url)
  local brand, category = product.referenced(record, "brand"), product.referenced(record, here.shop.tree)
  return { pk = record.pk, name = here:label(record), url = url, brand = brand and here:label(brand),
    category = code_of(category), price = price_of(record.selling_price) }
end

--- What the page says of one variant, or of a product that has none.
---@param here vitrine.shop.Visit
local function offer(here, record, variant, url)
  local entity = variant or record
  local selling, sku, in_stock = entity.selling_price, entity.attributes.sku, entity.attributes.in_stock
  local key, title = variant and ("%d"):format(variant.id), variant and variant.associated_data.title
  return {
    id = variant and variant.id,
    key = key,
    is_best = variant and variant.best,
    url = key and with(url, "variant=" .. key) or url,
    title = type(title) == "string" and title or nil,
    sku = type(sku) == "string" and sku or nil,
    price = price_of(selling),
    discount = cards.discount(selling and selling.discount),
    has_tax = selling and selling.with_tax ~= selling.without_tax,
    sold_out = in_stock == false or in_stock == nil and record.attributes.in_stock == false,
    tint = tint_of(entity) or tint_of(record),
    photo = variant and cards.photo(here, variant.associated_data.image),
    options = {},
  }
end

local function copy(map)
  local copied = {}
  for key, value in pairs(map) do
    copied[key] = value
  end
  return copied
end

--- One for each of the offers with each of a group's options.
local function multiplied(offers, group)
  local all = {}
  for _, one in ipairs(offers) do
    for _, option in ipairs(group.options) do
      local more, suffix = copy(one), ("-%d"):format(option.pk)
      more.key, more.url, more.options = one.key .. suffix, one.url .. suffix, copy(one.options)
      more.options[group.label] = option.label
      all[#all + 1] = more
    end
  end
  return all
end

--- The groups in which a variant that inherits several options comes in any one of them, as WooCommerce has it: sizes,
--- and whatever another variant has its own of. Other groups, such as cotton and silk, tell what it is made of.
local function any_of(own_groups, variants_groups)
  local inherited = {}
  for _, groups in ipairs(variants_groups) do
    for _, group in ipairs(groups) do
      local own = own_groups[group.label]
      local values = own and own.values[2] and table.concat(own.values, ", ")
      inherited[group.label] = (group.code == "size" or table.concat(group.values, ", ") ~= values) and values
        or inherited[group.label]
    end
  end
  return inherited
end

--- What can be bought, each with its `options`; the options' names; and by name and label, what else an option has.
--- Variants that no option tells apart get one more, "variant", from their title or SKU.
---@param here vitrine.shop.Visit
local function offers_of(here, record, url)
  local offers, names, known, seen, has_twins, variants, groups = vitrine.array {}, {}, {}, {}, false, {}, {}
  for _, variant in ipairs(record.variants) do
    if variant.matches then
      variants[#variants + 1], groups[#groups + 1] = variant, (by_group(here, variant.references))
    end
  end
  local inherited = any_of(select(2, by_group(here, record.references)), groups)
  for index, variant in ipairs(variants) do
    local own, combination = { offer(here, record, variant, url) }, {}
    for _, group in ipairs(groups[index]) do
      local name, value = group.label, table.concat(group.values, ", ")
      if not known[name] then
        known[name] = { [true] = group.code }
        table.insert(names, colours.is_group(group.code) and 1 or #names + 1, name) -- the colour comes first
      end
      for _, option in ipairs(group.options) do
        known[name][option.label] = option
      end
      for _, one in ipairs(own) do
        one.options[name] = value
      end
      own = value == inherited[name] and #own * #group.options <= MOST_OFFERS and multiplied(own, group) or own
      combination[#combination + 1] = name .. "=" .. value
    end
    table.sort(combination)
    local key, title = table.concat(combination, "\n"), own[1].title or own[1].sku
    title = title and not seen[title] and title or ("#%d"):format(variant.id)
    has_twins, seen[key], seen[title] = has_twins or seen[key], true, true
    for _, one in ipairs(own) do
      one.options.variant, offers[#offers + 1] = title, one
    end
  end
  names[#names + 1] = has_twins and "variant" or nil
  return offers, names, known
end

local function has_one_price(offers)
  for _, one in ipairs(offers) do
    if one.price and (one.price.amount ~= offers[1].price.amount or one.discount ~= offers[1].discount) then
      return false
    end
  end
  return true
end

local function picker_row(row, options, shows_prices)
  local choices, current = {}, nil
  for index, choice in ipairs(row.choices) do
    local option, sold_out = options[choice.value] or NONE, true
    for _, variant in ipairs(choice.variants) do
      sold_out = sold_out and variant.sold_out
    end
    choices[index] = { label = choice.value or "–", url = choice.variant.url, current = choice.current,
      sold_out = sold_out, price = shows_prices and choice.variant.price or nil, tint = option.tint,
      position = option.position, place = index }
    current = choice.current and choices[index].label or current
  end
  table.sort(choices, function(a, b)
    local first, second = a.position or math.huge, b.position or math.huge
    return first < second or first == second and a.place < b.place
  end)
  return { label = row.option, code = options[true], current = current, choices = choices }
end

--- The offer that the URL names, or else the best; the picker's rows; and all that are sold.
---@param here vitrine.shop.Visit
---@param url string the product's
function product.choose(here, record, url)
  local offers, names, options = offers_of(here, record, url)
  local wanted, named, best, rows = here.chosen.variant, nil, nil, vitrine.array {}
  for _, one in ipairs(offers) do
    named = named or (one.key == wanted or ("%d"):format(one.id) == wanted) and one
    best = best or one.is_best and one
  end
  local current, shows_prices = named or best or offer(here, record, nil, url), not has_one_price(offers)
  for index, row in ipairs(resty.picker(offers, names, current)) do
    rows[index] = picker_row(row, options[row.option] or NONE, shows_prices)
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
    add(cards.photo(here, image))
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
