-- A search with facets, against OpenSearch's own fuzzy query with an aggregation, on a plain index. The peer has all
-- texts in one field, so that each word is expanded once, its selling prices worked out, and no variants to tell apart.
-- It wants all words, and never relaxes. The two rank in their own ways, so only vitrine's answer is checked, against a
-- file's, and that the peer finds something for most texts.
local index = require "spec.bench.cluster.index"
local queries = require "spec.bench.queries"

local CASES, REHEARSALS = 100, 600

local FIELDS = {
  name = { type = "text", analyzer = "english" }, facets = { type = "keyword" },
  text = { type = "text", analyzer = "english", index_options = "freqs" },
}

local function document_of(shop, product)
  local texts, facets, price = shop:searched(product), {}, math.huge
  for _, holder in ipairs { product, unpack(product.variants or {}) } do
    for _, reference in ipairs(holder.references) do
      facets[#facets + 1] = reference.name ~= "category" and reference.name .. " " .. reference.pk or nil
    end
  end
  for _, cents in pairs(shop.cents(product, "basic")) do price = math.min(price, cents) end
  return { pk = product.pk, name = texts.name, price = price, facets = facets,
    text = table.concat({ texts.name, texts.details, texts.codes, texts.description }, " ") }
end

local function search_of(text)
  return {
    size = queries.SEARCH_SIZE, track_total_hits = true, _source = { "pk", "name", "price" },
    query = { bool = { must = { match = { text = { query = text, fuzziness = "AUTO", operator = "and" } } },
      should = { match = { name = text } } } },
    aggs = { facets = { terms = { field = "facets", size = 10000 } } },
  }
end

--- Two letters of its first long word change places.
local function with_a_slip(text)
  return (text:gsub("(%l%l)(%l)(%l)(%l)", "%1%3%2%4", 1))
end

local function race_of(title, shop, catalog, peer, spell)
  local cases, rehearsals, asked, missed = {}, {}, 0, 0
  for i = 1, CASES do cases[i] = spell(shop.texts[i]) end
  for i = 1, REHEARSALS do rehearsals[i] = spell(shop.texts[CASES + 1 + i % (#shop.texts - CASES)]) end
  local function ask(of, text) return of:query(queries.SEARCH_PAGE, { text = text }) end
  return {
    title = title, cases = cases, rehearsals = rehearsals,
    expected = function(text) return ask(shop:catalog(), text) end,
    ours = { run = function(text) return ask(catalog, text) end },
    theirs = { run = function(text) return index.send("POST", peer .. "/_search", search_of(text)) end,
      gist = function(reply)
        asked, missed = asked + 1, missed + (reply.hits.total.value == 0 and 1 or 0)
        assert(asked < CASES or missed < asked / 2, "the peer finds nothing for most texts")
      end },
  }
end

local search = {}

function search.load(shop)
  return index.of(shop, FIELDS, function(product) return document_of(shop, product) end)
end

function search.races(shop, catalog, peer)
  return {
    race_of("a search with facets", shop, catalog, peer, tostring),
    race_of("the same with a typo", shop, catalog, peer, with_a_slip),
  }
end

return search
