-- SQLite at its best for each kind of query. The rows of a page lie in the order of the tree, each option and the
-- member's price has a column, and what is sold out is not there at all. A whole product is JSON that is ready to
-- send. FTS5 has the texts. Statements are compiled once.
local cjson = require "cjson"
local driver = require "spec.bench.peers.sqlite_driver"
local generate = require "spec.bench.generate.init"
local Shop = require "spec.bench.shop"

local TABLES = [[
  create table offers(node, product, variant, colour, size, cents, primary key(node, product, variant)) without rowid;
  create table facets(node, facet, product, primary key(node, facet, product)) without rowid;
  create table products(pk integer primary key, node, rating, json);
  create index by_rating on products(rating);
  create virtual table texts using fts5(name, details, codes, description, content = '', tokenize = 'porter unicode61');
]]

-- `synchronous = full` flushes the log at every commit, so that it survives a power cut as vitrine's does.
local SETTINGS = [[pragma mmap_size = 4000000000; pragma cache_size = -1000000; pragma temp_store = memory;
  pragma locking_mode = exclusive; pragma synchronous = full;]]

local SQLite = { version = driver.version }
SQLite.__index = SQLite

--- Brands and parameters share one column.
function SQLite.facet_number(reference, pk)
  return reference == "brand" and -pk or pk
end

function SQLite.open(path)
  local db = driver.connect(path)
  db:execute(SETTINGS)
  return setmetatable({ db = db }, SQLite)
end

function SQLite:close()
  self.db:close()
end

function SQLite:rows(sql, values)
  return self.db:prepare(sql):bind(values):rows()
end

--- Adds what vitrine adds to a product that it stores.
local function completed(product)
  for id, price in ipairs(product.prices) do
    price.id, price.sellable, price.tax_rate = id, price.sellable ~= false, tostring(price.tax_rate)
    price.without_tax = ("%.2f"):format(price.with_tax / (1 + price.tax_rate / 100))
  end
  table.sort(product.references, function(a, b) return a.name < b.name or a.name == b.name and a.pk < b.pk end)
  product.version, product.price_handling = 1, product.price_handling or "NONE"
  return product
end

local function add_product(self, shop, product)
  local node, cents = Shop.target(product, "category"), Shop.cents(product, "member", "basic")
  for _, variant in ipairs(product.variants or { product }) do
    if variant.attributes.in_stock then
      self:rows("insert into offers values (?, ?, ?, ?, ?, ?)", { node, product.pk, variant.id or 0,
        Shop.target(variant, "parameter", generate.COLOUR), Shop.target(variant, "parameter", generate.SIZE) or 0,
        cents[variant.id or 0] })
      for _, holder in ipairs { product, variant } do
        for _, reference in ipairs(holder.references) do
          if reference.name ~= "category" then
            self:rows("insert or ignore into facets values (?, ?, ?)",
              { node, SQLite.facet_number(reference.name, reference.pk), product.pk })
          end
        end
      end
    end
  end
  local texts = shop:searched(product)
  self:rows("insert into texts(rowid, name, details, codes, description) values (?, ?, ?, ?, ?)",
    { product.pk, texts.name, texts.details, texts.codes, texts.description })
  self:rows("insert into products values (?, ?, ?, ?)",
    { product.pk, node, product.attributes.rating, cjson.encode(completed(product)) })
end

--- Gives the path of the shop's database, which is kept between runs and so must not be written to.
function SQLite.store(shop)
  return shop:keep("sqlite", "peers/sqlite.lua", function(folder)
    local self = SQLite.open(folder .. "/shop.sqlite")
    self.db:execute("pragma journal_mode = off; begin;" .. TABLES)
    shop:each("product", function(product) add_product(self, shop, product) end)
    self.db:execute "insert into texts(texts) values ('optimize'); commit; vacuum; analyze;"
    self:close()
  end) .. "/shop.sqlite"
end

--- The rows of `queries.counted`: the page as key, cents and total, and the counts as facet and count.
function SQLite:page(node, visit, size)
  return {
    page = self:rows([[select product, min(cents) as lowest, count(*) over () from offers
      where node between ?1 and ?2 and colour = ?3 and size in (?4, ?5) group by node, product
      order by lowest, product limit ?6]], { node.first, node.last, visit.colour, visit.size, visit.other_size, size }),
    counts = self:rows("select facet, count(*) from facets where node between ? and ? group by facet",
      { node.first, node.last }),
  }
end

--- The JSON text of a product.
function SQLite:product(pk)
  return self:rows("select json from products where pk = ?", { pk })[1][1]
end

function SQLite:allow_commits()
  self.db:execute "pragma locking_mode = normal; pragma journal_mode = wal;"
end

--- Sets a product's rating and its first price, durably, and touches only the rows that hold them.
function SQLite:commit(change)
  self:rows("begin immediate", {})
  local row = self:rows([[update products set rating = ?2, json = json_set(json, '$.version', json ->> 'version' + 1,
      '$.attributes.rating', ?2, '$.prices[0].with_tax', ?3, '$.prices[0].without_tax', ?4)
    where pk = ?1 returning node, coalesce(json ->> '$.prices[0].inner_record', 0), json ->> '$.prices[1].list']],
    { change.pk, change.rating, change.with_tax, change.without_tax })[1]
  if row[3] ~= "member" then
    self:rows("update offers set cents = ? where (node, product, variant) = (?, ?, ?)",
      { change.with_tax * 100, row[1], change.pk, row[2] })
  end
  self:rows("commit", {})
end

local SMALL = {}
for word in ("a an and at by for from in of on or the to with"):gmatch "%S+" do SMALL[word] = true end

local function all_words(text)
  local words = {}
  for word in text:lower():gmatch "%w+" do words[#words + 1] = not SMALL[word] and '"' .. word .. '"' or nil end
  return table.concat(words, " ")
end

--- The keys of the best products that have all the words.
function SQLite:search(text, size)
  return self:rows("select rowid from texts where texts match ? order by bm25(texts, 5, 2, 2, 1) limit ?",
    { all_words(text), size })
end

function SQLite:count(text)
  return self:rows("select count(*) from texts where texts match ?", { all_words(text) })[1][1]
end

return SQLite
