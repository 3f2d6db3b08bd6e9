-- What the search benchmarks ask of vitrine. nginx and the fresh reader load this too.
local shop = {}

local QUERY = [[query(entities('product'),
  filterBy(search(@text%s), priceInCurrency('EUR'), priceInPriceLists('basic')), require(%s))]]

shop.PAGE_SIZE = 20

--- What a shop asks for its page of results, for a bare list, and for the box while the visitor types.
local WITH_FACETS = "page(1, 20), attributes('name'), prices(NONE), facetSummary()"
shop.PAGE, shop.PAGE_AS_WORDS = QUERY:format("", WITH_FACETS), QUERY:format(", AS_WORDS", WITH_FACETS)
shop.LIST = QUERY:format("", "page(1, 20)")
shop.ALL_WORDS = QUERY:format(", ALL_WORDS, AS_WORDS", "page(1, 20)")
shop.KEYSTROKE = QUERY:format(", PREFIX", "page(1, 5), attributes('name'), highlights('name'), suggestions(5)")

--- Each start of each text that does not end with a space.
function shop.keystrokes(texts)
  local typed = {}
  for _, text in ipairs(texts) do
    for ending in text:gmatch "[^%s\128-\191][\128-\191]*()" do typed[#typed + 1] = text:sub(1, ending - 1) end
  end
  return typed
end

--- A function that answers a text with JSON.
function shop.asker(catalog, query)
  return function(text) return assert(catalog:query_json(query, { text = text })) end
end

return shop
