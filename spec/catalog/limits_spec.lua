-- Each limit of csrc/base/limits.h: what is just within works, and what is beyond fails cleanly.
local vitrine = require "vitrine"
local fixture = require "spec.catalog.fixture"
local scratch = require "spec.support.scratch"

local ok, fails = fixture.ok, fixture.fails

local HEADER = scratch.read("csrc/base/limits.h")

local function limit(name)
  local number, shift = HEADER:match(name .. " = (%d+)[ <]*(%d*),")
  return math.floor(tonumber(number) * 2 ^ (tonumber(shift) or 0))
end

local shop
before_each(function() shop = fixture.example_shop() end)
after_each(fixture.clean_up)

--- `attempt(size)` must succeed at the limit, and fail one beyond it.
local function holds(name, attempt)
  it(name, function()
    fails("limit", "", attempt(limit(name) + 1))
    ok(attempt(limit(name)))
  end)
end

local function list(count, make)
  local items = {}
  for i = 1, count do
    items[i] = make(i)
  end
  return items
end

describe("an entity keeps the limit", function()
  holds("MAX_INNER_RECORDS", function(count)
    local stored = { shop:upsert { type = "product", price_handling = "SUM", prices = list(count, function(i)
      return { list = "basic", currency = "EUR", with_tax = 1, tax_rate = 0, inner_record = i }
    end) } }
    local sum = "priceInCurrency('EUR'), priceInPriceLists('basic'), priceBetween(?, ?)"
    assert.same({ stored[1] }, fixture.matching(shop, sum, { count, count }))
    return stored[1], stored[2], stored[3]
  end)
end)

local function products(part, params)
  return shop:query("query(entities('product'), " .. part .. ")", params)
end

describe("a query is held to", function()
  holds("MAX_QUERY_BYTES", function(size)
    local query = "query(entities('brand'))"
    return shop:query(query .. (" "):rep(size - #query))
  end)

  holds("MAX_QUERY_DEPTH", function(depth)
    local nots = depth - 3 -- query, filterBy and isTrue are levels too
    return products("filterBy(" .. ("not("):rep(nots) .. "isTrue('in_stock')" .. (")"):rep(nots) .. ")")
  end)

  holds("MAX_QUERY_CONSTRAINTS", function(count)
    return products("filterBy(or(" .. ("primaryKey(1),"):rep(count - 4) .. "))") -- four enclose them
  end)

  it("MAX_ARGUMENTS", function()
    local function with_keys(count)
      return products("filterBy(primaryKey(" .. ("1,"):rep(count) .. "))")
    end
    fails("limit", "", with_keys(limit "MAX_ARGUMENTS" + 1))
    assert.equal(1, ok(with_keys(limit "MAX_ARGUMENTS" - 10)).total)
  end)

  holds("MAX_ORDERINGS", function(count)
    return products("orderBy(" .. ("ascending('weight'),"):rep(count) .. ")")
  end)

  holds("MAX_SELECTED_GROUPS", function(count)
    local keys = list(count, function(i) return 1000 + i end)
    local references = list(count, function(i) return { name = "parameter", pk = keys[i], group = keys[i] } end)
    ok(shop:upsert { type = "product", pk = 61, references = references })
    return products("filterBy(userFilter(facet('parameter', ?))), require(facetSummary(IMPACT))", { keys })
  end)

  holds("MAX_BUCKETS", function(count)
    return products("require(attributeHistogram(?, 'weight'))", { count })
  end)

  it("no limit on a page's number or size", function()
    assert.same({}, ok(products "require(page(2147483647, 2147483647))").records)
    assert.equal(60, #ok(products "require(page(1, 2147483647))").records)
  end)
end)

describe("a write is held to", function()
  local function import_data(json)
    return shop:import(fixture.file("feed.jsonl", { '{"type":"brand","associated_data":{"data":' .. json .. "}}" }))
  end

  it("MAX_RECORD_BYTES", function()
    local beyond, within = ("x"):rep(limit "MAX_RECORD_BYTES"), ("x"):rep(limit "MAX_RECORD_BYTES" - 1000)
    fails("limit", "feed.jsonl:1", import_data('"' .. beyond .. '"'))
    fails("limit", "", shop:upsert { type = "brand", associated_data = { data = beyond .. "x" } })
    ok(import_data('"' .. within .. '"'))
    assert.is_true(within == shop:get("brand", 7).associated_data.data)
  end)

  it("MAX_RECORD_BYTES counts an entity as it is exported, so that all that is stored can be copied", function()
    local function escaped(bytes) return { type = "brand", pk = 7, associated_data = { data = ("\1"):rep(bytes) } } end
    local within = math.floor(limit "MAX_RECORD_BYTES" / #"\\u0001") - 30
    fails("limit", "brand 7: an entity may take", shop:upsert(escaped(within + 100)))
    ok(shop:upsert(escaped(within)))
    fails("limit", "brand 7", shop:rename_field("brand", "data", ("a"):rep(255)))
    local folder = fixture.folder()
    ok(shop:backup(folder .. "/copy"))
    ok(fixture.open(folder .. "/copy"):export(folder .. "/lines"))
    ok(shop:import(folder .. "/lines", { replace = true }))
    assert.equal(within, #shop:get("brand", 7).associated_data.data)
  end)

  holds("MAX_JSON_DEPTH", function(depth)
    return import_data(("["):rep(depth - 2) .. ("]"):rep(depth - 2)) -- inside two objects
  end)

  it("MAX_JSON_VALUES", function()
    local thousand = list(1000, function() return 1 end)
    local data = list(limit "MAX_JSON_VALUES" / 1000, function() return thousand end)
    fails("limit", "", shop:upsert { type = "brand", associated_data = { data = data } })
    assert.has_error(function() vitrine.encode(data) end)
  end)

  holds("MAX_TREE_DEPTH", function(depth)
    return shop:import(fixture.each(list(depth, function(level)
      return { type = "category", pk = 1000 + level, parent = level > 1 and 999 + level or nil }
    end)))
  end)

  holds("MAX_NAME_BYTES", function(size)
    local name = ("n"):rep(size)
    return shop:transaction(function(tx)
      tx:define { schema = name, attributes = { [name] = { type = "string", unique = true } } }
      tx:upsert { type = name, attributes = { [name] = name }, references = { { name = name, pk = 1 } },
        prices = { { list = name, currency = "EUR", with_tax = 1 } } }
    end)
  end)

  holds("MAX_FIELDS", function(count)
    local fields = {}
    for i = 1, count do
      fields["field" .. i] = {}
    end
    return shop:define { schema = "wide", associated_data = fields }
  end)

  it("MAX_PLACES", function()
    local function define(places)
      return shop:define { schema = "fine", attributes = { value = { type = "decimal", places = places } } }
    end
    fails("invalid_schema", "places", define(limit "MAX_PLACES" + 1))
    ok(define(limit "MAX_PLACES"))
    local value = "0." .. ("7"):rep(limit "MAX_PLACES")
    local pk = ok(shop:upsert { type = "fine", attributes = { value = value } })
    assert.equal(value, shop:get("fine", pk).attributes.value)
  end)

  it("the highest key", function()
    assert.equal(2147483647, shop:upsert { type = "brand", pk = 2147483647 })
    fails("limit", "brand", shop:upsert { type = "brand" })
  end)
end)

describe("a response #file", function()
  it("is held to MAX_RESPONSE_BYTES", function()
    local references = list(40, function(pk) return { name = "see", pk = pk } end)
    local records = list(40, function(pk)
      return { type = "note", pk = pk, associated_data = { text = ("x"):rep(100000) }, references = references }
    end)
    table.insert(records, 1, { schema = "note", references = { see = { target = "note" } } })
    local notes = fixture.with(records)
    local nested = "query(entities('note'), require(references('see', references('see', associatedData()))))"
    for _, call in ipairs { "query", "query_json" } do
      fails("limit", ("%d MiB"):format(limit "MAX_RESPONSE_BYTES" / 2 ^ 20), notes[call](notes, nested))
    end
    local walked = 0
    for _ in ok(notes:each("query(entities('note'), require(references('see', associatedData())))")) do
      walked = walked + 1
    end
    assert.equal(40, walked)
  end)
end)

describe("synonyms within the limits", function()
  it("are searched, however many words have them", function()
    local typed, synonyms, records = {}, {}, {}
    local function word(i) return "zq" .. string.char(97 + math.floor(i / 26), 97 + i % 26) .. "x" end
    for group = 1, 8 do
      local words, known = { word(group) }, {}
      for i = 2, limit "MAX_SYNONYM_WORDS" do
        words[i], known[i - 1] = ("%s %s thing"):format(word(100 + i), word(50 + group)), word(100 + i)
      end
      typed[group], synonyms[group] = words[1], { words = words }
      records[group] = { type = "note", attributes = { name = table.concat(known, " ") .. " " .. word(50 + group) } }
    end
    local function note(name) records[#records + 1] = { type = "note", attributes = { name = name } } end
    note(table.concat(typed, " "))
    note(table.concat(typed, " ", 2) .. " thing of " .. word(51) .. " and " .. word(170))
    note(table.concat(typed, " ", 2) .. " thing of " .. word(170))
    table.insert(records, 1, { schema = "note", synonyms = synonyms,
      attributes = { name = { type = "string", searchable = "name" } } })
    local found = ok(fixture.with(records):query("query(entities('note'), filterBy(search(?, ALL_WORDS)))",
      { table.concat(typed, " ") }))
    assert.same({ 9, 10 }, fixture.keys(found))
  end)
end)
