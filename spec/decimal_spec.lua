local vitrine = require "vitrine"
local testing = require "vitrine.testing"

local decimal = vitrine.decimal

describe("a decimal", function()
  it("adds, subtracts and multiplies exactly, and keeps its places", function()
    assert.equal("0.3", tostring(decimal(0.1) + 0.2))
    assert.equal("-0.50", tostring(1 - decimal "1.50"))
    assert.equal("24.0790", tostring(decimal "19.90" * "1.21"))
    assert.equal("85070591730234615782833303526249070.6",
      tostring(decimal "9223372036854775807" * "9223372036854775.8"))
    assert.equal("EUR -1250", "EUR " .. -decimal "1.25e3")
    assert.equal(3, decimal("1.500"):places())
  end)

  it("compares by value", function()
    assert.is_true(decimal "1.50" == decimal "1.5" and decimal "-2" < decimal "1.5" and decimal(3) <= decimal "3.0")
    assert.is_false(decimal "10" < decimal "9.99" or decimal(1) == decimal "1.01")
  end)

  for rounding, expected in pairs {
    half_up = "3 -3 4 2 2", half_even = "2 -2 4 2 2", down = "2 -2 3 2 2", up = "3 -3 4 3 2", floor = "2 -3 3 2 2",
    ceiling = "3 -2 4 3 2",
  } do
    it("rounds " .. rounding, function()
      local rounded = {}
      for i, text in ipairs { "2.5", "-2.5", "3.5", "2.01", "2.00" } do
        rounded[i] = tostring(decimal(text):round(0, rounding))
      end
      assert.equal(expected, table.concat(rounded, " "))
    end)
  end

  it("divides to the places that it is told", function()
    assert.equal("33.33", tostring(decimal(100):divide(3, 2)))
    assert.equal("-82.645", tostring(decimal "100.00":divide("-1.21", 3)))
    assert.equal("1.500", tostring(decimal "1.5":round(3)))
  end)

  it("raises rather than lose a digit", function()
    for cause, misuse in pairs {
      ["37 digits"] = function() return decimal "1e30" * "1e30" end,
      ["not a number"] = function() return decimal "1,50" end,
      ["'nil' is not"] = function() return decimal() end,
      ["by zero"] = function() return decimal(1):divide("0.0", 2) end,
      ["must be rounded"] = function() return decimal(1) / 3 end,
      ["places expected"] = function() return decimal(1):round() end,
      ["invalid option"] = function() return decimal(1):round(2, "nearest") end,
    } do
      assert.error_matches(misuse, cause, 1, true)
    end
  end)

  it("goes into an entity, a query and JSON", function()
    local shop = testing.catalog { { schema = "parcel",
      attributes = { weight = { type = "decimal", places = 2, filterable = true } } } }
    assert(shop:upsert { type = "parcel", attributes = { weight = decimal "0.1" + "0.2" } })
    assert.equal(1, shop:query("query(entities('parcel'), filterBy(equals('weight', ?)))", { decimal "0.30" }).total)
    assert.equal("[0.30]", vitrine.encode { decimal "0.30" })
  end)
end)
