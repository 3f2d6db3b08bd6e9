-- SQLite's FTS5 and Meilisearch, loaded with what vitrine searches. Lent names are copied into each product, tags are
-- taken out of the descriptions, and the selling price is worked out beforehand.
local cjson = require "cjson"
local driver = require "spec.bench.engines.sqlite.driver"
local shop = require "spec.bench.search.shop"
local timing = require "spec.bench.timing"

local peers = { FACETS = { "brand", "parameter" } }

local PRODUCTS = [[query(entities('product'), filterBy(priceInCurrency('EUR'), priceInPriceLists('basic')),
  require(attributes(), associatedData(), references(), prices(NONE), variants()))]]

local function lenders_of(catalog)
  local lenders = {}
  for name, reference in pairs(catalog:schema("product").references) do
    if reference.searchable then
      lenders[name] = {}
      for entity in assert(catalog:each(("query(entities('%s'), require(attributes()))"):format(name))) do
        lenders[name][entity.pk] = entity
      end
    end
  end
  return lenders
end

function peers.documents(catalog)
  local lenders, documents = lenders_of(catalog), {}
  for product in assert(catalog:each(PRODUCTS)) do
    local document = { pk = product.pk, name = product.attributes.name, price = product.selling_price.with_tax,
      description = product.associated_data.description:gsub("<[^>]*>", " ") }
    local codes, details, seen = {}, {}, {}
    for _, holder in ipairs { product, unpack(product.variants) } do
      codes[#codes + 1] = holder.attributes.sku
      for _, reference in ipairs(holder.references) do
        if not seen[reference.name .. reference.pk] then
          seen[reference.name .. reference.pk] = true
          document[reference.name] = document[reference.name] or {}
          table.insert(document[reference.name], reference.pk)
          local lender = (lenders[reference.name] or {})[reference.pk]
          while lender do
            details[#details + 1], lender = lender.attributes.name, lenders[reference.name][lender.parent]
          end
        end
      end
    end
    document.codes, document.details = table.concat(codes, " "), table.concat(details, ", ")
    documents[#documents + 1] = document
  end
  return documents
end

local SMALL = {}
for word in ("a an and at by for from in of on or the to with"):gmatch "%S+" do SMALL[word] = true end

--- Gives two functions of a text: for the first keys that have all its words, and for how many there are.
function peers.fts5(path, documents)
  os.remove(path)
  local db = driver.connect(path)
  db:execute [[pragma mmap_size = 4000000000; pragma locking_mode = exclusive; begin;
    create virtual table t using fts5(name, details, codes, description, content = '', tokenize = 'porter unicode61')]]
  local insert = db:prepare "insert into t(rowid, name, details, codes, description) values(?, ?, ?, ?, ?)"
  for _, it in ipairs(documents) do insert:bind { it.pk, it.name, it.details, it.codes, it.description }:run() end
  db:execute "insert into t(t) values('optimize'); commit"
  local function asker(sql)
    local statement = db:prepare(sql)
    return function(text)
      local words = {}
      for word in text:lower():gmatch "%w+" do words[#words + 1] = not SMALL[word] and '"' .. word .. '"' or nil end
      return statement:bind { table.concat(words, " ") }:list()
    end
  end
  return asker("select rowid from t where t match ? order by bm25(t, 5, 2, 2, 1) limit " .. shop.PAGE_SIZE),
    asker "select count(*) from t where t match ?"
end

--- Gives the seconds that it takes to index the documents.
function peers.load_meilisearch(server, documents)
  server:create { searchableAttributes = { "name", "details", "codes", "description" },
    filterableAttributes = peers.FACETS }
  local lines = {}
  for i, document in ipairs(documents) do lines[i] = cjson.encode(document) end
  return (timing.of(server.add, server, table.concat(lines, "\n")))
end

--- Its total is an estimate, which is its quicker way.
function peers.meilisearch_request(text)
  return { q = text, limit = shop.PAGE_SIZE, facets = peers.FACETS, attributesToRetrieve = { "pk", "name", "price" } }
end

return peers
