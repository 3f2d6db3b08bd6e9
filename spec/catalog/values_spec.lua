local cjson = require "cjson"
local vitrine = require "vitrine"
local fixture = require "spec.catalog.fixture"

local ok, fails, matching = fixture.ok, fixture.fails, fixture.matching

local function shop_with(attribute)
  attribute.filterable = true
  return fixture.with { { schema = "product", attributes = { value = attribute } } }
end

local function store(shop, value)
  return shop:upsert { type = "product", pk = 1, attributes = { value = value } }
end

local NOON = "2024-02-29T12:00:00+05:30"

-- `kept` has what is written, what is read back if that differs, and a filter that finds it.
local TYPES = {
  string = {
    kept = {
      { "", by = "equals('value', '')" },
      { "it's \"žlutý\" \\ 🏕", by = [[equals('value', 'it\'s "žlutý" \\ 🏕')]] },
      { "a\0b\n", by = "contains('value', 'b')" },
      { ("x"):rep(5000) .. "y", by = "equals('value', '" .. ("x"):rep(5000) .. "y')" },
    },
    refused = { 5, true, { "a" }, "\255" },
  },
  boolean = {
    kept = { { true, by = "isTrue('value')" }, { false, by = "isFalse('value'), isNotNull('value')" } },
    refused = { 1, "true" },
  },
  integer = {
    kept = {
      { -5, by = "equals('value', -5)" },
      { 7.0, 7, by = "equals('value', '7')" },
      { "42", 42, by = "equals('value', 42)" },
      { "9007199254740992", 2 ^ 53, by = "equals('value', 9007199254740992)" },
      { "9007199254740993", by = "greaterThan('value', 9007199254740992)" },
      { "9223372036854775807", by = "equals('value', 9223372036854775807)" },
      { "-9223372036854775808", by = "lessThan('value', -9223372036854775807)" },
    },
    refused = { 1.5, "9223372036854775808", "", "12abc", true, 0 / 0, math.huge },
  },
  decimal = {
    kept = {
      { "12.5", "12.50", by = "equals('value', 12.5000)" },
      { 5, "5.00", by = "equals('value', 5)" },
      { 0.07, "0.07", by = "between('value', 0.0699, 0.0701)" },
      { "-0.01", by = "lessThan('value', -0.009)" },
      { "90071992547409.93", by = "greaterThan('value', 90071992547409.92)" },
    },
    refused = { "1.005", 0.001, "1,5", 1e30, false },
  },
  datetime = {
    kept = {
      { NOON, by = "equals('value', 2024-02-29T06:30:00+00:00)" },
      { "1969-12-31T23:59:59.250-08:00", by = "greaterThan('value', 1969-12-31T23:59:59-08:00)" },
    },
    refused = { "2024-02-29T12:00:00", "2023-02-29T12:00:00+00:00", 1700000000 },
  },
  local_datetime = {
    kept = { { "2024-02-29T12:00:00", by = "equals('value', 2024-02-29T12:00:00)" } },
    refused = { NOON, "2024-02-29" },
  },
  date = { kept = { { "2024-02-29", by = "lessThan('value', 2024-03-01)" } }, refused = { "2024-13-01", "29.2.2024" } },
  time = { kept = { { "23:59:59.999", by = "greaterThan('value', 23:59:59)" } }, refused = { "25:00:00", "noon" } },
  integer_range = {
    kept = {
      { { from = 1, to = 5 }, by = "inRange('value', 1), inRange('value', 5), not(inRange('value', 6))" },
      { { from = 1 }, by = "inRange('value', 9223372036854775807)" },
      { { to = 5 }, by = "equals('value', [,5])" },
    },
    refused = { { from = 5, to = 1 }, { 1, 5 }, { form = 1 }, 3 },
  },
  decimal_range = {
    kept = { { { from = 0.5, to = "2" }, { from = "0.50", to = "2.00" }, by = "between('value', 2, 3)" } },
    refused = { { from = "0.505" } },
  },
  datetime_range = {
    kept = { { { from = NOON }, by = "inRange('value')" } },
    refused = { { from = NOON, to = "2024-02-29T12:00:00+06:00" } },
  },
  locale = { kept = { { "en-US", by = "equals('value', `en_US`)" } }, refused = { "American English" } },
  currency = { kept = { { "EUR", by = "equals('value', 'EUR')" } }, refused = { "euro", 978 } },
}

after_each(fixture.clean_up)

for name, examples in pairs(TYPES) do
  describe("an attribute of type " .. name, function()
    it("gives back, and finds, what was written", function()
      local shop = shop_with { type = name }
      for _, example in ipairs(examples.kept) do
        ok(store(shop, example[1]))
        assert.same(example[#example], shop:get("product", 1).attributes.value)
        assert.same({ 1 }, matching(shop, example.by), example.by)
      end
    end)

    it("holds arrays, found by any element", function()
      local shop, written, read = shop_with { type = name, array = true }, {}, {}
      for i, example in ipairs(examples.kept) do
        written[i], read[i] = example[1], example[#example]
      end
      ok(store(shop, written))
      assert.same(read, shop:get("product", 1).attributes.value)
      assert.same({ 1 }, matching(shop, examples.kept[#written].by))
    end)

    it("refuses other values", function()
      local shop = shop_with { type = name }
      for _, value in ipairs(examples.refused) do
        fails("invalid_entity", "value", store(shop, value))
      end
      assert.equal(0, shop:count("product"))
    end)
  end)
end

describe("no value", function()
  it("is what null means", function()
    local shop = shop_with { type = "string" }
    ok(store(shop, vitrine.null))
    assert.same({}, shop:get("product", 1).attributes)
    assert.same({ 1 }, matching(shop, "isNull('value')"))
  end)

  it("is what an empty array has, though it is read back", function()
    local shop = shop_with { type = "string", array = true }
    ok(store(shop, {}))
    assert.equal('{"value":[]}', vitrine.encode(shop:get("product", 1).attributes))
    assert.same({ 1 }, matching(shop, "isNull('value')"))
  end)
end)

describe("an entity", function()
  local shop
  before_each(function() shop = fixture.with { { schema = "product" } } end)

  local function stored(entity)
    entity.type = "product"
    return shop:get("product", ok(shop:upsert(entity)))
  end

  it("may come from lua-cjson", function()
    local entity = stored(cjson.decode('{"pk": 7.0, "attributes": {"doors": 2, "x": null}, "prices": []}'))
    assert.equal("7", tostring(entity.pk))
    assert.equal('{"doors":2}', vitrine.encode(entity.attributes))
  end)

  it("has every part when read, even empty ones", function()
    assert.same({ type = "product", pk = 1, version = 1, attributes = {}, associated_data = {}, localized = {},
      references = {}, price_handling = "NONE", prices = {} }, stored {})
  end)

  it("keeps associated data as it was through a read and a write", function()
    local json = '[{},[],null,{"a":[[],{}]},1.5,-3,"x",false]'
    local entity = stored(stored { associated_data = { data = vitrine.decode(json) } })
    assert.equal(json, vitrine.encode(entity.associated_data.data))
  end)

  it("lists its references by name, then key", function()
    assert.same({ { name = "a", pk = 9 }, { name = "b", pk = 2, group = 4 }, { name = "b", pk = 10 } }, stored {
      references = { { name = "b", pk = 10 }, { name = "b", pk = 2, group = 4 }, { name = "a", pk = 9 } },
    }.references)
  end)

  it("has its prices completed, rounded half up, and listed by id", function()
    assert.same({
      { id = 2, list = "b", currency = "EUR", without_tax = "0.50", tax_rate = "21", with_tax = "0.61",
        sellable = true },
      { id = 3, list = "c", currency = "EUR", without_tax = "5.00", tax_rate = "0", with_tax = "5.00",
        sellable = false },
      { id = 9, list = "a", currency = "EUR", without_tax = "8.26", tax_rate = "21", with_tax = "10.00",
        sellable = true },
    }, stored {
      prices = {
        { id = 9, list = "a", currency = "EUR", with_tax = 10, tax_rate = 21 },
        { list = "b", currency = "EUR", without_tax = "0.50", tax_rate = "21" },
        { list = "c", currency = "EUR", with_tax = 5, sellable = false },
      },
    }.prices)
  end)
end)
