-- A file lays its rows out by the tree, in chunks that split as they fill. None of that may show in an answer.
local Dice = require "spec.support.random.dice"
local Transaction = require "spec.support.oracle.transaction"
local difference = require "spec.support.random.difference"
local fixture = require "spec.catalog.fixture"
local phrasing = require "spec.support.random.phrasing"
local query = require "spec.support.oracle.query"
local syntax = require "spec.support.oracle.syntax"
local tables = require "spec.support.oracle.tables"

local ok, node = fixture.ok, syntax.node

local ROOTS, CATEGORIES, PRODUCTS, COLOURS = 6, 300, 3000, 4

local SCHEMAS = {
  { schema = "category", hierarchy = true },
  {
    schema = "product",
    attributes = {
      sku = { type = "string", unique = true, varies = true },
      stock = { type = "integer", filterable = true, sortable = true, varies = true },
    },
    references = { category = {}, colour = { faceted = true, varies = true } },
  },
}

local function category(dice, pk)
  return { type = "category", pk = pk, parent = pk > ROOTS and dice:between(1, math.ceil(pk / ROOTS) + 4) or nil }
end

--- Most are in the category `home`, some in a second one too, and some in none.
local function product(dice, pk, home)
  local count = dice:chance(0.002) and 70 or dice:between(0, 3)
  local prices = { { list = "basic", currency = "EUR", with_tax = dice:between(1, 500) } }
  local variants = dice:list(count, count, function(id)
    local own = tables.with(prices[1], { with_tax = dice:between(1, 500), inner_record = id })
    prices[#prices + 1] = dice:maybe(0.5, own)
    return {
      attributes = { sku = pk .. "-" .. id, stock = dice:maybe(0.7, dice:between(0, 9)) },
      references = { { name = "colour", pk = dice:between(1, COLOURS) } },
    }
  end)
  local homes = dice:chance(0.03) and {} or { home, dice:maybe(0.1, home % CATEGORIES + 1) }
  return {
    type = "product", pk = pk, attributes = { stock = 3 }, variants = variants,
    references = tables.map(homes, function(key) return { name = "category", pk = key } end),
    price_handling = "FIRST_OCCURRENCE", prices = prices,
  }
end

local function page_of(dice, constraint)
  local function word(text) return { bare = text } end
  return node("query", {
    node("entities", { "product" }),
    node("filterBy", {
      constraint, node("priceInCurrency", { "EUR" }), node("priceInPriceLists", { "basic" }),
      node("userFilter", { node("facet", { "colour", dice:between(1, COLOURS) }), node("lessThan", { "stock", 7 }) }),
    }),
    node("orderBy", { dice:pick { node("priceAscending"), node("descending", { "stock" }) } }),
    node("require", {
      node("prices", { word("NONE") }), node("variants"), node("facetSummary", { word("IMPACT") }),
      node("priceHistogram", { 5 }), node("hierarchyStatistics", { "category" }),
    }),
  })
end

describe("thousands of products with variants, in a large tree #file", function()
  after_each(fixture.clean_up)

  it("answer as the oracle does while products and categories are added, moved and deleted", function()
    local dice, shop, model = Dice.new(1), fixture.open(), {}

    --- `records` are imported, or else written in a transaction, where a key stands for deleting that product.
    local function write(step, records, is_import)
      local modelled = Transaction.begin(model)
      local function apply(transaction, copy)
        for _, record in ipairs(records) do
          if type(record) == "number" then
            transaction:delete("product", record)
          else
            transaction[record.schema and "define" or "upsert"](transaction, copy(record))
          end
        end
      end
      apply(modelled, tables.copy)
      model = modelled:commit()
      if is_import then
        ok(shop:import(difference.for_library(records)))
      else
        ok(shop:transaction(function(tx) apply(tx, difference.for_library) end))
      end
      ok(shop:check())
      for _, constraint in ipairs {
        node("and"),
        node("withinHierarchy", { "category", dice:between(1, ROOTS) }),
        node("withinHierarchy", { "category", 40 }),
        node("inSet", tables.append({ "sku" }, dice:list(50, 50, function() return dice:between(1, 5000) .. "-1" end))),
      } do
        local tree = page_of(dice, constraint)
        local text = phrasing.text(tree)
        assert.is_nil(difference.first(query.response(model, tree), ok(shop:query(text)), step), text)
      end
    end

    local function several(count, make) return dice:list(count, count, make) end
    local function anywhere(pk) return product(dice, pk, dice:between(1, CATEGORIES)) end

    local first = tables.append(tables.copy(SCHEMAS), several(CATEGORIES, function(pk) return category(dice, pk) end))
    write("imported", tables.append(first, dice:shuffled(several(PRODUCTS, anywhere))), true)
    write("one category overfilled", several(1300, function(index) return product(dice, PRODUCTS + index, 40) end))
    write("products moved", several(400, function(index) return anywhere(index * 10) end))
    write("subtrees moved", several(40, function(index) return category(dice, ROOTS + index) end))
    -- In 250 runs: past 256, the engine's record of deleted keys is no longer exact, and the oracle's versions differ.
    local starts = several(250, function() return dice:between(1, PRODUCTS + 1294) end)
    write("thinned out", several(1500, function(index) return starts[index % 250 + 1] + index % 7 end))
    write("filled again", several(900, function(index) return anywhere(index * 5 + 1) end), true)
  end)
end)
