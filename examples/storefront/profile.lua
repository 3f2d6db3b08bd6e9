-- What this shop can offer, worked out from the schemas and a sample of the products, so that it runs on any catalog
-- that has the type "product". A shop with one catalog of its own would write the result down instead.
local q = require "vitrine.query"
local resty = require "vitrine.resty"

local field = resty.field

local SAMPLE = "query(entities('product'), require(page(1, 500), prices(ALL), dataInLanguage()))"
local MOST_CHOICES, LAST_PAGE = 6, 1000000

---@class storefront.Profile
---@field schemas table<string, table> by type
---@field tree string? the reference to the categories
---@field facets string[] the references that have tick boxes
---@field languages string[] each list begins with its default
---@field currencies string[]
---@field lists string[] the price list for everyone, then those for customers
---@field promotions string[] price lists that hold for a time, and then for everyone
---@field former_lists string[] price lists that are only shown, struck through
---@field sorts string[]
---@field orderings table<string, vitrine.Constraint> by sort
---@field has_stock boolean
---@field form vitrine.resty.Form
local Profile = {}
Profile.__index = Profile

--- The definition of an attribute, or an empty one.
function Profile:attribute(entity_type, name)
  return ((self.schemas[entity_type] or {}).attributes or {})[name] or {}
end

--- Whether products have a boolean attribute of that name to filter by.
function Profile:has_flag(name)
  local flag = self:attribute("product", name)
  return flag.type == "boolean" and flag.filterable and not flag.localized
end

function Profile:target(reference)
  return self.schemas.product.references[reference].target or reference
end

--- The attribute that names entities of that type in a URL. Without one, their keys do.
function Profile:slug_attribute(entity_type)
  local code = self:attribute(entity_type, "code")
  return code.unique and code.type == "string" and not code.localized and not code.array and "code" or nil
end

local function sorted_keys(map, before)
  local keys = {}
  for key in pairs(map or {}) do
    keys[#keys + 1] = key
  end
  table.sort(keys, before)
  return keys
end

--- The commonest few, after `favourite` if it is there.
local function commonest(counts, favourite)
  counts[favourite] = counts[favourite] and math.huge
  local names = sorted_keys(counts, function(a, b) return counts[a] > counts[b] or counts[a] == counts[b] and a < b end)
  for i = #names, MOST_CHOICES + 1, -1 do
    names[i] = nil
  end
  return names
end

local function survey(self, products)
  local languages, currencies, lasting, timed, shown = {}, {}, {}, {}, {}
  local function count(counts, name) counts[name] = (counts[name] or 0) + 1 end
  for _, product in ipairs(products) do
    for language in pairs(product.localized) do
      count(languages, language)
    end
    for _, price in ipairs(product.prices) do
      if price.sellable then
        count(currencies, price.currency)
        count(price.validity and timed or lasting, price.list)
      elseif price.list == "compare_at" then
        count(shown, price.list)
      end
    end
  end
  if not next(lasting) then
    lasting = timed
  end
  self.languages, self.currencies = commonest(languages, "en-US"), commonest(currencies, "EUR")
  self.lists, self.promotions = commonest(lasting, "basic"), {}
  self.former_lists = sorted_keys(shown)
  for _, list in ipairs(sorted_keys(timed)) do
    self.promotions[#self.promotions + 1] = not lasting[list] and list or nil
  end
end

local function choose_sorts(self)
  local function sortable(...)
    for _, name in ipairs { ... } do
      local attribute = self:attribute("product", name)
      if attribute.sortable and (self.languages[1] or not attribute.localized) then
        return name
      end
    end
  end
  local rank, date, priced = sortable("popularity", "priority"), sortable("released", "created"), self.currencies[1]
  self.sorts, self.orderings = { "featured" }, {
    featured = rank and q.descending(rank),
    cheapest = priced and q.price_ascending(),
    dearest = priced and q.price_descending(),
    newest = date and q.descending(date),
    name = sortable("name") and q.ascending("name"),
  }
  for _, sort in ipairs { "cheapest", "dearest", "newest", "name" } do
    self.sorts[#self.sorts + 1] = self.orderings[sort] and sort
  end
end

local function make_form(self)
  local priced = self.currencies[1]
  self.has_stock = self:has_flag("in_stock")
  local fields = {
    lang = field.choice(self.languages),
    currency = field.choice(self.currencies),
    -- A real shop takes this from who is signed in, and never from the URL.
    list = field.choice(self.lists),
    sort = field.choice(self.sorts),
    page = field.integer(1, LAST_PAGE),
    all = field.flag(),
    stock = self.has_stock and field.flag("in_stock") or nil,
    min = priced and field.at_least(),
    max = priced and field.at_most(),
  }
  local references = self.schemas.product.references
  for _, name in ipairs(sorted_keys(references)) do
    if not self.tree and (self.schemas[self:target(name)] or {}).hierarchy then
      self.tree = name
    elseif references[name].faceted and not fields[name] then
      self.facets[#self.facets + 1] = name
      fields[name] = field.facet(name, self:slug_attribute(self:target(name)))
    end
  end
  self.form = resty.form(fields)
end

local function discover(catalog)
  local self = setmetatable({ schemas = {}, facets = {} }, Profile)
  local types, message, code = catalog:types()
  for _, name in ipairs(types or {}) do
    if not code then
      self.schemas[name], message, code = catalog:schema(name)
    end
  end
  if code then
    return nil, message, code
  end
  local sample
  sample, message, code = catalog:query(SAMPLE)
  if not sample then
    return nil, message, code
  end
  survey(self, sample.records)
  choose_sorts(self)
  make_form(self)
  return self
end

local profile = {}

local known = setmetatable({}, { __mode = "k" })

--- Worked out once for each open catalog. So reload nginx after a change of the schema, or a new currency.
---@param catalog vitrine.Catalog
---@return storefront.Profile? profile, string? message, vitrine.Code? code
function profile.of(catalog)
  if known[catalog] then
    return known[catalog]
  end
  local found, message, code = discover(catalog)
  known[catalog] = found
  return found, message, code
end

return profile
