local fixture = require "spec.catalog.fixture"

after_each(fixture.clean_up)

describe("a test in any case", function()
  it("knows the cases of all scripts, also where they differ in length", function()
    local records = { { schema = "brand", attributes = { name = { type = "string", filterable = true } } } }
    for pk, name in ipairs { "Škoda", "ΟΔΟΣ", "\226\132\170elvin", "STRAẞE", "𐐀𐐁", "skoda", "50%_" } do
      records[#records + 1] = { type = "brand", pk = pk, attributes = { name = name } }
    end
    local shop = fixture.with(records)
    for filter, keys in pairs {
      ["equalsIgnoreCase('name', 'šKODA')"] = { 1 },
      ["equalsIgnoreCase('name', 'οδος', 'kelvin', 'straße', 'skod')"] = { 2, 3, 4 },
      ["equalsIgnoreCase('name')"] = {},
      ["startsWithIgnoreCase('name', '𐐨')"] = { 5 },
      ["startsWithIgnoreCase('name', 'S')"] = { 4, 6 },
      ["containsIgnoreCase('name', 'K')"] = { 1, 3, 6 },
      ["containsIgnoreCase('name', '%')"] = { 7 },
    } do
      local response = fixture.ok(shop:query(("query(entities('brand'), filterBy(%s))"):format(filter)))
      assert.same(keys, fixture.keys(response), filter)
    end
  end)
end)
