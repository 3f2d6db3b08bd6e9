-- SQLite at its best for `pages.counted`: its rows lie in the order of the tree, each option and the member's price has
-- a column, what is sold out is not in the tables at all, and the statements are compiled once.
local driver = require "spec.bench.engines.sqlite.driver"
local pages = require "spec.bench.shop.pages"
local real_shop = require "spec.bench.generate.real_shop"
local survey = require "spec.bench.shop.survey"

local TABLES = [[
  pragma journal_mode = off; pragma mmap_size = 4000000000; pragma cache_size = -1000000; pragma temp_store = memory;
  create table offers(node, product, variant, colour, size, cents, primary key(node, product, variant)) without rowid;
  create table facets(node, facet, product, primary key(node, facet, product)) without rowid;]]

local PAGE = [[select product, min(cents) as lowest, count(*) over () from offers
  where node between ?1 and ?2 and colour = ?3 and size in (?4, ?5)
  group by node, product order by lowest, product limit ]] .. pages.SIZE

local COUNTS = "select facet, count(*) from facets where node between ?1 and ?2 group by facet"

local sqlite = { version = driver.version }

--- Brands and parameters share one column.
function sqlite.facet_number(reference, pk)
  return reference == "brand" and -pk or pk
end

function sqlite.cents(amount)
  return tonumber((amount:gsub("%.", "")))
end

local function member_prices(product)
  local cents = {}
  for _, price in ipairs(product.prices) do
    local owner = price.inner_record or 0
    if price.list == "member" or (price.list == "basic" and not cents[owner]) then
      cents[owner] = sqlite.cents(price.with_tax)
    end
  end
  return cents
end

local function add_product(db, nodes, product)
  local node, cents = nodes[survey.target(product, "category")].first, member_prices(product)
  local add_offer = db:prepare "insert into offers values (?, ?, ?, ?, ?, ?)"
  local add_facet = db:prepare "insert or ignore into facets values (?, ?, ?)"
  for _, variant in ipairs(product.variants or { product }) do
    if variant.attributes.in_stock then
      add_offer:bind({ node, product.pk, variant.id or 0, survey.target(variant, "parameter", real_shop.COLOUR),
        survey.target(variant, "parameter", real_shop.SIZE), cents[variant.id or 0] }, 6):run()
      for _, holder in ipairs { product, variant } do
        for _, reference in ipairs(holder.references) do
          if reference.name ~= "category" then
            add_facet:bind { node, sqlite.facet_number(reference.name, reference.pk), product.pk }:run()
          end
        end
      end
    end
  end
end

--- Gives a function that answers a visit with the rows of the page and of the counts.
function sqlite.load(path, surveyed)
  os.remove(path)
  local db = driver.connect(path)
  db:execute(TABLES .. "begin;")
  survey.each(surveyed.path, "product", function(product) add_product(db, surveyed.nodes, product) end)
  db:execute "commit; vacuum; analyze;"
  local page, counts = db:prepare(PAGE), db:prepare(COUNTS)
  return function(visit, depth)
    local node = surveyed.nodes[visit.path[depth]]
    return {
      page = page:bind { node.first, node.last, visit.colour, visit.size, visit.other_size }:rows(),
      counts = counts:bind { node.first, node.last }:rows(),
    }
  end
end

return sqlite
