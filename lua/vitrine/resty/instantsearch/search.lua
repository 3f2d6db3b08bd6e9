-- One request: its query, and the JSON of its result.
local call_of = require "vitrine.resty.instantsearch.call"
local conditions = require "vitrine.resty.instantsearch.conditions"
local core = require "vitrine.core"
local counts = require "vitrine.resty.instantsearch.counts"
local facet_search = require "vitrine.resty.instantsearch.facet_search"
local fields_of = require "vitrine.resty.instantsearch.fields"
local filters = require "vitrine.resty.instantsearch.filters"
local html = require "vitrine.resty.html"
local lazy = require("vitrine").lazy
local memo = require "vitrine.resty.memo"
local names = require "vitrine.resty.instantsearch.names"
local refusal = require "vitrine.resty.instantsearch.refusal"
local write_hits = require "vitrine.resty.instantsearch.hits"

local encode, literal, literals = core.encode, call_of.literal, call_of.literals

local short_json = memo(encode)

local search = {}

local HITS_PER_PAGE, VALUES_PER_FACET = 20, 100
local HEAD = '"index":%s,"query":%s,"nbHits":%d,"exhaustiveNbHits":true,"page":%d,"hitsPerPage":%d,"nbPages":%d,'
  .. '"hits":['
local BY_PRICE = {
  product_price_asc = "priceAscending()", product_price_desc = "priceDescending()",
  product_discount_desc = "discountDescending()",
}

---@class vitrine.instantsearch.Search
---@field given vitrine.instantsearch.Parameters
---@field query string
---@field size integer how many hits it asks for
---@field wanted vitrine.instantsearch.Wanted[]
---@field fields vitrine.instantsearch.Fields?

--- "" for the engine's own: by relevance, or else by key.
local function order_of(call, index)
  if index == "product" then
    return ""
  elseif BY_PRICE[index] and call.customer.currency then
    return BY_PRICE[index]
  end
  for _, name in ipairs(call.settings.sorts) do
    for suffix, constraint in pairs { _asc = "ascending", _desc = "descending" } do
      if index == "product_" .. name .. suffix then
        return ("%s(%s)"):format(constraint, literal(name))
      end
    end
  end
  return refusal.raise(404, "the index '%s' does not exist", index)
end

--- What this customer may buy. An export may keep a product for searches only, or out of them.
local function on_offer(call, has_text)
  local customer, visibility = call.customer, names.attribute(call.product, "visibility")
  local list = { customer.language and ("language(%s)"):format(literal(customer.language)) }
  list[#list + 1] = customer.currency and ("priceInCurrency(%s),priceInPriceLists(LOWEST,%s)")
    :format(literal(customer.currency), literals(customer.lists))
  list[#list + 1] = visibility and visibility.type == "string" and visibility.filterable
    and ("not(equals('visibility','%s'))"):format(has_text and "catalog" or "search") or nil
  return table.concat(list, ",")
end

--- `filters` defines the page, and the other two are the visitor's. Those go into `userFilter`, so that they do not
--- change how a text is understood. Without a text that makes no difference, but the engine would count twice.
local function filter_of(call, given, has_text)
  local kind = has_text and "offer for a text" or "offer"
  call.prepared[kind] = call.prepared[kind] or on_offer(call, has_text)
  local list = { call.prepared[kind] ~= "" and call.prepared[kind] or nil }
  if has_text then
    list[#list + 1] = ("search(%s%s)")
      :format(call:parameter(given.query), given.queryType == "prefixNone" and "" or ",PREFIX")
  end
  if given.filters and given.filters:find("%S") then
    filters.add(list, call, conditions.of_filters(given.filters), "filters")
  end
  local ticked = has_text and {} or list
  if given.facetFilters then
    filters.add(ticked, call, conditions.of_facet_filters(given.facetFilters), "facetFilters", has_text)
  end
  if given.numericFilters then
    filters.add(ticked, call, conditions.of_numeric_filters(given.numericFilters), "numericFilters", has_text)
  end
  local has_user_filter = has_text and ticked[1] ~= nil
  list[#list + 1] = has_user_filter and "userFilter(" .. table.concat(ticked, ",") .. ")" or nil
  return table.concat(list, ","), has_user_filter
end

local function wanted_of(call, given)
  if given.type ~= "facet" then
    return given.facets and counts.wanted(call, given.facets) or {}
  end
  local wanted = counts.wanted_named(call, given.facet or "")
  return wanted and wanted.facet.kind ~= "price" and { wanted }
    or refusal.raise(400, "the parameter 'facet' names '%s', which is not a facet with values", given.facet or "")
end

local function fields_for(call, given, has_text)
  if given.attributesToRetrieve or given.attributesToHighlight or given.attributesToSnippet then
    return fields_of(call, given, has_text)
  end
  local kind, kept = has_text and "fields for a text" or "fields", call.names.prepared
  kept[kind] = kept[kind] or fields_of(call, given, has_text)
  return kept[kind]
end

--- How many hits a request asks for.
---@param given vitrine.instantsearch.Parameters
---@return integer
function search.size(given)
  return given.type == "facet" and 0 or given.length or given.hitsPerPage or HITS_PER_PAGE
end

--- Raises a refusal, or a failure of the catalog.
---@param call vitrine.instantsearch.Call
---@param given vitrine.instantsearch.Parameters
---@return vitrine.instantsearch.Search
function search.plan(call, given)
  local order = order_of(call, given.indexName or refusal.raise(400, "a request lacks the parameter 'indexName'"))
  local has_text, size = given.query ~= nil and given.query:find("%S") ~= nil, search.size(given)
  if has_text and not call.settings.has_search then
    refusal.raise(400, "the parameter 'query' is not supported: no field of the catalog is searchable")
  end
  local filter, has_user_filter = filter_of(call, given, has_text)
  local wanted, fields = wanted_of(call, given), size > 0 and fields_for(call, given, has_text) or nil
  local list = { ("strip(%d,%d)"):format(given.offset or (given.page or 0) * size, size) }
  if fields then
    list[2] = fields.requirements ~= "" and fields.requirements or nil
    list[#list + 1] = (fields.has_reference_price or order == BY_PRICE.product_discount_desc)
      and ("referencePrice(%s)"):format(literals(call.settings.reference_lists)) or nil
  end
  local limit = given.type ~= "facet" and (given.maxValuesPerFacet or VALUES_PER_FACET) or nil
  counts.require(list, call, wanted, limit, has_user_filter)
  local query = "query(entities('product'),filterBy(" .. filter .. "),"
    .. (fields and order ~= "" and "orderBy(" .. order .. ")," or "") .. "require(" .. table.concat(list, ",") .. "))"
  return { given = given, query = query, size = size, wanted = wanted, fields = fields }
end

local function facet_order(settings)
  local order = {}
  for index, facet in ipairs(settings.facets) do
    order[index] = encode(facet.kind == "tree" and "categories.lvl0" or facet.name)
  end
  return '"facets":{"order":[' .. table.concat(order, ",") .. "]},"
end

local function banners_of(call, data)
  local banners, photos = {}, call.settings.photos
  for _, item in ipairs(data) do
    local path = type(item) == "table" and item.banner
    local url = type(path) == "string"
      and html.safe_url(photos and not path:find("://", 1, true) and photos .. path or path)
    local link = url and html.safe_url(item.link)
    banners[#banners + 1] = url and { image = { urls = { { url = url } } }, link = link and { url = link } } or nil
  end
  return banners[1] and ',"widgets":{"banners":' .. encode(banners) .. "}" or ""
end

--- The order of facets, and what search rules have to say.
local function rendering_of(call, response, orders)
  local kept = call.names.prepared
  kept.order = kept.order or facet_order(call.settings)
  local redirect, data = lazy.get(response, "search.redirect", "search.data")
  data = data and lazy.plain(data)
  return (data and ',"userData":' .. encode(data) or "") .. ',"renderingContent":{"facetOrdering":{', kept.order,
    '"values":{' .. table.concat(orders, ",") .. "}}" .. (data and banners_of(call, data) or "")
    .. (redirect and ',"redirect":{"url":' .. encode(redirect) .. "}" or "") .. "}"
end

--- Adds the result to the pieces of the JSON. Raises a failure of the catalog.
---@param out (string|integer)[]
---@param call vitrine.instantsearch.Call
---@param planned vitrine.instantsearch.Search
---@param is_only_counts boolean it follows another request, and asks for one facet's counts without that one's filter
function search.answer(out, call, planned, is_only_counts)
  local given, size, started = planned.given, planned.size, core.clock()
  local response = call:ask(planned.query)
  local total, records = lazy.get(response, "total", "records")
  out[#out + 1] = ('{"processingTimeMS":%d,"exhaustiveFacetsCount":true,')
    :format(math.ceil((core.clock() - started) * 1000))
  if given.type == "facet" then
    out[#out + 1] = '"facetHits":' .. facet_search(counts.list(call, planned.wanted[1], response), given) .. "}"
    return
  end
  out[#out + 1] = HEAD:format(short_json(given.indexName), short_json(given.query or ""), total, given.page or 0, size,
    size > 0 and math.ceil(total / size) or 0)
  if planned.fields then
    write_hits(out, call, planned.fields, given, records)
  end
  out[#out + 1] = (given.offset or given.length) and ('],"offset":%d,"length":%d'):format(given.offset or 0, size)
    or "]"
  local orders = not is_only_counts and {} or nil
  if given.facets then
    counts.write(out, call, planned.wanted, response, given.maxValuesPerFacet or VALUES_PER_FACET, orders)
  end
  if orders then
    local at = #out
    out[at + 1], out[at + 2], out[at + 3] = rendering_of(call, response, orders)
  end
  out[#out + 1] = "}"
end

return search
