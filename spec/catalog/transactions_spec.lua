local vitrine = require "vitrine"
local fixture = require "spec.catalog.fixture"

local ok, fails, matching = fixture.ok, fixture.fails, fixture.matching

local location, shop, before
before_each(function()
  location = fixture.location()
  shop = fixture.example_shop(location)
  before = fixture.contents(shop)
end)
after_each(fixture.clean_up)

local function set(attribute, value)
  return function(entity) entity.attributes[attribute] = value end
end

local function write_all_kinds(tx)
  tx:upsert { type = "product", attributes = { code = "new", novelty = true } }
  tx:update("product", 1, set("code", "changed"))
  tx:delete("product", 2)
  tx:delete_subtree("category", 5)
  tx:define { schema = "review" }
  tx:drop_type("brand")
end

describe("a transaction", function()
  it("commits when its function returns, and passes the results on", function()
    assert.same({ true, "a", nil, 3 }, {
      shop:transaction(function(tx)
        write_all_kinds(tx)
        return "a", nil, 3
      end),
    })
    assert.same({ "category", "parameter", "parameter_group", "product", "review" }, shop:types())
    assert.same({ 1, 61 }, matching(shop, "inSet('code', 'new', 'changed', 'ridge-2')"))
  end)

  it("lasts beyond closing", function()
    ok(shop:transaction(write_all_kinds))
    local committed = fixture.contents(shop)
    shop:close()
    assert.same(committed, fixture.contents(fixture.open(location)))
    assert.not_same(before, committed)
  end)

  it("rolls back when its function raises, and passes the error on", function()
    local reason = { "changed my mind" }
    local succeeded, raised = pcall(shop.transaction, shop, function(tx)
      write_all_kinds(tx)
      error(reason)
    end)
    assert.is_false(succeeded)
    assert.equal(reason, raised)
    assert.same(before, fixture.contents(shop))
    assert.is_true(shop:delete("product", 1))
  end)

  it("stops and rolls back at a call that fails", function()
    local went_on = false
    fails("invalid_entity", "weight", shop:transaction(function(tx)
      write_all_kinds(tx)
      tx:update("product", 3, set("weight", "heavy"))
      went_on = true
    end))
    assert.is_false(went_on)
    assert.same(before, fixture.contents(shop))
  end)

  it("rolls back when the commit finds a clash", function()
    fails("invalid_entity", "ridge-3", shop:transaction(function(tx)
      write_all_kinds(tx)
      tx:update("product", 4, set("code", "ridge-3"))
    end))
    assert.same(before, fixture.contents(shop))
    assert.same({ 3 }, matching(shop, "equals('code', 'ridge-3')"))
  end)

  it("rolls back on a conflict", function()
    local stale = shop:get("product", 9)
    stale.version = 7
    fails("conflict", "product 9", shop:transaction(function(tx)
      write_all_kinds(tx)
      tx:upsert(stale)
    end))
    assert.same(before, fixture.contents(shop))
  end)

  it("sees its own writes in get and update", function()
    ok(shop:transaction(function(tx)
      local pk = tx:upsert { type = "brand", attributes = { name = "a" } }
      tx:update("brand", pk, function(brand) brand.attributes.name = brand.attributes.name .. "b" end)
      assert.equal("ab", tx:get("brand", pk).attributes.name)
      tx:delete("brand", 1)
      assert.is_nil(tx:get("brand", 1))
    end))
  end)

  it("queries the catalog as it was at the start", function()
    ok(shop:transaction(function(tx)
      tx:delete("brand", 1)
      tx:upsert { type = "brand" }
      assert.same({ 1, 2, 3, 4, 5, 6 }, fixture.keys(tx:query("query(entities('brand'))")))
    end))
  end)

  it("shows nothing to readers until it commits", function()
    local reader = fixture.open(location, { read_only = true })
    ok(shop:transaction(function(tx)
      write_all_kinds(tx)
      assert.same(before, fixture.contents(reader))
      assert.same({ 2 }, matching(shop, "equals('code', 'ridge-2')"))
    end))
    assert.same({}, matching(reader, "equals('code', 'ridge-2')"))
    assert.equal("boolean", reader:schema("product").attributes.novelty.type)
  end)

  it("raises a version once, however often it writes the entity", function()
    ok(shop:transaction(function(tx)
      tx:update("brand", 1, set("name", "a"))
      tx:update("brand", 1, set("name", "b"))
      tx:upsert(tx:get("brand", 1))
    end))
    assert.equal(2, shop:get("brand", 1).version)
    assert.equal(1, shop:get("brand", 2).version)
  end)

  it("may yield in its function", function()
    local resume = coroutine.wrap(function()
      return shop:transaction(function(tx) tx:delete("brand", coroutine.yield()) end)
    end)
    resume()
    assert.equal(6, shop:count("brand"))
    assert.is_true(resume(1))
    assert.equal(5, shop:count("brand"))
  end)
end)

describe("the final state of a transaction is what counts, so it can", function()
  it("swap unique values", function()
    ok(shop:transaction(function(tx)
      tx:update("product", 1, set("code", "ridge-2"))
      tx:update("product", 2, set("code", "ridge-1"))
    end))
    assert.same({ 1 }, matching(shop, "equals('code', 'ridge-2')"))
  end)

  it("swap a parent and its child", function()
    ok(shop:transaction(function(tx)
      tx:update("category", 1, function(camping) camping.parent = 2 end)
      tx:update("category", 2, function(tents) tents.parent = nil end)
    end))
    assert.same({ 20 }, matching(shop, "withinHierarchy('category', 2), equals('code', 'ember-solo')"))
  end)

  it("move a facet to another group", function()
    local function put_in(group)
      return shop:transaction(function(tx)
        for pk = 61, 62 do
          tx:upsert { type = "product", pk = pk, references = { { name = "parameter", pk = 99, group = group } } }
        end
      end)
    end
    ok(put_in(1))
    ok(put_in(2))
    local response = ok(shop:query("query(entities('product'), filterBy(primaryKey(61)), require(facetSummary()))"))
    assert.equal(2, response.facets[1].group)
  end)
end)

describe("deleting in bulk", function()
  it("removes a node and all below it", function()
    assert.same({ true, 10 }, { shop:transaction(function(tx) return tx:delete_subtree("category", 1) end) })
    assert.equal(14, shop:count("category"))
    assert.equal(60, shop:count("product"))
  end)

  it("removes every match of a query, beyond its first page", function()
    local in_stock = "query(entities('product'), filterBy(anyVariant(isTrue('in_stock'))))"
    assert.same({ true, 56 }, { shop:transaction(function(tx) return tx:delete_where(in_stock) end) })
    assert.same({ 4, 18, 36, 45 }, matching(shop, ""))
  end)

  it("drops a type, whose name is then free", function()
    ok(shop:transaction(function(tx) tx:drop_type("brand") end))
    fails("invalid_query", "brand", shop:query("query(entities('brand'))"))
    ok(shop:define { schema = "brand", attributes = { code = { type = "integer" } } })
    assert.equal(0, shop:count("brand"))
  end)
end)

describe("a second writer", function()
  it("gives up after lock_timeout, and can write once the first is done", function()
    local other = fixture.open(location, { lock_timeout = 0.05 })
    ok(shop:transaction(function(tx)
      tx:delete("brand", 1)
      fails("lock_timeout", "", other:delete("brand", 2))
    end))
    assert.is_true(other:delete("brand", 2))
    assert.equal(4, shop:count("brand"))
  end)
end)

describe("a catalog opened read_only", function()
  it("answers queries and refuses every write", function()
    local reader = fixture.open(location, { read_only = true })
    assert.same({ 2 }, matching(reader, "equals('code', 'ridge-2')"))
    fails("read_only", "read", reader:upsert { type = "brand" })
    fails("read_only", "read", reader:update("brand", 1, set("name", "x")))
    fails("read_only", "read", reader:delete("brand", 1))
    fails("read_only", "read", reader:define { schema = "review" })
    fails("read_only", "read", reader:transaction(write_all_kinds))
    fails("read_only", "read", reader:import(fixture.EXAMPLE_SHOP, { replace = true }))
    assert.same(before, fixture.contents(shop))
  end)

  it("does not keep a later handle from writing", function()
    shop:close()
    local reader = fixture.open(location, { read_only = true })
    assert.is_true(fixture.open(location):delete("brand", 1))
    assert.equal(5, reader:count("brand"))
  end)
end)

describe("open and drop", function()
  it("find nothing where a catalog was dropped", function()
    shop:close()
    assert.is_true(vitrine.drop(location))
    fails("not_found", "", vitrine.open(location, { create = false }))
    fails("not_found", "", vitrine.drop(location))
    assert.same({}, fixture.open(location):types())
  end)
end)
