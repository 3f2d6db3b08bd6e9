local fixture = require "spec.catalog.fixture"
local scratch = require "spec.support.scratch"
local sheets = require "spec.catalog.import.sheets"
local vitrine = require "vitrine"

local ok, fails = fixture.ok, fixture.fails
local import, product, prices, outcomes = sheets.import, sheets.product, sheets.prices, sheets.outcomes

local shop
before_each(function() shop = sheets.begin() end)
after_each(fixture.clean_up)

local RANGE = [[
code,name,brand,category,size,price
a,A,Alder,Men > Shoes,S,1
b,B,Birch,Women > Shoes,M,2
c,C,Birch,Women > Shoes,M,3
d,D,Birch,Women > Shoes,M,4
e,E,Birch,Women > Shoes,M,5
]]

local function sync(text, options)
  options = options or {}
  options.sync, options.map = true, { option = "size" }
  return import(text, options)
end

describe("a sync", function()
  before_each(function() ok(sync(RANGE)) end)

  it("deletes what the file lacks and nothing uses, in one commit, and leaves the rest as it is", function()
    ok(shop:update("product", 2, function(b)
      b.attributes.rating, b.prices[2] = 5, { id = 9, list = "member", currency = "EUR", with_tax = 1 }
    end))
    local before, commit = product("b"), shop:info().commit
    assert.same({
      product = { added = { 6 }, changed = { 3 }, unchanged = { 2, 4, 5 }, deleted = { 1 } },
      brand = { deleted = { 1 } }, parameter = { deleted = { 1 } },
    }, outcomes(sync(sheets.replaced(sheets.without(RANGE, "a"), "c,C", "c,Cap") .. "f,F,Birch,,M,6\n")))
    assert.same({ before, commit + 1 }, { product("b"), shop:info().commit })
    assert.same({ "men", "men-shoes", "women", "women-shoes" }, sheets.codes("category"))
    ok(sync("code,name,size,price\nb,B,,1\nc,C,,1\nd,D,,1\ne,E,,1\nf,F,,1\n"))
    assert.same({ 0, 0, 1 }, { shop:count("parameter"), shop:count("parameter_group"), shop:count("brand") })
  end)

  it("undoes each kind of edit in a product whose rows are as they were #file", function()
    ok(import(sheets.SHOPIFY, { replace = true }))
    local pk, imported = product("squall-jacket").pk, product("squall-jacket")
    for _, edit in ipairs {
      function(jacket) jacket.attributes.name = "Other" end,
      function(jacket) jacket.attributes.in_stock = nil end,
      function(jacket) table.insert(jacket.associated_data.images, "more.jpg") end,
      function(jacket) table.remove(jacket.references, 1) end,
      function(jacket) table.insert(jacket.references, { name = "tag", pk = 999 }) end,
      function(jacket) jacket.prices[1].with_tax, jacket.prices[1].without_tax = 1, nil end,
      function(jacket) jacket.prices[1].sellable = false end,
      function(jacket) jacket.variants[1].attributes.quantity = 77 end,
      function(jacket) table.remove(jacket.variants[1].references) end,
      function(jacket) table.insert(jacket.variants, table.remove(jacket.variants, 1)) end,
    } do
      ok(shop:update("product", pk, edit))
      assert.same({ pk }, outcomes(import(sheets.SHOPIFY, { sync = true })).product.changed)
      imported.version = product("squall-jacket").version
      assert.same(imported, product("squall-jacket"))
    end
  end)

  it("keeps a brand that something else refers to #file", function()
    ok(shop:import { { schema = "article", references = { about = { target = "brand" } } },
      { type = "article", references = { { name = "about", pk = 1 } } } })
    assert.is_nil(outcomes(sync(sheets.without(RANGE, "a"))).brand)
  end)

  it("deletes more than a fifth only if it is told to, and never on an empty file #file", function()
    local short = sheets.without(RANGE, "a", "b")
    fails("limit", { "lacks 2 of the 5", "--delete-limit 40" }, sync(short))
    fails("invalid_file", "empty", sync(RANGE:match("^.-\n"), { delete_limit = 100 }))
    fails("invalid_file", "does not go with --sync", sync(short, { replace = true }))
    assert.equal(5, shop:count("product"))
    assert.same({ 1, 2 }, outcomes(sync(short, { delete_limit = 40 })).product.deleted)
  end)

  it("takes several files together as the range #file", function()
    local second = scratch.write(sheets.path .. "2.csv", sheets.without(RANGE, "a", "b", "c"))
    local imported = shop:import({ scratch.write(sheets.path, sheets.without(RANGE, "a", "d", "e")), second },
      { sync = true, currency = "EUR" })
    assert.same({ unchanged = { 2, 3, 4, 5 }, deleted = { 1 } }, outcomes(imported).product)
  end)

  it("of records is about the types that they have", function()
    local imported = shop:import({ shop:get("brand", 2) }, { sync = true, delete_limit = 50 })
    assert.same({ brand = { unchanged = { 2 }, deleted = { 1 } } }, outcomes(imported))
  end)

  it("can be tried, with the report and the failures of a real one", function()
    local before, newer = fixture.contents(shop), sheets.without(RANGE, "a") .. "f,F,Fir,,L,6\n"
    local tried = outcomes(sync(newer, { dry_run = true }))
    fails("invalid_entity", "must be unique", shop:import({ type = "brand", attributes = { code = "birch" } },
      { dry_run = true }))
    assert.same(before, fixture.contents(shop))
    assert.same(tried, outcomes(sync(newer)))
  end)
end)

describe("an import of records", function()
  local TEE = {
    type = "product", pk = 1,
    attributes = { code = "tee", weight = 2, old = true },
    localized = { de = { attributes = { name = "Hemd", note = "neu" } } },
    references = { { name = "brand", pk = 1 }, { name = "tag", pk = 1 }, { name = "parameter", pk = 1, group = 1 },
      { name = "parameter", pk = 2, group = 2 } },
    prices = { { list = "basic", currency = "EUR", with_tax = 121, tax_rate = 21 },
      { list = "member", currency = "EUR", with_tax = 99 } },
  }
  before_each(function()
    ok(shop:import { { schema = "product", attributes = { code = { type = "string", unique = true } } }, TEE,
      { type = "product", pk = 2, attributes = { code = "cap" } } })
  end)

  local function merge(lines, options)
    options = options or {}
    options.merge = true
    return shop:import(fixture.file("changes.jsonl", lines), options)
  end

  it("does not write what is as it is stored, though an upsert does", function()
    local commit = shop:info().commit
    assert.same({ product = { unchanged = { 1 } } }, outcomes(shop:import { TEE }))
    assert.same({ product = { unchanged = { 1, 2 } } },
      outcomes(shop:import(fixture.file("all", fixture.contents(shop)))))
    assert.same({ commit, 1 }, { shop:info().commit, shop:get("product", 1).version })
    assert.same({ product = { added = { 3 }, changed = { 2 }, unchanged = { 1 } } },
      outcomes(shop:import { TEE, { type = "product", pk = 2 }, { type = "product" } }))
    ok(shop:upsert(TEE))
    assert.is_true(shop:get("product", 1).version > 1)
  end)

  it("changes with merge only what a record names", function()
    assert.same({ product = { added = { 3 }, changed = { 1 }, unchanged = { 2 } } }, outcomes(merge {
      '{"schema": "product", "attributes": {"weight": {"filterable": true}}}',
      '{"type": "product", "pk": 1, "attributes": {"weight": 3, "old": null}}',
      '{"type": "product", "attributes": {"code": "tee"}, "localized": {"de": {"attributes": {"name": "Shirt"}}}}',
      '{"type": "product", "pk": 1, "references": [{"name": "brand", "pk": 2}, {"name": "tag", "pk": null}]}',
      '{"type": "product", "pk": 1, "references": [{"name": "parameter", "pk": 3, "group": 2}]}',
      '{"type": "product", "pk": 1, "prices": [{"list": "basic", "currency": "EUR", "with_tax": 242}]}',
      '{"type": "product", "pk": 1, "prices": [{"list": "member", "currency": "EUR", "with_tax": null}]}',
      '{"type": "product", "pk": 1, "prices": [{"list": "basic", "currency": "USD", "with_tax": 5}]}',
      '{"type": "product", "attributes": {"code": "cap"}}',
      '{"type": "product", "attributes": {"code": "new"}}',
      '{"type": "product", "attributes": {"code": "new", "weight": 1}}',
    }))
    local tee = product("tee")
    assert.same({ { code = "tee", weight = 3 }, { name = "Shirt", note = "neu" } },
      { tee.attributes, tee.localized.de.attributes })
    assert.same({ { name = "brand", pk = 2 }, { name = "parameter", pk = 1, group = 1 },
      { name = "parameter", pk = 3, group = 2 } }, tee.references)
    assert.same({ { "basic 242.00", "basic 5.00" }, "200.00" }, { prices("tee"), tee.prices[1].without_tax })
    assert.same({ "tee", "new" }, sheets.codes("product", "greaterThan('weight', 0)"))
  end)

  it("merges variants by id or SKU, and leaves the caller's records as they were #file", function()
    ok(shop:update("product", 2, function(cap)
      cap.variants = { { attributes = { sku = "S", left = 1 } }, { attributes = { sku = "M", left = 1 } } }
    end))
    local record = { type = "product", pk = 2, variants = {
      { id = 1, attributes = { left = vitrine.null } }, { attributes = { sku = "M", left = 5 } },
      { attributes = { sku = "L" } },
    } }
    ok(shop:import({ record }, { merge = true }))
    local variants = product("cap").variants
    assert.same({ { sku = "S" }, { sku = "M", left = 5 }, 3 },
      { variants[1].attributes, variants[2].attributes, variants[3].id })
    assert.is_nil(record.variants[3].id)
  end)

  it("adds nothing with update_only", function()
    local lines = { '{"type": "product", "pk": 7}', "", '{"type": "product", "attributes": {"code": "x"}}' }
    local imported = ok(merge(lines, { update_only = true }))
    local missing = imported:missing()
    assert.same({ "product 7", "product x", 3 }, { missing[1].name, missing[2].name, missing[2].line })
    ok(shop:import({ { type = "product", pk = 1 }, { type = "product", pk = 7 } }, { update_only = true }))
    assert.same({ 2, {} }, { shop:count("product"), shop:get("product", 1).attributes })
    fails("invalid_entity", "already given", shop:import({ TEE, TEE }, { update_only = true }))
  end)

  it("refuses a wrong record to merge with its line #file", function()
    for _, line in ipairs {
      '{"type": "product", "pk": 1, "attributes": 5}', '{"type": "product", "pk": 1, "prices": [1]}',
      '{"type": "product", "pk": "one"}', '{"type": "products", "pk": 1}', '{"pk": 1}', "7",
      '{"type": "product", "pk": 1, "references": {"name": "brand"}}', '{"type": "product", "pk": 1, "colour": 1}',
      '{"type": "product", "pk": 1, "prices": [{"list": "basic", "currency": "EUR", "with_tax": []}]}',
      '{"type": "product", "pk": 1, "prices": [{"list": "x", "currency": "EUR", "id": {}}]}',
      '{"type": "product", "pk": 1, "variants": [5]}', '{"type": "product", "pk": 1, "variants": [{"colour": 1}]}',
      '{"type": "product", "pk": 1, "localized": {"de": {"references": []}}}',
      '{"type": "product", "pk": 1, "localized": {"de": 1}}', '{"type": "product", "pk": 1, "partial": true}',
      '{"type": "product", "pk": 1, "references": [{"name": "brand", "pk": 1, "rank": 1}]}',
    } do
      fails("invalid_entity", "changes.jsonl:2: ", merge { '{"type": "product", "pk": 2, "attributes": null}', line })
    end
    assert.equal("cap", shop:get("product", 2).attributes.code)
  end)

  it("fails, and changes nothing, when its iterator does", function()
    local before = fixture.contents(shop)
    for _, options in ipairs { {}, { replace = true }, { merge = true }, { sync = true, delete_limit = 100 } } do
      local next_record = fixture.each { { schema = "product" }, { type = "product", pk = 1 } }
      fails("invalid_file", "record 3: connection lost",
        shop:import(function() return next_record(), "connection lost" end, options))
    end
    assert.same(before, fixture.contents(shop))
  end)
end)

describe("an export", function()
  it("fails when its sink does", function()
    ok(import(RANGE))
    local lines = 0
    fails("storage", "connection lost", shop:export(function()
      lines = lines + 1
      return lines < 3 or nil, "connection lost"
    end))
    assert.equal(3, lines)
  end)
end)

describe("an import within a transaction", function()
  local function import_in(tx, text)
    return tx:import(scratch.write(sheets.path, text), { currency = "EUR" })
  end

  it("sees what the transaction has written and deleted, and commits with it", function()
    ok(import(RANGE))
    ok(shop:transaction(function(tx)
      tx:update("product", 1, function(a) a.attributes.code = "z" end)
      tx:delete("product", 2)
      tx:upsert { type = "brand", attributes = { code = "fir-trees", name = "Fir" } }
      assert.same({ product = { added = { 6, 7 }, changed = { 1 } } },
        outcomes(import_in(tx, "code,name,brand,sku,price\nz,Z,Fir,Z-1,7\na,A,,,8\nb,B,,,9\n")))
      assert.same({ product = { changed = { 1 } } }, outcomes(import_in(tx, "sku,price\nZ-1,70\n")))
    end))
    assert.same({ { "basic 70.00" }, { "fir-trees" } }, { prices("z"), sheets.labels("z", "brand") })
  end)

  it("leaves nothing if it fails halfway, even where that is caught", function()
    fails("invalid_file", "has not come to its end", shop:transaction(function(tx)
      assert.is_false(pcall(import_in, tx, "code,price\na,1\nb,x\n"))
    end))
    assert.same({}, shop:types())
  end)
end)
