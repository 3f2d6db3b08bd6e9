-- Ways to make the variants of a written entity outgrow or break its schema, and writes that change only variants.
local Shop = require "spec.support.random.shop"
local entities = require "spec.support.random.entities"
local tables = require "spec.support.oracle.tables"

local variants = {}

local UNUSED_ID = 404404

local function add_variant(written, variant)
  written.variants = written.variants or tables.list()
  local only = not written.variants[1] and written.price_handling == "FIRST_OCCURRENCE"
  if only then written.price_handling = "NONE" end
  table.insert(written.variants, tables.with({ id = UNUSED_ID + #written.variants + 1 }, variant))
end

--- Each adds what the schema may not know yet, or knows as a field that does not vary.
variants.GROWTHS = {
  function(_, written) add_variant(written, { attributes = { grown_size = 42 } }) end,
  function(_, written) add_variant(written, { attributes = { grown_text = "own" } }) end,
  function(_, written) add_variant(written, { associated_data = { grown_picture = "a.jpg" } }) end,
  function(_, written) add_variant(written, { references = { { name = "grown_option", pk = 2 } } }) end,
  function(shop, written)
    if written.type ~= "product" or shop.size.plain then return end
    add_variant(written, { references = { entities.rare_parameter(shop) } })
  end,
}

--- Each makes an entity one that the first schemas refuse.
variants.FLAWS = {
  function(_, written)
    add_variant(written, { id = 77 })
    add_variant(written, { id = 77 })
  end,
  function(shop, written) add_variant(written, { id = shop.dice:pick { 0, 2147483648 } }) end,
  function(_, written)
    add_variant(written, {})
    written.price_handling = "FIRST_OCCURRENCE"
    written.prices = { { list = "basic", currency = "EUR", with_tax = "1", inner_record = UNUSED_ID } }
  end,
  function(_, written) add_variant(written, { attributes = { code = "own" } }) end,
  function(_, written) add_variant(written, { attributes = { name = "a" } }) end,
  function(_, written) add_variant(written, { associated_data = { description = "a" } }) end,
  function(_, written) add_variant(written, { references = { { name = "category", pk = 1 } } }) end,
  function(_, written) add_variant(written, { prices = { { list = "basic", currency = "EUR", with_tax = "1" } } }) end,
  function(_, written)
    add_variant(written, { references = { { name = "brand", pk = 1 }, { name = "brand", pk = 1 } } })
  end,
  function(shop, written)
    local sku = "twice" .. shop:next_serial()
    add_variant(written, { attributes = { sku = sku } })
    if shop.dice:chance(0.5) then
      written.attributes.sku = sku
    else
      add_variant(written, { attributes = { sku = sku } })
    end
  end,
  function(shop, written)
    if written.type ~= "product" or shop.size.plain then return end
    add_variant(written, { references = { { name = "parameter", pk = Shop.SETTLED_PARAMETERS, group = 3 } } })
  end,
}

--- Each changes `listed`, a copy of the variants of `stored`.
local CHANGES = {
  function(shop, schema, listed)
    local index = shop.dice:between(1, #listed)
    listed[index] = entities.variant(shop, schema, listed[index].id)
  end,
  function(shop, schema, listed)
    local variant, fresh = shop.dice:pick(listed), entities.variant(shop, schema).attributes or {}
    local name = shop.dice:pick(tables.keys(fresh)) or "boolean"
    variant.attributes = variant.attributes or {}
    variant.attributes[name] = fresh[name]
  end,
  function(shop, schema, listed)
    table.insert(listed, shop.dice:between(1, #listed + 1), entities.variant(shop, schema, shop:next_serial()))
  end,
  function(shop, _, listed) table.remove(listed, shop.dice:between(1, #listed)) end,
  function(_, _, listed) table.insert(listed, table.remove(listed, 1)) end,
  function(shop, _, listed)
    local first, second = shop.dice:pick(listed), shop.dice:pick(listed)
    first.attributes, second.attributes = second.attributes, first.attributes
  end,
}

--- The variants of a stored entity that has some, with one change.
function variants.changed(shop, schema, stored)
  local listed = tables.copy(stored.variants)
  shop.dice:pick(CHANGES)(shop, schema, listed)
  return listed
end

return variants
