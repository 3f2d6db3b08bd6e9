-- What the requests of one call share: the customer, what is on offer, and how the visitor spells what they ticked.
local core = require "vitrine.core"
local failure = require "vitrine.failure"
local memo = require "vitrine.resty.memo"

local call = {}

---@class vitrine.instantsearch.Call
---@field catalog vitrine.Catalog
---@field settings vitrine.resty.Settings
---@field customer vitrine.resty.Customer
---@field names vitrine.instantsearch.Names
---@field product table its schema
---@field parameters table<string, string> of the call's queries
---@field spellings table<vitrine.resty.Facet, table<integer|string, string>> by key, or an attribute's by folded text
---@field prepared table<string, string> parts of queries that its requests share
---@field conditions integer how many its filters have
---@field has_moved boolean a response was of another commit than the one expected
---@field package commit string
---@field package parameter_count integer
local Call = {}
Call.__index = Call

--- A name from the schema or the profile, as it stands in a query.
call.literal = memo(function(name) return "'" .. name:gsub("['\\]", "\\%0") .. "'" end)

---@param list string[]
---@return string
function call.literals(list)
  local literals = {}
  for index, name in ipairs(list) do
    literals[index] = call.literal(name)
  end
  return table.concat(literals, ",")
end

--- What stands in a query for a text of the visitor's.
---@param text string
---@return string
function Call:parameter(text)
  self.parameter_count = self.parameter_count + 1
  local name = "p" .. self.parameter_count
  self.parameters[name] = text
  return "@" .. name
end

--- The facet of that name in the protocol, if it is on offer, and which level of the tree it is.
---@param name string
---@return vitrine.resty.Facet?, integer? level
function Call:facet(name)
  local facet = self.settings.facet_named[name]
  if facet then
    return facet.kind ~= "tree" and facet or nil
  end
  local tree, level = self.settings.facet_named.categories, name:match("^categories%.lvl(%d%d?%d?)$")
  return level and tree and tree.kind == "tree" and tree or nil, level and tonumber(level)
end

--- A widget would list a ticked value twice if it came back in another spelling.
function Call:keep_spelling(facet, key, text)
  self.spellings[facet] = self.spellings[facet] or {}
  self.spellings[facet][key] = text
end

--- A lazy response. Raises a failure of the catalog.
---@param query string
function Call:ask(query)
  local response = failure.check(self.catalog:query_lazy(query, self.parameters))
  self.has_moved = self.has_moved or core.commit_of(response) ~= self.commit
  return response
end

---@return vitrine.instantsearch.Call
function call.new(catalog, settings, customer, names, commit)
  return setmetatable({
    catalog = catalog, settings = settings, customer = customer, names = names, product = settings.schemas.product,
    parameters = {}, parameter_count = 0, spellings = {}, conditions = 0, prepared = {}, commit = commit,
    has_moved = false,
  }, Call)
end

return call
