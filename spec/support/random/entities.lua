-- Random entities that fit a schema, and ways to make one outgrow or break it.
local Shop = require "spec.support.random.shop"
local number = require "spec.support.oracle.number"
local tables = require "spec.support.oracle.tables"
local values = require "spec.support.random.values"

local entities = {}

local DIGIT_LETTERS = {
  ["0"] = "a", ["1"] = "A", ["2"] = "ä", ["3"] = "b", ["4"] = "B",
  ["5"] = "o", ["6"] = "ö", ["7"] = "Ö", ["8"] = "z", ["9"] = "Z",
}

local function unused_item(shop, definition)
  local serial = shop:next_serial()
  if definition.type == "integer" then return serial end
  if definition.localized then return (tostring(serial):gsub("%d", DIGIT_LETTERS)) end
  return (shop.dice:chance(0.03) and ("code "):rep(120) or "a") .. serial
end

function entities.attribute(shop, name, definition)
  if definition.publishes then return shop.dice:chance(0.8) end
  if definition.unique and (definition.type == "string" or definition.type == "integer") then
    if not definition.array then return unused_item(shop, definition) end
    return shop.dice:list(0, 2, function() return unused_item(shop, definition) end)
  end
  return values.written(shop.dice, name == "huge" and tables.with(definition, { extreme = true }) or definition)
end

local sorted_names = tables.memoize(tables.keys)

--- Values for most of the fields on one side of `localized`.
local function fields(shop, definitions, localized, make)
  local made = {}
  for _, name in ipairs(sorted_names(definitions)) do
    if definitions[name].localized == localized and shop.dice:chance(0.75) then
      made[name] = make(shop, name, definitions[name])
    end
  end
  return made
end

local function document(shop)
  return values.document(shop.dice)
end

local function part(shop, schema, localized)
  return {
    attributes = fields(shop, schema.attributes, localized, entities.attribute),
    associated_data = fields(shop, schema.associated_data, localized, document),
  }
end

local function locales(shop, schema)
  local parts = {}
  for _, locale in ipairs(schema.locales or values.LOCALES) do
    local chance = shop.size.plain and schema.schema == "product" and 0 or locale == "en-US" and 0.3 or 0.85
    if shop.dice:chance(chance) then parts[locale] = part(shop, schema, true) end
  end
  return parts
end

local function settled_group(pk)
  return pk % 4 > 0 and pk % 4 or nil
end

function entities.rare_parameter(shop)
  local pk = Shop.SETTLED_PARAMETERS + shop.dice:between(1, 3)
  return { name = "parameter", pk = pk, group = settled_group(shop.dice:between(1, 4)) }
end

--- `most` is how many there may be of a name that has groups.
local function references_to(shop, definitions, most)
  local references = {}
  for _, name in ipairs(tables.keys(definitions)) do
    local definition, taken = definitions[name], {}
    for _, pk in ipairs(shop:some_keys(0, definition.group and most or 2, definition.target)) do
      if not taken[pk] and not (definition.group and pk > Shop.SETTLED_PARAMETERS) then
        taken[pk] = true
        references[#references + 1] = {
          name = name,
          pk = pk,
          group = definition.group and settled_group(pk),
          attributes = fields(shop, definition.attributes, nil, entities.attribute),
        }
      end
    end
  end
  return shop.dice:shuffled(references)
end

-- The validities of the prices that share a list, a currency and an inner record. They touch but never overlap.
local SCHEDULES = {
  { false }, { false }, { false }, { false },
  { { from = "2024-02-29T23:30:00+00:00" } },
  { { to = "2024-03-01T00:30:00+01:00" } },
  { { to = "2199-12-31T12:00:00.125+00:00" }, { from = "2199-12-31T23:30:00+00:00" } },
  { { from = "2199-12-31T00:30:00.001+01:00" } },
  { { to = "2020-01-01T12:00:00+00:00" }, { from = "2020-01-01T12:00:00.001+00:00" } },
  { { from = "2020-01-01T00:00:00+00:00", to = "2024-02-29T23:59:59+00:00" }, { from = "2024-03-01T00:00:00+00:00" } },
}

function entities.amount(dice, places)
  if dice:chance(0.6) then return number.fixed(dice:between(0, 8) * 5) end
  return number.from_units(dice:between(1, 600), math.min(places, 1))
end

local function price(dice, places, slot)
  local given = dice:pick { "with_tax", "without_tax", "both" }
  return tables.with(slot, {
    with_tax = given ~= "without_tax" and entities.amount(dice, places) or nil,
    without_tax = given ~= "with_tax" and entities.amount(dice, places) or nil,
    tax_rate = dice:maybe(0.7, dice:pick { 21, "10", "5.5" }),
    sellable = dice:maybe(0.2, dice:chance(0.3)),
  })
end

local function inner_records(variants)
  local ids = {}
  for position, variant in ipairs(variants or {}) do ids[position] = variant.id or position end
  return ids[1] and ids or { 1, 2, 3 }
end

--- Some are shared by the `variants`, some are their own, and a variant may be left with none.
function entities.prices(shop, schema, variants)
  local dice, prices, taken, ids = shop.dice, {}, {}, inner_records(variants)
  for _ = 1, dice:between(0, (shop.size.plain and 1 or 7) + #(variants or {})) do
    local list, inner_record = dice:pick(values.PRICE_LISTS), dice:maybe(0.8, dice:pick(ids))
    local currency = dice:chance(0.8) and "EUR" or "USD"
    local slot = list .. currency .. tostring(inner_record)
    for _, validity in ipairs(taken[slot] and {} or dice:pick(SCHEDULES)) do
      prices[#prices + 1] = price(dice, schema.price_places, {
        list = list, currency = currency, inner_record = inner_record, validity = validity or nil,
      })
    end
    taken[slot] = true
  end
  if dice:chance(0.5) then
    for index, numbered in ipairs(dice:shuffled(prices)) do numbered.id = index * 3 end
  end
  return tables.list(prices)
end

function entities.price_handling(dice)
  return dice:maybe(0.9, dice:pick { "NONE", "FIRST_OCCURRENCE", "FIRST_OCCURRENCE", "SUM" })
end

--- Parents have lower keys, so only a move makes a cycle. The choices give both long chains and wide levels.
local function parent(dice, pk)
  if pk == 1 or dice:chance(0.12) then return nil end
  return dice:pick { pk - 1, dice:between(1, math.min(pk - 1, 3)), dice:between(1, math.min(pk - 1, 1000)) }
end

local varying = tables.memoize(function(definitions)
  local kept = {}
  for name, definition in pairs(definitions) do kept[name] = definition.varies and definition end
  return kept
end)

--- A variant that has some values of its own, and inherits the rest.
function entities.variant(shop, schema, id)
  local dice, attributes = shop.dice, {}
  for _, name in ipairs(sorted_names(varying(schema.attributes))) do
    if dice:chance(0.5) then attributes[name] = entities.attribute(shop, name, schema.attributes[name]) end
  end
  return {
    id = id,
    attributes = dice:maybe(0.9, attributes),
    references = dice:maybe(0.8, references_to(shop, varying(schema.references), 3)),
    associated_data = dice:chance(0.2) and fields(shop, schema.associated_data, nil, document) or nil,
  }
end

--- A crowd is around the 64 and the 128 variants that fill one and two words of a bit mask.
local function variant_count(shop)
  local dice = shop.dice
  if dice:chance(math.min(0.025, 15 / shop.size.products)) then return dice:pick { 63, 64, 65, 70, 128, 129, 140 } end
  return dice:between(0, 5)
end

function entities.variants(shop, schema)
  local dice = shop.dice
  if not dice:chance(shop.size.variants or 0.5) then return nil end
  local count = variant_count(shop)
  local ids = dice:chance(0.4) and dice:shuffled(dice:list(count, count, function(index)
    return index == 4 and Shop.LAST_KEY or index * 2 - 1
  end)) or {}
  return dice:list(count, count, function(index) return entities.variant(shop, schema, ids[index]) end)
end

function entities.new(shop, schema, pk)
  local dice, variants = shop.dice, entities.variants(shop, schema)
  return tables.with(part(shop, schema), {
    type = schema.schema,
    pk = pk,
    parent = schema.hierarchy and parent(dice, pk),
    order = schema.hierarchy and dice:maybe(0.6, dice:between(-1, 2)),
    localized = locales(shop, schema),
    references = references_to(shop, schema.references, 6),
    price_handling = schema.prices and entities.price_handling(dice) or nil,
    prices = schema.prices and entities.prices(shop, schema, variants) or nil,
    variants = variants,
  })
end

local function add_price(written, more)
  local added = { list = "added", currency = "EUR", with_tax = "1", id = 1000 + #(written.prices or {}) }
  written.prices = tables.append(written.prices or tables.list(), { tables.with(added, more) })
end

--- Each adds what the schema may not know yet.
entities.GROWTHS = {
  function(_, written) written.attributes.grown_text = "ab" end,
  function(_, written) written.attributes.grown_number = 3 end,
  function(_, written) written.attributes.grown_flag = false end,
  function(_, written) written.attributes.grown_list = { "a", "b" } end,
  function(_, written) written.associated_data.grown_data = { 1, { 2 } } end,
  function(_, written) written.localized["sv-SE"] = { attributes = { grown_label = "öa" } } end,
  function(_, written) table.insert(written.references, { name = "grown_reference", pk = 9 }) end,
  function(_, written) add_price(written) end,
  function(_, written) written.parent = written.type == "brand" and 1 or written.parent end,
  function(shop, written)
    if written.type ~= "product" or shop.size.plain then return end
    table.insert(written.references, entities.rare_parameter(shop))
  end,
}

--- Each makes an entity one that must be refused, given the collection that it is written to.
entities.FLAWS = {
  function(shop, written, collection)
    written.attributes[shop.dice:pick(tables.keys(collection.schema.attributes)) or "note"] = { { "nested" } }
  end,
  function(_, written) written.pk = 0 end,
  function(_, written) written.partial = true end,
  function(_, written) written.price_handling = "AVERAGE" end,
  function(_, written) add_price(written, { with_tax = "0.00001" }) end,
  function(_, written)
    add_price(written, { validity = { from = "2024-03-01T00:00:00+00:00", to = "2024-03-01T00:30:00+01:00" } })
  end,
  function(_, written)
    add_price(written, { validity = { to = "2024-03-01T00:00:00+00:00" } })
    add_price(written, { validity = { from = "2024-03-01T01:00:00+01:00" } })
  end,
  function(_, written)
    add_price(written, { id = 5000 })
    add_price(written, { id = 5000, list = "other" })
  end,
  function(_, written)
    tables.append(written.references, { { name = "brand", pk = 9 }, { name = "brand", pk = 9 } })
  end,
}

return entities
