-- Catalog files as people bring them give the clean file's catalog, or a message with the cause and the remedy.
local fixture = require "spec.catalog.fixture"
local scratch = require "spec.support.scratch"

local ok, fails = fixture.ok, fixture.fails

local SCHEMA = '{"schema": "product", "attributes": {"name": {"type": "string"}, "weight": {"type": "decimal"}, '
  .. '"day": {"type": "date"}, "seen": {"type": "datetime"}, "doors": {"type": "integer"}}}'
local PRODUCT = '{"type": "product", "pk": 1, "attributes": {"name": "Café {\\"[", "weight": 1.5, "doors": 2, '
  .. '"day": "2025-04-03", "seen": "2025-04-03T12:00:00+00:00"}, "localized": {"en-US": {"attributes": {"a": "b"}}}, '
  .. '"prices": [{"list": "basic", "currency": "EUR", "with_tax": 12}]}'
local CLEAN = SCHEMA .. "\n" .. PRODUCT .. "\n"

local shop, path
before_each(function() shop, path = fixture.open(), fixture.folder() .. "/feed.json" end)
after_each(fixture.clean_up)

local function import(text, options)
  options = options or {}
  options.replace = true
  return shop:import(scratch.write(path, text), options)
end

local function changed(old, new)
  local first, last = assert(CLEAN:find(old, 1, true))
  return CLEAN:sub(1, first - 1) .. new .. CLEAN:sub(last + 1)
end

local function assert_same_as_clean(text, options)
  ok(import(CLEAN))
  local clean = fixture.data(shop)
  ok(import(text, options))
  assert.same(clean, fixture.data(shop), text)
end

describe("a catalog file", function()
  it("may have any line ends, or be one array", function()
    for _, text in ipairs {
      "\239\187\191" .. SCHEMA .. "\r\n\r\n \n" .. PRODUCT,
      SCHEMA .. "\r" .. PRODUCT .. "\r",
      "[" .. SCHEMA .. "," .. PRODUCT .. "]",
      "\239\187\191\r\n[\r\n  " .. SCHEMA:gsub(", ", ",\r\n    ") .. ",\r\n  " .. PRODUCT .. "\r\n]\r\n",
      "[" .. (" "):rep(1024 * 1024 - 300) .. SCHEMA .. "," .. PRODUCT .. "]",
    } do
      assert_same_as_clean(text)
    end
  end)

  it("may spell its values in other ways", function()
    for old, others in pairs {
      ["1.5"] = { '"1.5"', "1.5000", '"15e-1"' },
      ['"doors": 2'] = { '"doors": "2"', '"doors": 2.0' },
      ['"pk": 1'] = { '"pk": "1"' },
      ["T12:00:00+00:00"] = { "T12:00:00Z", " 12:00:00+00:00", "T12:00:00.000000Z" },
      ["en-US"] = { "en_US", "EN-us" },
      ["EUR"] = { "eur" },
    } do
      for _, new in ipairs(others) do
        assert_same_as_clean(changed(old, new))
      end
    end
  end)

  it("is refused where a value is ambiguous, or would lose something", function()
    local function refused(old, new, ...)
      fails("invalid_entity", { "feed.json:2: ", ... }, import(changed(old, new)))
    end
    refused("1.5", '"1,234"', "'1,234'", "such as 1234.50")
    refused("1.5", "1.005", "2 decimal places", "round it")
    refused('"2025-04-03"', '"03/04/2025"', "'03/04/2025'", "such as 2024-12-31")
    refused("+00:00", "", "offset")
    refused('"prices"', '"prises"', "did you mean 'prices'?")
  end)

  it("that is an array names the line of what is wrong", function()
    fails("invalid_entity", "feed.json:4: ", import("[\n" .. SCHEMA .. ',\n\n{"type":\n"brand"}]'))
    fails("invalid_file", { "feed.json:2: ", "a comma is missing" }, import("[" .. SCHEMA .. "\n" .. PRODUCT .. "]"))
    fails("invalid_file", "ends too soon", import("[" .. SCHEMA .. "," .. PRODUCT))
    fails("invalid_file", "ends too soon", import("[" .. SCHEMA .. "," .. PRODUCT:sub(1, 90)))
    fails("invalid_file", "more follows", import("[" .. SCHEMA .. "]" .. PRODUCT))
    fails("invalid_file", "an object was expected", import("[1]"))
    assert.same({}, shop:types())
  end)

  it("is UTF-8 unless another encoding is named", function()
    local latin = changed("é", "\233")
    fails("invalid_file", { "feed.json:2: ", "--encoding" }, import(latin))
    fails("invalid_file", { "feed.json:2: ", "ascii", "--encoding" }, import(latin, { encoding = "ascii" }))
    fails("invalid_file", "unknown encoding 'runes'", import(latin, { encoding = "runes" }))
    assert_same_as_clean(latin, { encoding = "windows-1252" })
    assert_same_as_clean("\255\254" .. latin:gsub(".", "%0\0"), { encoding = "UTF-16" })
  end)
end)
