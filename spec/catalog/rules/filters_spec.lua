-- When a filter holds. The rule has a form for a file's columns, for a cluster's clauses and for its script, for a
-- record's references, and one in the oracle. Each case here is asked in the ways that reach them all.
local fixture = require "spec.catalog.fixture"
local judges = require "spec.catalog.rules.judges"
local tables = require "spec.support.oracle.tables"

local q = judges.q

after_each(fixture.clean_up)

local ATTRIBUTES = {
  size = { type = "decimal", places = 1, filterable = true },
  name = { type = "string", filterable = true },
  tags = { type = "string", array = true, filterable = true },
  ages = { type = "integer_range", filterable = true },
  new = { type = "boolean", filterable = true },
}

--- Each product has these as its attributes, and again as those of its one reference.
local VALUES = {
  { size = "1.5", name = "Ärmel", tags = { "a", "b" }, ages = { from = 3, to = 6 }, new = true },
  { size = "2.0", name = "arm", tags = { "b" }, ages = { from = 6 }, new = false },
  { size = "-1.0", name = "" },
  {},
}

local CASES = {
  { q.equals("size", 2), { 2 } },
  { q.equals("size", { bare = "1.55" }), {} },
  { q.lessThan("size", { bare = "1.55" }), { 1, 3 } },
  { q.greaterThan("size", { bare = "1.5" }), { 2 } },
  { q.between("size", { bare = "null" }, { bare = "1.5" }), { 1, 3 } },
  { q.between("size", 2, 1), {} },
  { q.inSet("name", "arm", ""), { 2, 3 } },
  { q.inSet "name", {} },
  { q.greaterThan("name", "z"), { 1 } },
  { q.startsWith("name", ""), { 1, 2, 3 } },
  { q.endsWith("name", "el"), { 1 } },
  { q.contains("name", "rm"), { 1, 2 } },
  { q.like("name", "_rm%"), { 1, 2 } },
  { q.startsWithIgnoreCase("name", "äR"), { 1 } },
  { q.equals("tags", "b"), { 1, 2 } },
  { q.and_(q.equals("tags", "a"), q.equals("tags", "b")), { 1 } },
  { q.not_(q.equals("tags", "a")), { 2, 3, 4 } },
  { q.inRange("ages", 6), { 1, 2 } },
  { q.between("ages", 7, 9), { 2 } },
  { q.isFalse "new", { 2 } },
  { q.not_(q.isTrue "new"), { 2, 3, 4 } },
  { q.isNull "name", { 4 } },
  { q.or_(q.isNull "size", q.and_(q.isNotNull "tags", q.not_(q.isTrue "new"))), { 2, 4 } },
  { q.or_(), {} },
}

local function records()
  local all = { { schema = "product", attributes = ATTRIBUTES, references = { part = { attributes = ATTRIBUTES } } } }
  for pk, values in ipairs(VALUES) do
    all[pk + 1] = { type = "product", pk = pk, attributes = values,
      references = { { name = "part", pk = 1, attributes = values } } }
  end
  return all
end

local function with_a_reference(response)
  return tables.map(response.records, function(record) return (record.references or {})[1] and record.pk end)
end

describe("a filter", function()
  it("holds alike in filterBy, in an order, on a reference, and among a record's references", function()
    local check = judges.of(records())
    for _, case in ipairs(CASES) do
      local filter, keys = case[1], case[2]
      local others = tables.filter(tables.keys(VALUES), function(pk) return not tables.index_of(keys, pk) end)
      check(keys, fixture.keys, q.filterBy(filter))
      check(tables.append(others, keys), fixture.keys, q.orderBy(q.first(q.not_(filter))))
      check(keys, fixture.keys, q.filterBy(q.referenceHavingAttribute("part", filter)))
      check(keys, with_a_reference, q.require(q.references("part", q.filterBy(filter))))
    end
  end)
end)
