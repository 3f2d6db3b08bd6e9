-- How a search scores. The rule has a form for a file's index, for a cluster's script, and for the account that
-- `explain` gives of one record. Each case here asks for the order and for that account.
local fixture = require "spec.catalog.fixture"

after_each(fixture.clean_up)

local PRODUCTS = {
  { name = "Summit Bag", text = "For a wool blanket.", sales = 0 },
  { name = "Alpine Wool Blanket", sales = 1 },
  { name = "Nordic Wool Blanket", sales = 90, new = true },
  { name = "Wool Blanket", sales = 0 },
  { name = "Blanket", sales = 1000, new = true },
}

local CASES = {
  { "wool blanket", "", { 4, 2, 3, 1, 5 } },
  { "wool blnaket", "", { 4, 2, 3, 1, 5 } },
  { "blanket", "", { 5, 4, 2, 3, 1 } },
  { "wool blanket", "boost(1000, isTrue('new'))", { 3, 4, 2, 1, 5 } },
  { "wool blanket", "boost(-99, isTrue('new'))", { 4, 2, 1, 3, 5 } },
  { "wool blanket", "boostBy('sales', 1, 1)", { 4, 3, 2, 1, 5 } },
}

local function shop()
  local records = { { schema = "product", search_language = "en", attributes = {
    name = { type = "string", searchable = "name" }, text = { type = "string", searchable = "text" },
    sales = { type = "integer", sortable = true }, new = { type = "boolean", filterable = true } } } }
  for pk, attributes in ipairs(PRODUCTS) do records[pk + 1] = { type = "product", pk = pk, attributes = attributes } end
  return fixture.with(records)
end

--- The keys in the order of the words and points that `explain` has added up.
local function by_account(explanation)
  local accounts, keys = {}, {}
  for pk, words, points in explanation:gmatch "product (%d+) has (%d+) of the words, and (%-?%d+) points" do
    accounts[#accounts + 1] = { pk = tonumber(pk), score = words * 1e9 + points - pk / 10 }
  end
  table.sort(accounts, function(a, b) return a.score > b.score end)
  for i, account in ipairs(accounts) do keys[i] = account.pk end
  return keys
end

describe("a score", function()
  it("orders the records as its account does", function()
    local catalog = shop()
    for _, case in ipairs(CASES) do
      local query = ("query(entities('product'), filterBy(search('%s')), orderBy(relevance(%s)))")
        :format(case[1], case[2])
      assert.same(case[3], fixture.keys(fixture.ok(catalog:query(query))), query)
      if case[2] == "" then assert.same(case[3], by_account(fixture.ok(catalog:explain(query))), query) end
    end
  end)
end)
