-- Random searches between random writes. The oracle tells which variants match, and the whole response must then be
-- that of a filter on their SKUs. The order must be that of a file into which the catalog has just been imported,
-- and that which the oracle makes of the points that `explain` works out from each record.
-- VITRINE_SEED picks other runs. VITRINE_ROUNDS sets the length of each.
local vitrine = require "vitrine"
local Dice = require "spec.support.random.dice"
local Searches = require "spec.support.random.searches"
local backend = require "spec.support.backend"
local fixture = require "spec.catalog.fixture"
local oracle = require "spec.support.oracle.search.answer"
local ranking = require "spec.support.oracle.search.ranking"
local tables = require "spec.support.oracle.tables"

local ok = fixture.ok

local SEED, ROUNDS = tonumber(os.getenv "VITRINE_SEED" or 1), tonumber(os.getenv "VITRINE_ROUNDS" or "")

local PAGE = [[query(entities('product'), filterBy(%s, %s), orderBy(%s), require(page(1, 500), variants(MATCHING),
  prices(NONE), facetSummary(IMPACT), priceHistogram(4), hierarchyStatistics('category'),
  count('cheap', priceBetween(0, 9))%s))]]

after_each(fixture.clean_up)

local function more_words_first(words)
  local orderings = ""
  for least = 6, 1, -1 do
    local keys = tables.filter(tables.keys(words), function(pk) return words[pk] >= least end)
    orderings = orderings .. ("first(primaryKey(%s)), "):format(table.concat(keys, ", "))
  end
  return orderings
end

local function explained_points(catalog, query, total)
  local points = {}
  for page = 1, math.ceil(total / 5) do
    local explained = ok(catalog:explain((query:gsub("page%(1, 500%)", ("page(%d, 5)"):format(page)))))
    for pk, sum in explained:gmatch "product (%d+) has %d+ of the words, and (%d+) points" do
      points[tonumber(pk)] = tonumber(sum)
    end
  end
  return points
end

local function play(products, rounds, searches_in_a_round)
  local dice = Dice.new(SEED)
  local random, catalog = Searches.new(dice), fixture.open()
  local shop = { brand = {}, colour = {}, category = {}, product = {} }

  local keys = dice:list(products, products, function(pk) return pk end)

  local function write(records)
    for _, record in ipairs(records) do
      if record.schema == "product" then shop.schema = record end
      if record.type then shop[record.type][record.pk] = record end
    end
    ok(catalog:import(fixture.each(tables.copy(records, vitrine.array))))
  end

  local function change()
    local kind = dice:weighted { products = 4, deletion = 3, lender = 2, schema = 2, price = 1 }
    local pk = dice:pick(tables.keys(shop.product))
    if kind == "deletion" and pk then
      shop.product[pk] = nil
      ok(catalog:delete("product", pk))
    elseif kind == "price" and pk then
      write { tables.with(shop.product[pk], { prices = { random:price() } }) }
    elseif kind == "lender" then
      write { random:lender(dice:pick { "brand", "colour", "category" }) }
    elseif kind == "schema" then
      write { random:product_schema() }
    else
      write(tables.map(dice:several(1, 3, keys), function(key) return random:product(key) end))
    end
  end

  local function ask(twin)
    local request = random:request()
    local expected = oracle(shop, request)
    local search = ("search('%s'%s%s%s)"):format(request.text, request.prefix and ", PREFIX" or "",
      request.all_words and ", ALL_WORDS" or "", request.as_words and ", AS_WORDS" or "")
    local drafts = request.with_unpublished and ", withUnpublished()" or ""
    local query = PAGE:format(search, request.filters, "priceAscending()", drafts .. ", suggestions(4)")
    local response = ok(catalog:query(query))
    assert.same(expected.search, response.search, query)
    -- Under ALL_WORDS, a suggestion must not rest on a join with the last word, which the oracle does not tell apart.
    if not request.text:find "%-%d+$" and not (request.all_words and request.text:find " ") then
      assert.same(expected.suggestions, response.suggestions, query)
    end
    response.search, response.suggestions = nil, nil
    assert.same(ok(catalog:query(PAGE:format("inSet('sku', 'none', @skus)", request.filters,
      more_words_first(expected.words) .. "priceAscending()", drafts), { skus = vitrine.array(expected.skus) })),
        response, query)

    local boosts, by_rank = random:boosts(), dice:chance(0.3)
    local relevance = ("relevance(%s)"):format(table.concat(tables.map(boosts, function(boost) return boost.text end),
      ", "))
    query = PAGE:format(search, request.filters, (by_rank and "descending('rank'), " or "") .. relevance,
      drafts .. ", highlights()")
    response = ok(catalog:query(query))
    assert.same(ok(twin:query(query)), response, query)
    if not by_rank then
      assert.same(ranking.keys(expected, explained_points(twin, query, response.total), boosts), fixture.keys(response),
        query)
    end
  end

  write(tables.append(tables.append(random.lender_schemas(), { random:product_schema() }), random:lenders()))
  write(tables.map(keys, function(key) return random:product(key) end))
  local twin = ok(vitrine.open(fixture.folder() .. "/twin.vitrine"))
  for _ = 1, ROUNDS or backend.IS_FILE and 3 * rounds or rounds do
    change()
    ok(twin:import(fixture.file("export.jsonl", fixture.contents(catalog)), { replace = true }))
    for _ = 1, searches_in_a_round do ask(twin) end
  end
  twin:close()
  ok(catalog:check())
end

describe("searches between random writes answer as the oracle does", function()
  it("with a handful of products, whose words come and go", function() play(4, 10, 2) end)
  it("with enough of them that few searches are relaxed", function() play(70, 5, 4) end)
end)
