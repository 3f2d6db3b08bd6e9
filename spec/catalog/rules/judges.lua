-- A catalog and the oracle with the same records, which must both give what a case says.
local assert = require "luassert"
local Transaction = require "spec.support.oracle.transaction"
local fixture = require "spec.catalog.fixture"
local oracle = require "spec.support.oracle.query"
local phrasing = require "spec.support.random.phrasing"
local syntax = require "spec.support.oracle.syntax"
local tables = require "spec.support.oracle.tables"

local judges = {}

--- `judges.q.equals("a", 1)` is a constraint that both can read.
judges.q = setmetatable({}, { __index = function(_, name)
  return function(...) return syntax.node((name:gsub("_$", "")), { ... }) end
end })

--- Gives a function which asserts that `read` makes `expected` of both answers to a query of products.
function judges.of(records)
  local catalog, transaction = fixture.with(tables.copy(records)), Transaction.begin({})
  for _, record in ipairs(records) do transaction[record.schema and "define" or "put"](transaction, record) end
  local model = transaction:commit()
  return function(expected, read, ...)
    local query = judges.q.query(judges.q.entities "product", ...)
    local text = phrasing.text(query)
    assert.same(expected, read(fixture.ok(catalog:query(text))), text)
    assert.same(expected, read(oracle.response(model, query)), "the oracle: " .. text)
  end
end

return judges
