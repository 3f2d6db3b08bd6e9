-- Catalogs into which each release has imported a first tee, then imported.csv, then a pen without variants.
-- The one called "real" was made with --variants.
local fixture = require "spec.catalog.fixture"
local scratch = require "spec.support.scratch"
local sheets = require "spec.catalog.import.sheets"

local ok = fixture.ok

after_each(fixture.clean_up)

local function ids_of(code)
  local ids = { pk = sheets.product(code).pk }
  for i, variant in ipairs(sheets.product(code).variants) do ids[i] = variant.id end
  return ids
end

for _, name in ipairs { "1", "2", "2-real" } do
  describe("the variants of an earlier import, in format " .. name, function()
    local shop
    before_each(function()
      local bytes = scratch.run("gzip -dc spec/formats/imported-" .. name .. ".vitrine.gz")
      shop = fixture.open(scratch.write(fixture.folder() .. "/shop", bytes))
      sheets.shop = shop
      ok(shop:upgrade())
    end)

    it("become real ones with the same ids, and the copies go", function()
      assert.same({ { pk = 1, 2, 3 }, { "basic/2 10.00", "basic/3 11.00" } }, { ids_of("tee"), sheets.prices("tee") })
      assert.same({ { "007", "TEE-M" }, { "0101", "0102" }, { true, false } },
        { sheets.of_variants("tee", "sku"), sheets.of_variants("tee", "barcode"),
          sheets.of_variants("tee", "in_stock") })
      assert.same({ 2, "size-m" }, { #sheets.labels("tee", "parameter", 2), sheets.labels("tee", "parameter", 2)[2] })
      assert.equal("Cloth", sheets.product("book").variants[2].associated_data.title)
      assert.same({ code = "pen", name = "Pen", sku = "PEN-1", barcode = "555" }, sheets.product("pen").attributes)
      assert.same({}, sheets.codes("product", "isTrue('in_stock'), " .. sheets.having("size-m")))
      local schema = shop:schema("product")
      assert.same({}, { schema.attributes.skus, schema.attributes.barcodes, schema.associated_data.variants })
    end)

    it("are found again by the same export", function()
      local before = { ids_of("bag"), ids_of("tee"), ids_of("book"), ids_of("mug") }
      local imported = ok(shop:import("spec/formats/imported.csv", { currency = "EUR" }))
      assert.same(before, { ids_of("bag"), ids_of("tee"), ids_of("book"), ids_of("mug") })
      assert.same({ 0, 0 }, { #imported:added("product"), #imported:added("parameter") })
      assert.equal("1000.000", sheets.find("parameter", "fill-1kg").attributes.position)
    end)
  end)
end
