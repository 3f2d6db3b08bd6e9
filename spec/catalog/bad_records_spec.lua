local fixture = require "spec.catalog.fixture"

local fails = fixture.fails

local function product(members)
  return '{"type": "product", "pk": 70, ' .. members .. "}"
end

local function prices(...)
  local list = {}
  for i, members in ipairs { ... } do
    list[i] = '{"list": "basic", "currency": "EUR", ' .. members .. "}"
  end
  return product('"prices": [' .. table.concat(list, ", ") .. "]")
end

-- By error code: a line of a catalog file, then phrases that the message must have beside the file and line.
local CASES = {
  invalid_file = {
    { '{"type": "product", "pk": 70', "JSON" },
    { '{"type": "product"} {"type": "product"}', "JSON" },
    { "type,pk,code", "JSON" },
    { product '"attributes": {"code": "\233"}', "UTF-8" },
  },
  invalid_schema = {
    { '{"schema": "review", "attributes": {"stars": {"type": "int"}}}', "attributes.stars.type" },
  },
  invalid_entity = {
    { "[1, 2]", "object" },
    { '{"pk": 70}', "type" },
    { '{"type": "prodcut"}', "'prodcut'", "'product'" },
    { '{"type": "product", "pk": 0}', "pk" },
    { '{"type": "product", "pk": 2147483648}', "pk" },
    { product '"atributes": {}', "atributes", "'attributes'" },
    { product '"attributes": {"weight": "heavy"}', "product 70", "attributes.weight" },
    { product '"attributes": {"weight": 1.005}', "attributes.weight", "places" },
    { product '"attributes": {"weight": 1, "weight": 2}', "weight", "twice" },
    { product '"attributes": {"tags": ["new", 5]}', "attributes.tags[2]" },
    { product '"attributes": {"tags": "new"}', "attributes.tags", "list" },
    { product '"attributes": {"temperature": {"from": 5, "to": 1}}', "attributes.temperature" },
    { product '"attributes": {"name": "Tent"}', "attributes.name", "localized" },
    { product '"attributes": {"code": "ridge-2"}', "code", "ridge-2" },
    { product '"localized": {"en-US": {"attributes": {"code": "x"}}}', "localized.en-US.attributes.code" },
    { product '"localized": {"english please": {}}', "localized.english please" },
    { product '"references": [{"name": "brand"}]', "references[1]", "pk" },
    { product '"references": [{"name": "brand", "pk": 1}, {"name": "brand", "pk": 1}]', "references", "twice" },
    { product '"references": [{"name": "parameter", "pk": 11, "group": 2}]', "parameter", "11" },
    { product '"price_handling": "FIRST_OCCURENCE"', "price_handling", "'FIRST_OCCURRENCE'" },
    { product '"partial": true', "partial" },
    { prices '"tax_rate": 21', "prices[1]", "with_tax" },
    { prices '"with_tax": "1.005"', "prices[1].with_tax" },
    { prices('"with_tax": 1, "id": 4', '"with_tax": 2, "id": 4, "inner_record": 1'), "prices", "twice" },
    { prices('"with_tax": 1, "validity": {"to": "2024-01-01T00:00:00+00:00"}',
      '"with_tax": 2, "validity": {"from": "2024-01-01T01:00:00+01:00"}'), "prices", "overlap" },
    { '{"type": "category", "pk": 1, "parent": 3}', "category", "parent" },
  },
}

describe("an import keeps nothing, and names the file, line and field, for", function()
  local shop, before
  before_each(function()
    shop = fixture.example_shop()
    before = fixture.contents(shop)
  end)
  after_each(fixture.clean_up)

  for code, cases in pairs(CASES) do
    for _, case in ipairs(cases) do
      it(case[1]:gsub("[^ -~]", "?"), function()
        local path = fixture.file("feed.jsonl", { '{"type": "brand", "pk": 1}', "", case[1], '{"type": "brand"}' })
        fails(code, { path .. ":3: ", case[2], case[3] }, shop:import(path))
        assert.same(before, fixture.contents(shop))
      end)
    end
  end

  it("a record in the second file of a replacement", function()
    local path = fixture.file("more.jsonl", { product '"attributes": {"weight": true}' })
    fails("invalid_entity", { path .. ":1: ", "weight" },
      shop:import({ fixture.EXAMPLE_SHOP, path }, { replace = true }))
    assert.same(before, fixture.contents(shop))
  end)

  it("an entity above its schema", function()
    local path = fixture.file("feed.jsonl", { '{"type": "review"}', '{"schema": "review"}' })
    fails("invalid_entity", { path .. ":1: ", "'review'" }, shop:import(path))
    assert.same(before, fixture.contents(shop))
  end)

  it("a record of an iterator, by its number", function()
    fails("invalid_entity", { "record 2", "attributes.weight" },
      shop:import(fixture.each { { type = "brand" }, { type = "product", attributes = { weight = true } } }))
    assert.same(before, fixture.contents(shop))
  end)
end)
