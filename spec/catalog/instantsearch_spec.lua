local Dice = require "spec.support.random.dice"
local fixture = require "spec.catalog.fixture"
local resty = require "vitrine.resty"
local vitrine = require "vitrine"

local ok = fixture.ok

--- The status and the decoded answer.
local function send(handler, body, request)
  request = request or {}
  request.method, request.path = request.method or "POST", request.path or "/1/indexes/*/queries"
  request.body = type(body) == "string" and body or vitrine.encode(body)
  local status, json, cause = handler:answer(request)
  assert(not cause, cause)
  return status, assert(vitrine.decode(json)), json
end

local function results(handler, requests, request)
  for _, one in ipairs(requests) do one.indexName = one.indexName or "product" end
  local status, answer, json = send(handler, { requests = requests }, request)
  assert.equal(200, status, json)
  return answer.results, json
end

local function ask(handler, one, request)
  return results(handler, { one }, request)[1]
end

local function column(result, field)
  local values = {}
  for index, hit in ipairs(result.hits) do values[index] = hit[field or "objectID"] end
  return values
end

describe("InstantSearch", function()
  local shop, handler

  setup(function()
    shop = fixture.example_shop()
    ok(shop:define { schema = "product", search_rules = {
      { when = "poncho", data = { banner = "/rain.jpg", link = "/c/jackets" } },
      { when = "hours", redirect = "/shops" },
    } })
    handler = resty.instantsearch(shop)
  end)
  teardown(fixture.clean_up)

  it("gives hits at the lowest price of the matching variants, and in stock if one of those is", function()
    local function squall(filters)
      return ask(handler, { filters = "objectID:squall", facetFilters = filters, attributesToHighlight = "-name" }).hits
    end
    assert.same({ { objectID = "squall", name = "Squall rain jacket", price = 149, brand = "Brackenfell",
      in_stock = true } }, squall())
    local blue_m, large = squall { "options.color:Blue", "options.size:M" }[1], squall { "options.size:L" }[1]
    assert.same({ 149, false, 159, true }, { blue_m.price, blue_m.in_stock, large.price, large.in_stock })
    assert.same({}, squall { "options.color:Blue", "options.size:M", "in_stock:true" })
  end)

  it("takes two values of one option for a product that comes in both, and an excluded one for variants", function()
    assert.same({ "squall" }, column(ask(handler, { facetFilters = { "options.color:Blue", "options.color:Orange" } })))
    local rest = ask(handler, { filters = "objectID:squall", facetFilters = { "options.color:-Blue" },
      facets = "options.color" })
    assert.same({ ["options.color"] = { Orange = 1 } }, rest.facets)
  end)

  it("pages and sorts", function()
    local page = ask(handler, { indexName = "product_weight_desc", page = 1, hitsPerPage = 2 })
    assert.same({ { "meadow-4", "galley" }, 60, 30, 1 }, { column(page), page.nbHits, page.nbPages, page.page })
    assert.same({ 19, 19 }, column(ask(handler, { indexName = "product_price_asc", offset = 1, length = 2 }), "price"))
    assert.same({ "hearth" }, column(ask(handler, { indexName = "product_discount_desc", hitsPerPage = 1 })))
    assert.equal(0, ask(handler, { hitsPerPage = 0 }).nbPages)
  end)

  it("gives categories as paths, and a ticked value in the visitor's spelling", function()
    local result = ask(handler, { facets = { "categories.lvl0", "categories.lvl2", "brand", "tags" },
      facetFilters = { { "categories.lvl1:camping > TENTS" }, { "brand:brackenfell", "brand:Gone" },
        "tags:BestSeller" } })
    assert.same({ ["categories.lvl0"] = { Camping = 1 },
      ["categories.lvl2"] = { ["camping > TENTS > Trekking tents"] = 1 },
      brand = { brackenfell = 1 }, tags = { BestSeller = 1 } }, result.facets)
    assert.equal(0, ask(handler, { facetFilters = { "categories.lvl0:Camping > Tents" } }).nbHits)
  end)

  it("gives all facets for a star, the commonest values of each, and the order of facets and sizes", function()
    local result = ask(handler, { facets = { "*" }, maxValuesPerFacet = 2 })
    assert.same({ { Tarnwick = 12, Brackenfell = 11 }, { Camping = 29, Hiking = 17 }, {}, { min = 14, max = 649 } },
      { result.facets.brand, result.facets["categories.lvl0"], result.facets.price, result.facets_stats.price })
    assert.same({ min = 0.05, max = 18.5 }, result.facets_stats.weight)
    local ordering = ask(handler, { facets = { "options.size", "options.gone" } }).renderingContent.facetOrdering
    assert.same({ "S", "M", "L" }, ordering.values["options.size"].order)
    assert.same({ "categories.lvl0", "price" }, { ordering.facets.order[1], ordering.facets.order[2] })
  end)

  it("reads `filters`, and numbers as a slider sends them", function()
    for filters, total in pairs {
      ['brand:"Sedlo & Sons" AND (price < 22 OR weight >= 18.5)'] = 3,
      ["brand:Oblaka AND NOT tags:new AND price:100 TO 180"] = 3,
      ["brand:'Pikaro' AND price=19 OR objectID:wisp"] = 2,
      ["price>14 AND price<=1.9e1"] = 2,
      ["weight != 0.05 AND weight < 0.060000000000000005"] = 0,
      ["price < 1e300"] = 60,
      ["in_stock:maybe OR weight:heavy"] = 0,
    } do
      assert.equal(total, ask(handler, { filters = filters }).nbHits, filters)
    end
    assert.equal(2, ask(handler, { numericFilters = { { "price=14", "weight:18 TO 19" } } }).nbHits)
  end)

  it("marks what has matched in names, brands and snippets, and gives them where nothing has", function()
    local function first(query)
      return ask(handler, { query = query, highlightPreTag = "[", highlightPostTag = "]", snippetEllipsisText = "~",
        attributesToSnippet = { "description:3" }, filters = "objectID:wisp" }).hits[1]
    end
    local found, unsearched = first("oblaka tar"), first("")
    assert.same({ name = { value = "Wisp [tarp] tent", matchLevel = "partial" },
      brand = { value = "[Oblaka]", matchLevel = "partial" } }, found._highlightResult)
    assert.same({ name = { value = "Wisp tarp tent", matchLevel = "none" },
      brand = { value = "Oblaka", matchLevel = "none" } }, unsearched._highlightResult)
    assert.same({ description = { value = "", matchLevel = "none" } }, unsearched._snippetResult)
    local cut = ask(handler, { attributesToSnippet = { "description:3" }, snippetEllipsisText = "~" }).hits[2]
    assert.matches("^%S+ %S+ %S+ ?~$", cut._snippetResult.description.value)
  end)

  it("finds a facet's values by the starts of their words, in either version's form", function()
    local expected = { { value = "Sedlo & Sons", highlighted = "Sedlo & <em>Sons</em>", count = 1 } }
    assert.same(expected, ask(handler, { type = "facet", facet = "brand", facetQuery = "SÓ",
      query = "tent" }).facetHits)
    local _, answer = send(handler, { params = "facetQuery=s%C3%B3&query=tent" },
      { path = "/1/indexes/product/facets/brand/query" })
    assert.same(expected, answer.facetHits)
  end)

  it("reads version 4's query strings", function()
    local _, answer = send(handler, { params = "hitsPerPage=1&analytics=false&tagFilters=&facets=brand"
      .. "&facetFilters=%5B%5B%22brand%3ASedlo+%26+Sons%22%5D%5D" }, { path = "/search/1/indexes/product/query" })
    assert.same({ 1, { brand = { ["Sedlo & Sons"] = 9 } } }, { #answer.hits, answer.facets })
  end)

  it("passes on what search rules say", function()
    local poncho = ask(handler, { query = "poncho" })
    assert.same({ { banner = "/rain.jpg", link = "/c/jackets" } }, poncho.userData)
    assert.same({ { image = { urls = { { url = "/rain.jpg" } } }, link = { url = "/c/jackets" } } },
      poncho.renderingContent.widgets.banners)
    assert.equal("/shops", ask(handler, { query = "hours" }).renderingContent.redirect.url)
  end)

  it("has the profile's fields in a hit, in the customer's language and currency", function()
    local czech = resty.instantsearch(shop, resty.profile {
      hit = { "weight", "tags", "parameter", "parts", "reference_price" },
      customer = function(request) return request.arguments end,
    })
    local hit = ask(czech, { filters = "objectID:squall AND options.color:Modrá AND options.size:L",
      attributesToRetrieve = { "*", "-price", "-brand" }, attributesToHighlight = "series" },
      { arguments = { language = "cs-CZ", currency = "CZK" } }).hits[1]
    table.sort(hit.parameter)
    assert.same({ 0.36, { "bestseller" }, "L", "Modrá", nil },
      { hit.weight, hit.tags, hit.parameter[1], hit.parameter[2],
      hit.price })
    local cheaper = ask(czech, { filters = "objectID:glow-450" }).hits[1]
    assert.same({ 29, 42 }, { cheaper.price, cheaper.reference_price })
  end)

  it("refuses by name what it cannot answer", function()
    for parameter, value in pairs {
      aroundLatLng = "1,2", optionalFilters = { "brand:A" }, typoTolerance = false, hitsPerPage = 1001, page = -1,
      query = 5, facets = { 1 }, facetFilters = { { { "brand:A" } } }, numericFilters = { "brand>5" },
      filters = ("("):rep(21) .. "brand:A" .. (")"):rep(21), params = "query=%ff", type = "other",
    } do
      local status, answer = send(handler, { requests = { { indexName = "product", [parameter] = value } } })
      assert.same({ 400, 400 }, { status, answer.status }, parameter)
      assert.matches("'" .. parameter .. "'", answer.message, 1, true)
    end
    for _, filters in ipairs { "brand", "brand:", "brand:'A", "brand:A brand:B", "(brand:A", "price<x", "colour:A" } do
      assert.matches("'filters'", select(2, send(handler, { filters = filters },
        { path = "/1/indexes/product/query" })).message, 1, true)
    end
    local one = '{"indexName":"product","hitsPerPage":1000}'
    for body, status in pairs {
      ["{"] = 400, ["[]"] = 400, ["null"] = 400, ['{"requests":[5]}'] = 400, ['{"requests":[{}]}'] = 400,
      ['{"requests":[' .. (one .. ","):rep(2) .. one .. "]}"] = 400,
      ['{"requests":[' .. ("{},"):rep(50) .. "{}]}"] = 400,
      [(" "):rep(100001)] = 413, ['{"requests":[{"indexName":"brand"}]}'] = 404, ['{"requests":[]}'] = 200,
    } do
      assert.equal(status, (send(handler, body)), body:sub(1, 50))
    end
    assert.equal(403, (send(handler, {}, { path = "/1/indexes/product/batch" })))
    assert.equal(403, (send(handler, {}, { method = "DELETE", path = "/1/indexes/product/query" })))
  end)

  it("checks a key only if the profile does", function()
    local locked = resty.instantsearch(shop, resty.profile { accepts_key = function(key) return key == "open" end })
    local function status(request) return (send(locked, { requests = vitrine.array {} }, request)) end
    assert.same({ 403, 403, 200, 200 }, { status(), status { headers = { ["x-algolia-api-key"] = "shut" } },
      status { headers = { ["x-algolia-api-key"] = "open" } },
      status { arguments = { ["x-algolia-api-key"] = "open" } } })
  end)
end)

describe("InstantSearch on a catalog with secrets", function()
  local shop, handler

  local function product(pk, attributes, brand, more)
    attributes.code, attributes.name, attributes.margin = "p" .. pk, attributes.name or "Mug", 7777
    return { type = "product", pk = pk, attributes = attributes, associated_data = { note = "SECRET note" },
      references = { { name = "brand", pk = brand }, { name = "supplier", pk = 1 } }, variants = more,
      prices = { { list = "basic", currency = "EUR", with_tax = 10 },
        { list = "cost", currency = "EUR", with_tax = 1.11 },
        { list = "dealer", currency = "EUR", with_tax = 2.22 } } }
  end

  before_each(function()
    local name = { type = "string", searchable = "name" }
    shop = fixture.with {
      { schema = "brand", attributes = { name = name, published = { type = "boolean" } } },
      { schema = "supplier", attributes = { name = name } },
      { schema = "product", search_language = "en",
        attributes = { name = name, code = { type = "string", unique = true },
          published = { type = "boolean", filterable = true, sortable = true, varies = true },
          glaze = { type = "string", filterable = true, varies = true },
          margin = { type = "integer", filterable = true, sortable = true, private = true } },
        associated_data = { note = { private = true } },
        references = { brand = { faceted = true, searchable = true }, supplier = { faceted = true, private = true } } },
      { type = "brand", pk = 1, attributes = { name = "Open" } },
      { type = "brand", pk = 2, attributes = { name = "SECRET brand", published = false } },
      { type = "brand", pk = 3, attributes = { name = "SECRET of a draft" } },
      { type = "supplier", pk = 1, attributes = { name = "SECRET supplier" } },
      product(1, { glaze = "matt" }, 1, { { id = 1 },
        { id = 2, attributes = { glaze = "SECRET", published = false } } }),
      product(2, {}, 2),
      product(3, { name = "SECRET mug", glaze = "SECRET too", published = false }, 3),
    }
    handler = resty.instantsearch(shop, resty.profile {
      customer = function(request) return request.headers.cookie == "dealer" and { lists = { "dealer" } } or nil end,
    })
  end)
  after_each(fixture.clean_up)

  it("lets no request reach a draft, a private field or another customer's list", function()
    local hidden = { "margin", "note", "supplier", "published", "cost", "dealer", "prices" }
    local everything = { "*", "margin", "note", "supplier", "published", "prices" }
    assert.same({ 2.22, 2.22 }, column(ask(handler, {}, { headers = { cookie = "dealer" } }), "price"))
    for _, query in ipairs { "", "mug", "sec", "secrt" } do
      local found, json = results(handler, {
        { query = query, facets = everything, attributesToRetrieve = everything, attributesToHighlight = everything,
          attributesToSnippet = everything },
        { type = "facet", facet = "brand", query = query }, { type = "facet", facet = "glaze", query = query },
      }, { arguments = { list = "dealer", lists = "cost" } })
      assert.equal(query:find("^sec") and 0 or 2, found[1].nbHits)
      for _, secret in ipairs { "SECRET", "7777", "1.11", "2.22", "p3" } do
        assert.not_matches(secret, json, 1, true)
      end
    end
    for _, filters in ipairs { "objectID:p3", "glaze:SECRET", "brand:'SECRET brand'", "price<5",
      [[glaze:"x'),isFalse('published'),equals('glaze','SECRET too"]] } do
      assert.equal(0, ask(handler, { filters = filters }).nbHits, filters)
    end
    for _, name in ipairs(hidden) do
      for _, one in ipairs {
        { filters = name .. ":false" }, { facetFilters = { name .. ":-x" } }, { numericFilters = { name .. ">0" } },
        { type = "facet", facet = name }, { indexName = "product_" .. name .. "_asc" }, { [name] = "dealer" },
      } do
        one.indexName = one.indexName or "product"
        assert.equal(one.indexName == "product" and 400 or 404, (send(handler, { requests = { one } })), name)
      end
    end
  end)

  it("follows names from one commit to the next, and tells apart two that are the same", function()
    local function brands() return ask(handler, { facets = "brand" }).facets.brand end
    assert.same({ Open = 1 }, brands())
    ok(shop:upsert { type = "brand", pk = 2, attributes = { name = "OPEN" } })
    assert.same({ Open = 1, ["OPEN (2)"] = 1 }, brands())
    assert.same({ "p2" }, column(ask(handler, { facetFilters = "brand:OPEN (2)" })))
  end)

  it("knows the options of more groups than a query may tick", function()
    local named = { name = { type = "string" } }
    local mug = { type = "product", pk = 1, references = {} }
    local records = { { schema = "option", attributes = named }, { schema = "group" },
      { schema = "product", references = { option = { faceted = true, group = "group" } } }, mug }
    for pk = 1, 501 do
      records[#records + 1] = { type = "option", pk = pk, attributes = { name = "Yes" } }
      records[#records + 1], mug.references[pk] = { type = "group", pk = pk }, { name = "option", pk = pk, group = pk }
    end
    local result = ask(resty.instantsearch(fixture.with(records)), { facets = "options.501" })
    assert.same({ ["options.501"] = { Yes = 1 } }, result.facets)
  end)

  it("answers all requests of a call from one commit", function()
    local location, commits_left = fixture.location(), 0
    local writer = fixture.example_shop(location)
    local reader = fixture.open(location, { on_query = function(event)
      if commits_left > 0 and event.text:find("strip") then
        commits_left = commits_left - 1
        ok(writer:delete("product", 60 - commits_left))
      end
    end })
    handler, commits_left = resty.instantsearch(reader), 3
    ok(reader:sync())
    local first, second = (table.unpack or unpack)((results(handler, { {}, { hitsPerPage = 0 } }))) -- luacheck: ignore
    assert.same({ first.nbHits, 0 }, { second.nbHits, commits_left })
  end)

  it("asks one query for each request while there is no commit", function()
    local location, queries = fixture.location(), 0
    fixture.example_shop(location)
    local reader = fixture.open(location, { on_query = function() queries = queries + 1 end })
    handler = resty.instantsearch(reader)
    ok(reader:sync())
    results(handler, { { facets = "brand" } })
    queries = 0
    results(handler, { { facets = "brand" }, { hitsPerPage = 0 } })
    assert.equal(2, queries)
  end)
end)

describe("InstantSearch, against a naive count,", function()
  local NAMES = { brand = { "A", "B:b", "-C" }, ["options.color"] = { "Red", "Blue", "S" },
    ["options.size"] = { "S", "M" },
    ["categories.lvl0"] = { "X", "Y" }, ["categories.lvl1"] = { "X > Z", "Y > Z" }, in_stock = { "true", "false" } }
  local FACETS = { "brand", "options.color", "options.size", "categories.lvl0", "categories.lvl1", "in_stock", "price" }

  --- The catalog's records, and for each variant what it has.
  local function make_shop(dice)
    local name, variants = { name = { type = "string" }, code = { type = "string" } }, {}
    local records = {
      { schema = "brand", attributes = name }, { schema = "option", attributes = name },
      { schema = "group", attributes = name }, { schema = "category", hierarchy = true, attributes = name },
      { schema = "product", attributes = { name = { type = "string", searchable = "name" },
        in_stock = { type = "boolean", filterable = true, varies = true } },
        references = { brand = { faceted = true }, category = {},
          option = { faceted = true, varies = true, group = "group" } } },
    }
    for entity_type, names in pairs { brand = NAMES.brand, option = { "Red", "Blue", "S", "S", "M" },
      group = { "color", "size" }, category = { "X", "Y", "Z", "Z" } } do
      for pk, text in ipairs(names) do
        records[#records + 1] = { type = entity_type, pk = pk, attributes = { name = text, code = text },
          parent = entity_type == "category" and pk > 2 and pk - 2 or nil }
      end
    end
    for pk = 1, 40 do
      local brand, category, kind = dice:between(1, 3), dice:between(1, 4), dice:pick { "mug", "cup" }
      local record = { type = "product", pk = pk, attributes = { name = kind }, variants = {}, prices = {},
        price_handling = "FIRST_OCCURRENCE",
        references = { { name = "brand", pk = brand }, { name = "category", pk = category } } }
      for id = 1, dice:between(1, 4) do
        local color, size, price, in_stock = dice:between(1, 3), dice:between(1, 2), dice:between(1, 9),
          dice:chance(0.6)
        record.variants[id] = { id = id, attributes = { in_stock = in_stock },
          references = { { name = "option", pk = color, group = 1 }, { name = "option", pk = 3 + size, group = 2 } } }
        record.prices[id] = { list = "basic", currency = "EUR", with_tax = price, inner_record = id }
        variants[#variants + 1] = { id = tostring(pk), kind = kind, price = price, in_stock = tostring(in_stock),
          brand = NAMES.brand[brand], ["options.color"] = NAMES["options.color"][color],
          ["options.size"] = NAMES["options.size"][size],
          ["categories.lvl0"] = NAMES["categories.lvl0"][2 - category % 2],
          ["categories.lvl1"] = NAMES["categories.lvl1"][category - 2] }
      end
      records[#records + 1] = record
    end
    return records, variants
  end

  --- A request, and the tests that a variant must pass for it.
  local function make_request(dice)
    local request = { facets = FACETS, hitsPerPage = 40, query = dice:pick { "", "mug" },
      facetFilters = vitrine.array {}, numericFilters = vitrine.array {} }
    local tests = { function(variant) return request.query == "" or variant.kind == "mug" end }
    for _, facet in ipairs(dice:several(0, 3, FACETS)) do
      if facet == "price" then
        local low, high = dice:between(1, 4), dice:between(5, 9)
        request.numericFilters = { "price>" .. low, "price<=" .. high }
        tests[#tests + 1] = function(variant) return variant.price > low and variant.price <= high end
      else
        local values, is_excluded, texts = dice:several(1, 2, NAMES[facet]), dice:chance(0.2), {}
        for index, value in ipairs(values) do
          texts[index] = facet .. ":" .. (is_excluded and index == 1 and "-" .. value or value:gsub("^%-", "\\-"))
        end
        table.insert(request.facetFilters, texts)
        tests[#tests + 1] = function(variant)
          return (variant[facet] == values[1]) ~= is_excluded or values[2] and variant[facet] == values[2]
        end
      end
    end
    return request, tests
  end

  local function expected_of(variants, tests)
    local hits, facets, counted, stats = {}, {}, {}, nil
    for _, variant in ipairs(variants) do
      local passes = true
      for _, test in ipairs(tests) do passes = passes and test(variant) end
      if passes then
        local hit = hits[variant.id] or { math.huge, false }
        hits[variant.id] = { math.min(hit[1], variant.price), hit[2] or variant.in_stock == "true" }
        stats = { min = math.min(stats and stats.min or 9, variant.price),
          max = math.max(stats and stats.max or 1, variant.price) }
        facets.price = {}
        for facet in pairs(NAMES) do
          local value = variant[facet]
          if value and not counted[variant.id .. facet .. value] then
            facets[facet], counted[variant.id .. facet .. value] = facets[facet] or {}, true
            facets[facet][value] = (facets[facet][value] or 0) + 1
          end
        end
      end
    end
    return { hits = hits, facets = facets, stats = stats }
  end

  after_each(fixture.clean_up)

  it("counts each request under exactly its filters, with a text and without", function()
    local dice = Dice.new(tonumber(os.getenv("VITRINE_SEED") or 1))
    local records, variants = make_shop(dice)
    local handler = resty.instantsearch(fixture.with(records))
    for _ = 1, 40 do
      local request, tests = make_request(dice)
      local result, hits = ask(handler, request), {}
      for _, hit in ipairs(result.hits) do hits[hit.objectID] = { hit.price, hit.in_stock } end
      assert.same(expected_of(variants, tests),
        { hits = hits, facets = result.facets, stats = result.facets_stats and result.facets_stats.price },
        vitrine.encode(request))
    end
  end)
end)
