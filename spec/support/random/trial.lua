-- One seeded run: the same random writes and queries go to a catalog and to the oracle, which must always agree.
local Dice = require "spec.support.random.dice"
local Shop = require "spec.support.random.shop"
local Transaction = require "spec.support.oracle.transaction"
local backend = require "spec.support.backend"
local difference = require "spec.support.random.difference"
local entities = require "spec.support.random.entities"
local oracle_schema = require "spec.support.oracle.schema"
local phrasing = require "spec.support.random.phrasing"
local queries = require "spec.support.random.queries"
local query = require "spec.support.oracle.query"
local refusal = require "spec.support.oracle.refusal"
local schemas = require "spec.support.random.schemas"
local syntax = require "spec.support.oracle.syntax"
local tables = require "spec.support.oracle.tables"
local time = require "spec.support.oracle.time"
local vitrine = require "vitrine"
local writes = require "spec.support.random.writes"

local Trial = {}
Trial.__index = Trial

local MANY_KEYS = 250

local for_library = difference.for_library

local function describe(call)
  local subject = type(call[2]) == "table" and call[2].name == "query" and phrasing.text(call[2])
  return call[1] .. " " .. (subject or vitrine.encode(for_library(tables.slice(call, 2)))):sub(1, 3000)
end

--- `size` has the numbers of `products` and `categories`; `plain` makes products simple; `asked` weighs queried types;
--- `variants` is the share of entities that have some.
function Trial.new(seed, size)
  local dice, location = Dice.new(seed), backend.location()
  return setmetatable({
    seed = seed,
    round = 0,
    dice = dice,
    shop = Shop.new(dice, size),
    location = location,
    catalog = assert(backend.open(location)),
    model = {},
    last_write = {},
    tagged = {},
  }, Trial)
end

--- Raises unless the two are alike. `subject()` words what was asked.
function Trial:expect(expected, actual, path, subject)
  local found = difference.first(expected, actual, path)
  if not found then return end
  local last_write = table.concat(tables.map(self.last_write, describe), "\n  ")
  error(("VITRINE_SEED=%d, round %d\n%s\n%s\nlast write:\n  %s"):format(
    self.seed, self.round, found, subject and subject() or "", last_write), 0)
end

--- Both outcomes are `{ result, message, code }`. They must fail with one code, or give one result.
function Trial:expect_outcome(expected, actual, subject)
  self:expect(expected[3], actual[3], "error code", function()
    return ("%s\noracle: %s\nlibrary: %s"):format(subject(), expected[2] or "no error", actual[2] or "no error")
  end)
  self:expect(expected[1], actual[1], "result", subject)
end

--- A tag may be any text that has not stood for other data. Leaves `freshness` in the oracle's form.
function Trial:check_freshness(freshness)
  self:expect("string", type(freshness.tag), "the type of the tag")
  local before = self.tagged[freshness.tag] or self.model
  if before ~= self.model then self:expect(before, for_library(self.model), "the data of " .. freshness.tag) end
  self.tagged[freshness.tag], freshness.tag = self.model, nil
  freshness.valid_until = freshness.valid_until and math.floor(time.datetime(freshness.valid_until) / 1000)
end

function Trial:check_query(tree)
  local form, phrased, parameters = phrasing.any(self.dice, tree)
  local method = self.dice:pick { "query", "query_json" }
  local actual = { self.catalog[method](self.catalog, phrased, parameters) }
  if method == "query_json" and actual[1] then actual[1] = assert(vitrine.decode(actual[1])) end
  if actual[1] and actual[1].freshness then self:check_freshness(actual[1].freshness) end
  local page = tables.map(actual[1] and actual[1].records or {}, function(record) return record.pk end)
  self:expect_outcome({ refusal.catch(query.response, self.model, tree, page) }, actual, function()
    return ("%s, as %s: %s"):format(method, form, phrasing.text(tree))
  end)
end

--- `each` gives the records of one page that holds them all, and `explain` takes what `query` takes.
function Trial:check_walk()
  local tree = queries.to_walk(self.shop, self.model)
  local text = phrasing.text(tree)
  local walk, message, code = self.catalog:each(text)
  local records = walk and vitrine.array {}
  for record in walk or function() end do records[#records + 1] = record end
  table.insert(syntax.find(tree, "require"), syntax.node("strip", { 0, #self.shop.keys.product * 100 }))
  local expected = { refusal.catch(function() return query.response(self.model, tree).records end) }
  self:expect_outcome(expected, { records, message, code }, function() return "each: " .. text end)
  self:expect(code, (select(3, self.catalog:explain(text))), "the error code of explain", function() return text end)
end

function Trial:check_types()
  self:expect(tables.keys(self.model), self.catalog:types(), "types")
  for name, collection in pairs(self.model) do
    local schema = oracle_schema.complete(assert(self.catalog:schema(name)))
    self:expect(collection.schema, for_library(schema), "the schema of " .. name)
    self:expect(#tables.keys(collection.entities), self.catalog:count(name), "the count of " .. name)
  end
end

--- A `get` costs a cluster two round trips, so there it is asked for at most about 200 of a type.
function Trial:check_entities()
  for name, collection in pairs(self.model) do
    local keys = tables.keys(collection.entities)
    for i = 1, #keys, backend.IS_FILE and 1 or math.floor(#keys / 200) + 1 do
      self:expect(collection.entities[keys[i]], self.catalog:get(name, keys[i]), name .. " " .. keys[i])
    end
  end
end

local function call_oracle(transaction, call)
  if call[1] == "update" then return transaction:update(call[2], call[3], writes.editor(call[4], tables.copy)) end
  return transaction[call[1]](transaction, call[2], call[3])
end

--- `target` is a catalog or one of its transactions.
function Trial:call_library(target, call)
  if call[1] == "update" then return target:update(call[2], call[3], writes.editor(call[4], for_library)) end
  if call[1] == "query" or call[1] == "delete_where" then
    return target[call[1]](target, select(2, phrasing.any(self.dice, call[2])))
  end
  if call[3] then return target[call[1]](target, call[2], call[3]) end
  return target[call[1]](target, for_library(call[2]))
end

--- Runs `write` in a transaction of the oracle's, and keeps the new model unless it is refused.
function Trial:write_model(write)
  return { refusal.catch(function()
    local transaction = Transaction.begin(self.model)
    local result = write(transaction)
    self.model = transaction:commit()
    return result
  end) }
end

--- Makes up a transaction's calls while the oracle runs them. `calls` gets the one that is refused too.
function Trial:improvise(transaction, calls, results)
  for _ = 1, self.dice:between(1, 6) do
    local redefine = self.dice:chance(self.shop.size.redefine or 0.08)
    local make = redefine and writes.schema_calls or writes.calls
    for _, call in ipairs(make(self.shop, transaction.catalog, self.model)) do
      calls[#calls + 1] = call
      results[#calls] = call_oracle(transaction, call)
    end
  end
end

local ACTIONS = {}

function ACTIONS.transaction(self)
  local calls, expected_results, results = {}, {}, {}
  local modelled
  local expected = self:write_model(function(transaction)
    modelled = transaction
    self:improvise(transaction, calls, expected_results)
    return true
  end)
  self.last_write = calls
  local actual = { self.catalog:transaction(function(tx)
    for index, call in ipairs(calls) do results[index] = self:call_library(tx, call) end
  end) }
  if expected[3] == "invalid_schema" and actual[3] == "invalid_entity" and modelled:has_written_a_clash() then
    expected[3] = actual[3]
  end
  self:expect_outcome(expected, actual, function() return "transaction" end)
  for index, call in ipairs(calls) do self:expect(expected_results[index], results[index], describe(call)) end
end

function ACTIONS.rollback(self)
  local calls = {}
  refusal.catch(self.improvise, self, Transaction.begin(self.model), calls, {})
  self.last_write = tables.append({ { "roll back", "after" } }, calls)
  local finished, committed = pcall(self.catalog.transaction, self.catalog, function(tx)
    for _, call in ipairs(calls) do self:call_library(tx, call) end
    error("second thoughts")
  end)
  self:expect(false, finished and committed or false, "the commit of a transaction that raised")
end

function ACTIONS.single_call(self)
  local call = writes.single_call(self.shop, self.model)
  self.last_write = { call }
  local expected = self:write_model(function(transaction) return call_oracle(transaction, call) end)
  self:expect_outcome(expected, { self:call_library(self.catalog, call) }, function() return call[1] end)
end

function ACTIONS.generated_key(self)
  local written = entities.new(self.shop, self.model.brand.schema, 1)
  written.pk = nil
  self.last_write = { { "upsert", written } }
  local actual = { self.catalog:upsert(for_library(written)) }
  -- Whether the keys of deleted entities are used again is open, so any key above the stored ones will do.
  local keys = tables.keys(self.model.brand.entities)
  written.pk = math.max(actual[1] or 0, (keys[#keys] or 0) + 1)
  local expected = self:write_model(function(transaction) return transaction:upsert(written) end)
  self:expect_outcome(expected, actual, function() return "upsert without a key" end)
end

function Trial:import(records)
  self.last_write = { { "import", #records } }
  local expected = self:write_model(function(transaction)
    local counts = { schemas = 0, entities = 0 }
    for _, record in ipairs(records) do
      local kind = record.schema and "schemas" or "entities"
      counts[kind] = counts[kind] + 1
      transaction[record.schema and "define" or "put"](transaction, record)
    end
    return counts
  end)
  self:expect_outcome(expected, { self.catalog:import(for_library(records)) }, function() return "import" end)
end

function ACTIONS.import(self)
  local type_name = self.dice:pick { "product", "category" }
  local keys = self.shop:run_of_keys(type_name, math.min(0.6, 300 / #self.shop.keys[type_name]))
  self:import(writes.batch(self.shop, self.model[type_name].schema, keys))
end

function ACTIONS.reopen(self)
  self.catalog:close()
  self.catalog = assert(backend.open(self.location, { create = false }))
end

--- Goes on with what the export imports to: in a new catalog, or in place of the old content.
function ACTIONS.export_and_import(self)
  local records = {}
  assert(self.catalog:export(function(line) records[#records + 1] = assert(vitrine.decode(line)) end))
  -- Among many scattered keys some count as retired that never were, and the oracle does not know which.
  local replace = self.dice:chance(0.5) and self.shop.size.products < MANY_KEYS
  if not replace then
    self.catalog:close()
    self.location = backend.location()
    self.catalog = assert(backend.open(self.location))
  end
  self.last_write = { { "export and import", { replace = replace } } }
  assert(self.catalog:import(records, { replace = replace }))
  self.model = Transaction.imported_anew(self.model, replace)
  self:check_entities()
end

local WEIGHTS = {
  transaction = 28, single_call = 6, rollback = 4, import = 6, reopen = 3, generated_key = 1, export_and_import = 1,
}

local function delete_products(self, keys)
  self.last_write = { { "delete", #keys } }
  local function delete_all(transaction)
    for _, pk in ipairs(keys) do transaction:delete("product", pk) end
    return true
  end
  self:expect(self:write_model(delete_all)[1], (self.catalog:transaction(delete_all)), "the deletion")
end

--- The oracle cannot tell which of many scattered keys count as retired, unless they all are.
local function retire_all_products(self)
  local keys = self.shop.keys.product
  self:import(tables.append({ { schema = "product" } }, tables.map(keys, function(pk)
    return { type = "product", pk = pk }
  end)))
  delete_products(self, keys)
end

function Trial:stock()
  local shop, records = self.shop, schemas.initial(self.dice, self.shop.size.plain)
  if shop.size.products >= MANY_KEYS then retire_all_products(self) end
  local counts = { brand = 3, category = shop.size.categories, product = shop.size.products }
  for _, schema in ipairs(tables.slice(records, 1)) do
    local count = counts[schema.schema]
    local keys = schema.hierarchy and tables.slice(shop.keys[schema.schema], 1, count)
      or self.dice:several(count, count, shop.keys[schema.schema])
    tables.append(records, writes.batch(shop, oracle_schema.complete(schema), keys))
  end
  self:import(records)
  self:expect(shop.size.products, self.catalog:count("product"), "the first count of products")
end

--- Deletes long runs of products and scattered ones, so that later writes meet holes.
function Trial:thin_out()
  delete_products(self, tables.append(self.shop:run_of_keys("product", 0.15), self.shop:some_keys(50, 50, "product")))
end

--- `plan` has the number of `rounds`, and of `writes` and then `queries` in each.
function Trial:play(plan)
  for _ = 1, plan.rounds do
    self.round = self.round + 1
    for _ = 1, plan.writes do ACTIONS[self.dice:weighted(WEIGHTS)](self) end
    self:check_types()
    for _ = 1, plan.queries do self:check_query(queries.new(self.shop, self.model)) end
    if self.dice:chance(0.2) then self:check_walk() end
  end
  self:check_entities()
  assert(self.catalog:check())
end

function Trial:close()
  self.catalog:close()
end

return Trial
