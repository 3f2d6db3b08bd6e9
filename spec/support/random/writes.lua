-- Random writes. A call is data, `{ "upsert", entity }`, so that it can go to both sides and into a report.
-- The last argument of "update" is a list of edits, each `{ path = { "attributes", "code" }, value = … }`.
local Shop = require "spec.support.random.shop"
local entities = require "spec.support.random.entities"
local queries = require "spec.support.random.queries"
local query = require "spec.support.oracle.query"
local schemas = require "spec.support.random.schemas"
local refusal = require "spec.support.oracle.refusal"
local syntax = require "spec.support.oracle.syntax"
local tables = require "spec.support.oracle.tables"
local variants = require "spec.support.random.variants"

local writes = {}

local function some_collection(shop, catalog)
  return catalog[shop.dice:weighted { product = 6, category = 3, brand = 1 }]
end

local function new_entity(shop, schema)
  return entities.new(shop, schema, shop:key(schema.schema))
end

local function update(stored, path, new_value)
  return { "update", stored.type, stored.pk, { { path = path, value = new_value } } }
end

--- Each takes the shop and the catalog as the transaction has left it so far, and gives a list of calls.
local KINDS = {}

function KINDS.upsert(shop, catalog)
  return { { "upsert", new_entity(shop, some_collection(shop, catalog).schema) } }
end

function KINDS.growing_upsert(shop, catalog)
  local written = new_entity(shop, some_collection(shop, catalog).schema)
  shop.dice:pick((shop.dice:chance(0.3) and variants or entities).GROWTHS)(shop, written)
  return { { "upsert", written } }
end

function KINDS.flawed_upsert(shop, catalog)
  local collection = some_collection(shop, catalog)
  local written = new_entity(shop, collection.schema)
  shop.dice:pick((shop.dice:chance(0.5) and variants or entities).FLAWS)(shop, written, collection)
  return { { "upsert", written } }
end

function KINDS.write_back(shop, catalog)
  local stored = shop:stored(some_collection(shop, catalog))
  return { stored and { "upsert", tables.with(stored, { version = stored.version + shop.dice:pick { 0, 0, 1 } }) } }
end

function KINDS.update(shop, catalog)
  local collection = some_collection(shop, catalog)
  local fresh = new_entity(shop, collection.schema)
  local stored = shop:stored(collection) or fresh
  local name = shop.dice:pick(tables.keys(collection.schema.attributes)) or "note"
  local locale = shop.dice:pick { "de", "sv-SE" }
  local edits = shop.dice:several(1, 2, {
    { path = { "attributes", name }, value = fresh.attributes[name] },
    { path = { "localized", locale }, value = fresh.localized[locale] },
    { path = { "associated_data" }, value = fresh.associated_data },
    { path = { "references" }, value = fresh.references },
    { path = { "prices" }, value = fresh.prices and entities.prices(shop, collection.schema, stored.variants) },
    { path = { "variants" }, value = fresh.variants },
    { path = { "price_handling" }, value = fresh.price_handling },
  })
  return { { "update", fresh.type, stored.pk, edits }, { "get", fresh.type, fresh.pk } }
end

local function product_with_variants(shop, catalog)
  return shop.dice:list(4, 4, function()
    local stored = shop:stored(catalog.product)
    return stored and stored.variants and stored
  end)[1]
end

function KINDS.change_variants(shop, catalog)
  local stored = product_with_variants(shop, catalog)
  return { stored and update(stored, { "variants" }, variants.changed(shop, catalog.product.schema, stored)) }
end

--- Gives a product the sku of a variant. Unless the variant gives it up, the commit must fail.
function KINDS.take_sku(shop, catalog)
  local giver, taker = product_with_variants(shop, catalog), shop:stored(catalog.product)
  local index = giver and shop.dice:between(1, #giver.variants)
  local sku = index and (giver.variants[index].attributes or {}).sku
  if not (sku and taker) then return {} end
  local given_up = update(giver, { "variants", index, "attributes", "sku" }, nil)
  return { update(taker, { "attributes", "sku" }, sku), shop.dice:maybe(0.7, given_up) }
end

function KINDS.update_any_key(shop)
  return { update({ type = "category", pk = shop:key("category") }, { "order" }, shop.dice:between(-2, 3)) }
end

function KINDS.move(shop, catalog)
  local node = shop:stored(catalog.category)
  return { node and update(node, { "parent" }, shop.dice:maybe(0.85, shop:key("category"))) }
end

--- Gives one product the code of another. Unless that one takes the first's code in turn, the commit must fail.
function KINDS.take_code(shop, catalog)
  local first, second = shop:stored(catalog.product), shop:stored(catalog.product)
  if not (first and second) then return {} end
  local path = { "attributes", "code" }
  local in_turn = update(second, path, first.attributes.code)
  return { update(first, path, second.attributes.code), shop.dice:maybe(0.7, in_turn) }
end

--- Moves a rare facet to another group, in every product and variant that names it.
function KINDS.regroup(shop, catalog)
  local facet, group = Shop.SETTLED_PARAMETERS + shop.dice:between(1, 3), shop.dice:maybe(0.8, shop.dice:between(1, 5))
  return tables.map(tables.values(catalog.product.entities), function(stored)
    local edits = {}
    local function regroup(holder, path)
      for index, reference in ipairs(holder.references or {}) do
        if reference.name == "parameter" and reference.pk == facet then
          edits[#edits + 1] = { path = tables.append(path, { "references", index, "group" }), value = group }
        end
      end
    end
    regroup(stored, {})
    for index, variant in ipairs(stored.variants or {}) do regroup(variant, { "variants", index }) end
    return edits[1] and { "update", stored.type, stored.pk, edits }
  end)
end

function KINDS.delete(shop, catalog)
  local type_name = some_collection(shop, catalog).schema.schema
  local pk = shop:key(type_name)
  return { { "delete", type_name, pk }, { "get", type_name, pk } }
end

function KINDS.delete_and_restore(shop, catalog)
  local written = new_entity(shop, some_collection(shop, catalog).schema)
  return { { "delete", written.type, written.pk }, { "upsert", written }, { "get", written.type, written.pk } }
end

function KINDS.delete_subtree(shop)
  return { { "delete_subtree", "category", shop:key("category") } }
end

function KINDS.delete_run(shop)
  local keys = syntax.node("primaryKey", shop:run_of_keys("product", 0.1))
  return { { "delete_where", queries.of("product", { keys }) } }
end

function KINDS.delete_where(shop, _, began)
  local tree = queries.filter_only(shop, began, "product")
  local matches = refusal.catch(query.to_delete, began, tree)
  local is_tried = matches and #matches <= shop.size.products / 4 or not matches and shop.dice:chance(0.5)
  return { is_tried and { "delete_where", tree } or nil }
end

function KINDS.query(shop, _, began)
  return { { "query", queries.filter_only(shop, began, "product") } }
end

local WEIGHTS = {
  upsert = 24, growing_upsert = 6, flawed_upsert = 3, write_back = 2, update = 16, update_any_key = 2, move = 8,
  take_code = 3, regroup = 2, delete = 6, delete_and_restore = 2, delete_subtree = 1, delete_run = 1, delete_where = 4,
  query = 1, change_variants = 8, take_sku = 2,
}

--- A few calls that belong together. `began` is the catalog before the transaction, which queries see.
function writes.calls(shop, catalog, began)
  return KINDS[shop.dice:weighted(WEIGHTS)](shop, catalog, began)
end

--- Calls that change a schema, or that drop a type and define it again.
function writes.schema_calls(shop, catalog)
  local schema = some_collection(shop, catalog).schema
  if schema.schema == "brand" and shop.dice:chance(0.5) then
    return { { "drop_type", "brand" }, { "define", schemas.initial(shop.dice, true)[1] } }
  end
  return { { "define", schemas.changed(shop.dice, schema), shop.dice:chance(0.3) and { replace = true } or nil } }
end

--- A call that a catalog takes outside a transaction too.
function writes.single_call(shop, catalog)
  local kind = shop.dice:pick { "upsert", "growing_upsert", "flawed_upsert", "update", "update_any_key", "delete" }
  return KINDS[kind](shop, catalog)[1]
end

--- Entities with those keys, in any order.
function writes.batch(shop, schema, keys)
  return tables.map(shop.dice:shuffled(keys), function(pk) return entities.new(shop, schema, pk) end)
end

--- The function that makes the edits of an "update". `copy` readies a value for the side that it goes to.
function writes.editor(edits, copy)
  return function(stored)
    for _, edit in ipairs(edits) do
      local holder = stored
      for index = 1, #edit.path - 1 do holder = holder[edit.path[index]] end
      holder[edit.path[#edit.path]] = copy(edit.value)
    end
  end
end

return writes
