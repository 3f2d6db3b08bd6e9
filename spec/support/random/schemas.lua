-- The schemas that a trial starts with, and random changes to them.
local tables = require "spec.support.oracle.tables"
local oracle_schema = require "spec.support.oracle.schema"
local values = require "spec.support.random.values"

local schemas = {}

local VALUE_TYPES = {
  "string", "integer", "decimal", "boolean", "datetime", "local_datetime", "date", "time", "locale", "currency",
  "integer_range", "decimal_range", "datetime_range",
}

local function indexed(type_name, more)
  return tables.with({ type = type_name, filterable = true, sortable = true }, more)
end

local function any_attribute(dice, type_name, more)
  local places = type_name:find("^decimal") and dice:between(0, 4) or nil
  return indexed(type_name, tables.with({ places = places }, more))
end

local function plain_product(dice)
  return {
    schema = "product",
    attributes = {
      code = { type = "string", unique = true, sortable = true },
      integer = indexed("integer", { varies = dice:chance(0.5) }),
      boolean = indexed("boolean", { varies = true }),
      in_stock = indexed("boolean", { varies = true }),
      published = { type = "boolean", varies = dice:chance(0.5) },
    },
    references = { brand = { faceted = true, varies = true }, category = {} },
  }
end

local function rich_product(dice)
  local attributes = {
    code = { type = "string", unique = true, sortable = true },
    serials = { type = "integer", unique = true, array = true, varies = dice:chance(0.5) },
    sku = { type = "string", unique = true, sortable = true, varies = true },
    slug = { type = "string", unique = true, localized = true },
    name = indexed("string", { localized = true, natural = dice:chance(0.5) }),
    size = indexed("string", { natural = true, varies = true, array = dice:chance(0.2) }),
    on_offer = indexed("datetime_range", { varies = true }),
    keywords = indexed("string", { localized = true, array = true }),
    local_size = indexed("integer", { localized = true }),
    huge = indexed("integer", { varies = dice:chance(0.5) }),
    rank = { type = "integer", sortable = true, varies = true },
    weight = { type = "decimal", filterable = true, varies = true },
    in_stock = { type = "boolean", filterable = dice:chance(0.8), varies = true },
    note = { type = "string" },
    margin = indexed("integer", { private = true, varies = dice:chance(0.5) }),
    published = { type = "boolean", varies = true },
  }
  for _, name in ipairs(VALUE_TYPES) do attributes[name] = any_attribute(dice, name, { varies = dice:chance(0.6) }) end
  for _, name in ipairs(dice:several(4, 4, VALUE_TYPES)) do
    attributes[name .. "_array"] = any_attribute(dice, name, { array = true, varies = dice:chance(0.6) })
  end
  return {
    schema = "product",
    price_places = dice:pick { 0, 2, 2, 3 },
    default_locale = dice:maybe(0.3, "de"),
    private_lists = dice:several(0, 1, values.PRICE_LISTS),
    attributes = attributes,
    associated_data = { gallery = { private = dice:chance(0.3) }, description = { localized = true } },
    references = {
      brand = { faceted = true, varies = dice:chance(0.4), private = dice:chance(0.2) },
      parameter = { faceted = true, group = "parameter_group", varies = true },
      depot = { target = "stock", varies = true },
      category = { faceted = dice:chance(0.5), attributes = { priority = indexed("integer") } },
      shelf = { target = "category" },
      stock = {
        attributes = {
          market = indexed("string"),
          aisle = indexed("string", { natural = true }),
          detail = any_attribute(dice, dice:pick(VALUE_TYPES)),
          details = any_attribute(dice, dice:pick(VALUE_TYPES), { array = true }),
        },
      },
    },
  }
end

function schemas.initial(dice, plain)
  return {
    {
      schema = "brand",
      prices = false,
      locales = { "de" },
      attributes = {
        title = indexed("string", { varies = true, natural = dice:chance(0.5) }),
        live = { type = "boolean", publishes = true, varies = true },
      },
    },
    {
      schema = "category",
      hierarchy = true,
      default_locale = dice:maybe(0.3, "de"),
      attributes = {
        name = indexed("string", { localized = true }),
        level = indexed("integer", { varies = true }),
        published = indexed("boolean", { varies = dice:chance(0.5) }),
      },
      associated_data = { banner = {} },
      references = { brand = { faceted = true } },
    },
    plain and plain_product(dice) or rich_product(dice),
  }
end

local function toggle(definition, flag)
  if definition then definition[flag] = not definition[flag] end
end

local function some_attribute(dice, owner)
  return owner and dice:pick(tables.values(owner.attributes))
end

--- Each alters a complete schema. The stored entities contradict some of the outcomes.
local CHANGES = {
  function(dice, schema) toggle(some_attribute(dice, schema), "filterable") end,
  function(dice, schema) toggle(some_attribute(dice, schema), "sortable") end,
  function(dice, schema) toggle(some_attribute(dice, schema), dice:pick { "unique", "array", "localized" }) end,
  function(dice, schema) toggle(some_attribute(dice, schema), "varies") end,
  function(dice, schema) toggle(some_attribute(dice, schema), "private") end,
  function(dice, schema) toggle(schema.attributes[dice:pick { "published", "live", "boolean" }], "publishes") end,
  function(dice, schema) schema.default_locale = dice:chance(0.5) and dice:pick(values.LOCALES) end,
  function(dice, schema) schema.private_lists = dice:several(0, 2, values.PRICE_LISTS) end,
  function(_, schema) toggle(schema.attributes.name, "natural") end,
  function(dice, schema) toggle(dice:pick(tables.values(schema.references)), dice:pick { "faceted", "varies" }) end,
  function(dice, schema)
    toggle(some_attribute(dice, dice:pick(tables.values(schema.references))), dice:pick { "filterable", "sortable" })
  end,
  function(_, schema)
    for _, definition in pairs(schema.attributes) do definition.filterable, definition.sortable = true, true end
  end,
  function(dice, schema)
    local name = "added_" .. dice:between(1, 3)
    schema.attributes[name] = schema.attributes[name]
      or any_attribute(dice, dice:pick(VALUE_TYPES), { array = dice:chance(0.3), localized = dice:chance(0.3) })
  end,
  function(dice, schema) schema.attributes[dice:pick(tables.keys(schema.attributes)) or ""] = nil end,
  function(dice, schema)
    local decimals = tables.filter(tables.values(schema.attributes), function(found) return found.places end)
    if decimals[1] then dice:pick(decimals).places = dice:between(0, 4) end
  end,
  function(dice, schema) schema.price_places = dice:between(0, 4) end,
  function(dice, schema) schema.evolve = dice:several(0, 9, oracle_schema.EVOLUTIONS) end,
}

function schemas.changed(dice, schema)
  local changed = tables.copy(schema)
  dice:pick(CHANGES)(dice, changed)
  return changed
end

return schemas
