-- Reads the parameters of one request. Version 5 of the client sends them as JSON, and version 4 as a query string
-- in which every value is a text.
local core = require "vitrine.core"
local refusal = require "vitrine.resty.instantsearch.refusal"

local parameters = {}

---@class vitrine.instantsearch.Parameters
---@field indexName string
---@field type string?
---@field query string?
---@field queryType string?
---@field page integer?
---@field hitsPerPage integer?
---@field offset integer?
---@field length integer?
---@field filters string?
---@field facetFilters table?
---@field numericFilters table?
---@field facets string[]?
---@field maxValuesPerFacet integer?
---@field facet string?
---@field facetQuery string?
---@field maxFacetHits integer?
---@field attributesToRetrieve string[]?
---@field attributesToHighlight string[]?
---@field attributesToSnippet string[]?
---@field highlightPreTag string?
---@field highlightPostTag string?
---@field snippetEllipsisText string?

---@return any never
local function refuse(name, expected)
  return refusal.raise(400, "the parameter '%s' must be %s", name, expected)
end

local function text_up_to(longest)
  return function(value, name)
    return type(value) == "string" and #value <= longest and value
      or refuse(name, ("a text of at most %d bytes"):format(longest))
  end
end

local function integer_up_to(highest)
  return function(value, name)
    local number = type(value) == "string" and tonumber(value:match("^%d+$") or "") or value
    return type(number) == "number" and number % 1 == 0 and number >= 0 and number <= highest and math.floor(number)
      or refuse(name, ("an integer from 0 to %d"):format(highest))
  end
end

local function one_of(first, second)
  return function(value, name)
    return (value == first or value == second) and value or refuse(name, ("'%s' or '%s'"):format(first, second))
  end
end

--- Of decoded JSON.
---@param value any
---@return boolean
function parameters.is_list(value)
  return type(value) == "table" and (value[1] ~= nil or getmetatable(value) == core.array_metatable)
end

--- A bare text is a list of one.
local function list(value, name)
  if type(value) == "string" then
    value = value:find("^%[") and core.decode(value) or value ~= "" and { value } or nil
  end
  return value ~= nil and (parameters.is_list(value) and value or refuse(name, "a list")) or nil
end

local function names(value, name)
  local items = list(value, name)
  for _, item in ipairs(items or {}) do
    if type(item) ~= "string" then
      refuse(name, "a list of names")
    end
  end
  return items
end

local short_text, long_text = text_up_to(100), text_up_to(100000)

local READERS = {
  indexName = long_text, type = one_of("default", "facet"),
  query = long_text, queryType = one_of("prefixLast", "prefixNone"),
  page = integer_up_to(1000000), hitsPerPage = integer_up_to(1000),
  offset = integer_up_to(1000000000), length = integer_up_to(1000),
  filters = long_text, facetFilters = list, numericFilters = list,
  facets = names, maxValuesPerFacet = integer_up_to(1000),
  facet = long_text, facetQuery = text_up_to(200), maxFacetHits = integer_up_to(100),
  attributesToRetrieve = names, attributesToHighlight = names, attributesToSnippet = names,
  highlightPreTag = short_text, highlightPostTag = short_text, snippetEllipsisText = short_text,
}

local function ignore() end

-- These change no result here: a product is one record, and rules have no contexts.
for name in ([[analytics analyticsTags clickAnalytics userToken enableABTest enableReRanking percentileComputation
  responseFields distinct facetingAfterDistinct ruleContexts restrictHighlightAndSnippetArrays]]):gmatch("%S+") do
  READERS[name] = ignore
end

-- These may be sent only with the value that asks for nothing new.
for name, usual in pairs {
  tagFilters = "", optionalFilters = "", optionalWords = "", restrictSearchableAttributes = "", typoTolerance = "true",
  synonyms = "true", enableRules = "true", advancedSyntax = "false", enablePersonalization = "false",
  getRankingInfo = "false", aroundLatLngViaIP = "false", sortFacetValuesBy = "count",
} do
  READERS[name] = function(value)
    local is_empty = value == "[]" or parameters.is_list(value) and value[1] == nil
    if (is_empty and "" or tostring(value)) ~= usual then
      refusal.raise(400, "the parameter '%s' is not supported", name)
    end
  end
end

local function character_of(hex)
  return string.char(tonumber(hex, 16))
end

local function unescaped(text)
  text = text:gsub("%+", " "):gsub("%%(%x%x)", character_of)
  return core.valid_size(text) == #text and text or refuse("params", "UTF-8")
end

local function take(read, name, value)
  local reader = READERS[name] or refusal.raise(400, "the parameter '%s' is not supported", name)
  if value ~= core.null then
    read[name] = reader(value, name)
  end
end

local function is_object(value)
  return type(value) == "table" and not getmetatable(value) and value[1] == nil
end

--- Raises a refusal.
---@param request any decoded JSON
---@return vitrine.instantsearch.Parameters
function parameters.read(request)
  if not is_object(request) then
    refusal.raise(400, "a request must be an object")
  end
  -- With room for what InstantSearch always sends, so that the table does not grow in steps.
  local read = {
    indexName = nil, query = nil, page = nil, hitsPerPage = nil, facets = nil, facetFilters = nil,
    maxValuesPerFacet = nil, highlightPreTag = nil, highlightPostTag = nil,
  }
  local inner = request.params
  if type(inner) == "string" then
    for pair in inner:gmatch("[^&]+") do
      local name, value = pair:match("^([^=]*)=?(.*)$")
      take(read, unescaped(name), unescaped(value))
    end
  elseif inner ~= nil and inner ~= core.null then
    for name, value in pairs(is_object(inner) and inner or refuse("params", "a query string")) do
      take(read, name, value)
    end
  end
  for name, value in pairs(request) do
    if name ~= "params" then
      take(read, name, value)
    end
  end
  return read
end

return parameters
