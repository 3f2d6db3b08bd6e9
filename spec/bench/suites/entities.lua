-- Whole products by their keys, and commits of one product, against SQLite.
local cjson = require "cjson"
local vitrine = require "vitrine"
local difference = require "spec.bench.difference"
local random = require "spec.bench.generate.random"
local race = require "spec.bench.race"
local readers = require "spec.bench.readers"
local report = require "spec.bench.report"
local scratch = require "spec.support.scratch"
local SQLite = require "spec.bench.peers.sqlite"

local READS, COMMITS, COMMIT_ROUNDS = 300, 200, 3
local BY_KEY = "query(entities('product'), filterBy(primaryKey(%s)), "
  .. "require(attributes(), associatedData(), prices(ALL), references()))"

local function by_key(keys)
  return BY_KEY:format(table.concat(keys, ", "))
end

local function each_of(sqlite, keys, convert)
  local records = {}
  for i, pk in ipairs(keys) do records[i] = convert(sqlite:product(pk)) end
  return records
end

local function read_cases(products, count)
  local cases = {}
  for i = 1, READS do
    local keys = random.keys(count, products)
    table.sort(keys)
    cases[i] = { keys = keys, query = by_key(keys) }
  end
  return cases
end

local function race_tables(catalog, sqlite, cases)
  local function records(response) return response.records end
  return unpack(race(cases, {
    { run = function(case) return { records = each_of(sqlite, case.keys, cjson.decode) } end, gist = records },
    { run = function(case) return catalog:query(case.query) end, gist = records },
  }))
end

--- Here both sides also read every field.
local function race_reading(catalog, sqlite, cases)
  for _, case in ipairs(cases) do case.weight = readers.weight(each_of(sqlite, case.keys, cjson.decode)) end
  return unpack(race(cases, {
    { run = function(case) return readers.check(case, readers.products(each_of(sqlite, case.keys, cjson.decode))) end },
    { run = function(case) return readers.check(case, readers.products_lazily(catalog:query_lazy(case.query))) end },
  }))
end

local function race_text(catalog, sqlite, cases)
  return unpack(race(cases, {
    { run = function(case) return "[" .. table.concat(each_of(sqlite, case.keys, tostring), ",") .. "]" end,
      gist = cjson.decode },
    { run = function(case) return catalog:query_json(case.query) end,
      gist = function(text) return cjson.decode(text).records end },
  }))
end

--- Gives a function that makes a new change of a product each time, as a commit that changes nothing is not made.
local function changer()
  local number = 0
  return function(pk)
    number = number + 1
    return { pk = pk, rating = 100 + number, without_tax = 100 * number .. ".00", with_tax = 121 * number .. ".00" }
  end
end

local function copy(path, to)
  assert(select(2, scratch.run(("cp -- %s %s && sync"):format(scratch.quote(path), scratch.quote(to)))) == 0)
  return to
end

local function race_commits(bench, shop)
  local catalog = assert(vitrine.open(copy(shop.store, bench.temporary .. "/written.vitrine")))
  local sqlite = SQLite.open(copy(SQLite.store(shop), bench.temporary .. "/written.sqlite"))
  bench.defer(function() catalog:close() sqlite:close() end)
  sqlite:allow_commits()
  local keys, theirs, ours = random.keys(COMMITS, shop.products), changer(), changer()
  local times = race(keys, {
    { run = function(pk) return sqlite:commit(theirs(pk)) or true end },
    { run = function(pk)
      local change = ours(pk)
      return assert(catalog:update("product", pk, function(product)
        product.attributes.rating = change.rating
        product.prices[1].with_tax, product.prices[1].without_tax = change.with_tax, change.without_tax
      end))
    end },
  }, { rounds = COMMIT_ROUNDS, turn = 20 })
  for _, pk in ipairs(keys) do
    local found = difference(assert(catalog:query(by_key { pk })).records[1], cjson.decode(sqlite:product(pk)))
    assert(not found, ("after the commits, product %d differs at %s"):format(pk, found))
  end
  return unpack(times)
end

local suite = {}

function suite.prepare(bench)
  return SQLite.store(bench.shop())
end

function suite.run(bench)
  local shop, sqlite = bench.shop(), SQLite.open(suite.prepare(bench))
  bench.defer(function() sqlite:close() end)
  local catalog, print_row = shop:catalog(), report.table({ "measure", "SQLite", "vitrine", "ratio" }, 40)
  local function print_pair(title, theirs, ours)
    print_row { title, report.ms(theirs.p50), report.ms(ours.p50), report.ratio(theirs.p50 / ours.p50) }
  end
  random.seed(2)
  local one, twenty = read_cases(shop.products, 1), read_cases(shop.products, 20)
  print_pair("one product, as tables", race_tables(catalog, sqlite, one))
  print_pair("20 products, as tables", race_tables(catalog, sqlite, twenty))
  print_pair("20 products, read lazily", race_reading(catalog, sqlite, twenty))
  print_pair("20 products, as JSON", race_text(catalog, sqlite, twenty))
  print_pair("a durable commit of one product", race_commits(bench, shop))
end

return suite
