-- A file's search index, at a size where it has several spans, dense listings, and rows that move.
local Dice = require "spec.support.random.dice"
local fixture = require "spec.catalog.fixture"
local scratch = require "spec.support.scratch"
local tables = require "spec.support.oracle.tables"

local ok = fixture.ok

after_each(fixture.clean_up)

local SCHEMAS = {
  { schema = "category", hierarchy = true },
  { schema = "product", search_language = "en", references = { category = {} }, attributes = {
    name = { type = "string", searchable = "name" }, stock = { type = "integer", filterable = true },
    colour = { type = "string", searchable = "detail", varies = true } } },
}

--- Letters that no other number has.
local function word_for(number)
  return "q" .. tostring(number):gsub("%d", function(digit) return ("bcdfghjklm"):sub(digit + 1, digit + 1) end)
end

local function product(pk, category)
  return { type = "product", pk = pk, references = { { name = "category", pk = category or pk % 100 + 1 } },
    attributes = { name = ("%s %s %s"):format(pk % 2 == 0 and "Tents" or "Tarp", word_for(pk % 6000),
      pk % 7 == 0 and "peg" or "") },
    variants = pk % 5 == 0 and { { attributes = { colour = "red" } }, { attributes = { colour = "blue" } } } or nil }
end

describe("a file's search index #file", function()
  it("finds, ranks and suggests across spans, also after rows have moved", function()
    local records, keys = { SCHEMAS[1], SCHEMAS[2] }, {}
    for pk = 1, 100 do records[#records + 1] = { type = "category", pk = pk } end
    for pk = 1, 18000 do records[#records + 1], keys[pk] = product(pk), true end
    local shop = fixture.with(records)

    local function count(test)
      local total = 0
      for pk in pairs(keys) do total = total + (test(pk) and 1 or 0) end
      return total
    end
    local function ask(text, options)
      return ok(shop:query(("query(entities('product'), filterBy(search(?%s)), require(page(1, 3), suggestions(2)))")
        :format(options or ""), { text }))
    end
    local function check()
      assert.equal(count(function(pk) return pk % 70 == 0 end), ask("red tent peg").total)
      assert.equal(0, ask("red blue tent").search.complete)
      assert.same({ 2, 4, 6 }, fixture.keys(ask("tent")))
      assert.equal(14, ask("tent pegs " .. word_for(14)).records[1].pk)
      assert.same({ { text = "peg tarp", count = count(function(pk) return pk % 14 == 7 end) },
        { text = "peg tents", count = count(function(pk) return pk % 14 == 0 end) } },
        ask("peg t", ", PREFIX").suggestions)
      assert.same({ { text = word_for(5999), count = count(function(pk) return pk % 6000 == 5999 end) },
        { text = word_for(0), count = 3 } }, ask("q", ", PREFIX").suggestions)
      ok(shop:check())
    end

    ok(shop:transaction(function(tx)
      tx:upsert(product(23999))
      tx:delete("product", 14014)
      tx:delete("product", 14028)
    end))
    keys[23999], keys[14014], keys[14028] = true, nil, nil
    check()
    ok(shop:transaction(function(tx)
      for pk = 1, 1500 do tx:upsert(product(pk, 50)) end
    end))
    check()
  end)

  -- Many rows and few are scored and counted by different code.
  it("ranks and suggests among all rows as it does among a few at a time", function()
    local dice, records = Dice.new(1), { { schema = "maker", attributes = { name = SCHEMAS[2].attributes.name } },
      tables.with(SCHEMAS[2], { references = { maker = { searchable = true } } }) }
    local function word() return dice:pick { "tent", "tarp", "peg", "t" .. word_for(dice:between(1, 400)) } end
    for pk = 1, 20 do records[#records + 1] = { type = "maker", pk = pk, attributes = { name = word() } } end
    for pk = 1, 9000 do
      records[#records + 1] = { type = "product", pk = pk,
        references = { { name = "maker", pk = dice:between(1, 20) } },
        attributes = { name = table.concat(dice:list(1, 6, word), " "), stock = pk % 10 } }
    end
    local shop = fixture.with(records)
    local function ask(text, filter, size)
      return ok(shop:query(("query(entities('product'), filterBy(search(?, PREFIX, ALL_WORDS), %s),"
        .. " require(page(1, %d), suggestions(500)))"):format(filter, size), { text }))
    end
    for _, text in ipairs { "t", "peg t", "tent tar", "tqd", "peg tq" } do
      local all, counts = ask(text, "and()", 9000), {}
      assert.same(tables.slice(fixture.keys(all), 1, 7), fixture.keys(ask(text, "and()", 7)), text)
      for stock = 0, 9 do
        local some = ask(text, ("equals('stock', %d)"):format(stock), 9000)
        assert.same(tables.filter(fixture.keys(all), function(pk) return pk % 10 == stock end), fixture.keys(some),
          text)
        for _, one in ipairs(some.suggestions) do counts[one.text] = (counts[one.text] or 0) + one.count end
      end
      for _, one in ipairs(all.suggestions) do
        assert.equal(counts[one.text], one.count, one.text)
      end
    end
  end)

  it("gives the same answers after more words than a reader keeps", function()
    local shop = fixture.with { SCHEMAS[1], SCHEMAS[2], product(2), product(3) }
    local function keys_for(text)
      return fixture.keys(ok(shop:query("query(entities('product'), filterBy(search(?)))", { text })))
    end
    for round = 1, 2500 do
      local words = { "tent" }
      for i = 2, 30 do words[i] = "x" .. word_for(round * 100 + i) .. "aeiouaeiou" end
      assert.same({ 2 }, keys_for(table.concat(words, " ")))
      assert.same({ 3 }, keys_for("tarp"))
    end
  end)

  it("is not touched by a write that changes no searchable text", function()
    local path = fixture.location()
    local shop = fixture.with({ SCHEMAS[1], SCHEMAS[2], product(5) }, path)
    local function index()
      ok(shop:backup(path .. ".copy", { replace = true }))
      local dump, entries = scratch.run("LD_PRELOAD= mdb_dump -n " .. scratch.quote(path .. ".copy")), {}
      for entry in dump:gmatch "\n 8000000%x0a%x+\n %x+" do entries[#entries + 1] = entry end
      return entries
    end
    local before = index()
    assert.is_true(#before > 10)
    ok(shop:update("product", 5, function(entity) entity.attributes.stock = 3 end))
    assert.same(before, index())
    ok(shop:update("product", 5, function(entity) entity.variants[1].attributes.colour = "green" end))
    assert.not_same(before, index())
  end)
end)
