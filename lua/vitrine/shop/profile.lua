-- What this shop can offer, worked out from the schemas and a survey of the products, so that it runs on any catalog
-- that has the type "product". A shop with one catalog of its own would write the result down instead.
local colours = require "vitrine.shop.colours"
local q = require "vitrine.query"
local resty = require "vitrine.resty"
local survey = require "vitrine.shop.survey"

local field = resty.field

local LAST_PAGE = 1000000
--- The lists that imports write. Queries name them even while they are empty, so a first sale shows at once.
local SALE, FORMER = "sale", "compare_at"

---@class vitrine.shop.Profile
---@field schemas table<string, table> by type
---@field references table<string, table> the product's
---@field tree string? the reference to the categories
---@field by_type boolean? most products are in no category, so the menu has their types
---@field facets string[] the references that have tick boxes
---@field coloured string? the one of them that has a group of colours
---@field languages string[] each list begins with its default
---@field currencies string[]
---@field lists string[] the price list for everyone, then those for customers
---@field promotions string[] price lists that are for everyone while they hold
---@field struck_lists string[] where the price to strike through comes from
---@field rates table<string, number> see vitrine.shop.Survey
---@field sorts string[]
---@field orderings table<string, vitrine.Constraint> by sort
---@field has_stock boolean?
---@field on_sale vitrine.resty.Field? the tick box "On sale", unless a reference has taken its name
---@field has_search boolean
---@field edition string differs between profiles that give different pages
---@field form vitrine.resty.Form
local Profile = {}
Profile.__index = Profile

local NONE = {}

--- The definition of an attribute, or an empty one.
function Profile:attribute(entity_type, name)
  local schema = self.schemas[entity_type]
  return schema and schema.attributes[name] or NONE
end

--- Whether products can be filtered by an attribute of that name and type.
function Profile:can_filter(name, value_type)
  local attribute = self:attribute("product", name)
  return attribute.type == value_type and attribute.filterable and not attribute.localized
end

--- Those of the names that products have in that part of their schema; nil for none.
---@param part "attributes"|"associated_data"|"references"
---@return string[]?
function Profile:existing(part, ...)
  local found = {}
  for _, name in ipairs { ... } do
    local defined = self.schemas.product[part][name]
    found[#found + 1] = defined and (self.languages[1] or not defined.localized) and name or nil
  end
  return found[1] and found
end

function Profile:target(reference)
  return self.references[reference].target or reference
end

--- The attribute that names entities of that type in a URL. Without one, their keys do.
function Profile:slug_attribute(entity_type)
  local code = self:attribute(entity_type, "code")
  return code.unique and code.type == "string" and not code.localized and not code.array and "code" or nil
end

local function sorted_keys(map)
  local keys = {}
  for key in pairs(map) do
    keys[#keys + 1] = key
  end
  table.sort(keys)
  return keys
end

local function read_schemas(self, catalog, types)
  for _, entity_type in ipairs(types) do
    local schema, message, code = catalog:schema(entity_type.name)
    if not schema then
      return nil, message, code
    end
    self.schemas[entity_type.name] = schema
  end
  local product = self.schemas.product or NONE
  self.references = product.references or NONE
  for _, name in ipairs(sorted_keys(self.references)) do
    self.tree = self.tree or (self.schemas[self:target(name)] or NONE).hierarchy and name or nil
  end
  for _, part in ipairs { "attributes", "associated_data" } do
    for _, defined in pairs(product[part] or NONE) do
      self.has_search = self.has_search or defined.searchable ~= nil
    end
  end
  return true
end

local function take_findings(self, found)
  self.languages, self.currencies = found:commonest("languages", "en-US"), found:commonest("currencies", "EUR")
  local lasting, products = found:counts("lasting"), found:counts("products")
  self.lists = found:commonest(next(lasting) and "lasting" or "timed", "basic")
  self.promotions, self.struck_lists, self.rates = { SALE }, { FORMER, self.lists[1] }, found.rates
  for _, list in ipairs(sorted_keys(next(lasting) and found:counts("timed") or NONE)) do
    self.promotions[#self.promotions + 1] = list ~= SALE and not lasting[list] and list or nil
  end
  self.by_type = (self.references.product_type or NONE).faceted and (products.unfiled or 0) > (products.filed or 0)
end

local function choose_sorts(self)
  local function sortable(...)
    for _, name in ipairs(self:existing("attributes", ...) or NONE) do
      if self:attribute("product", name).sortable then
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
  self.has_stock = self:can_filter("in_stock", "boolean")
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
    q = self.has_search and field.text() or nil,
    words = self.has_search and field.flag() or nil, -- the search is for the words alone
    open = field.text(), -- the group that shows all of its boxes
    find = field.text(), -- among those
    groups = field.flag(),
    variant = field.text(), -- one that is gone, or another platform's from an old link, is no error
    photo = field.text(),
  }
  for _, name in ipairs(sorted_keys(self.references)) do
    if name ~= self.tree and self.references[name].faceted and not fields[name] then
      self.facets[#self.facets + 1] = name
      fields[name] = field.facet(name, self:slug_attribute(self:target(name)))
    end
  end
  self.on_sale = priced and not fields.sale and field.discounted(1) or nil
  fields.sale = fields.sale or self.on_sale
  self.form = resty.form(fields)
end

local function find_colours(self, catalog)
  for _, name in ipairs(self.facets) do
    local group = self.references[name].group
    if group and self:slug_attribute(group) then
      local response, message, code = catalog:query(q.query(q.entities(group),
        q.filter_by(q.in_set("code", colours.GROUPS))))
      if not response then
        return nil, message, code
      end
      self.coloured = self.coloured or response.total > 0 and name or nil
    end
  end
  return self
end

local function discover(catalog, info, found)
  local self = setmetatable({ schemas = {}, facets = {}, has_search = false }, Profile)
  local succeeded, message, code = read_schemas(self, catalog, info.types)
  if succeeded then
    succeeded, message, code = found:step(catalog, info.commit, self.tree)
  end
  if not succeeded then
    return nil, message, code
  end
  take_findings(self, found)
  choose_sorts(self)
  make_form(self)
  local traits = { tostring(self.by_type), tostring(self.has_search) }
  for _, list in ipairs { self.languages, self.currencies, self.lists, self.promotions, self.facets, self.sorts } do
    traits[#traits + 1] = table.concat(list, ",")
  end
  self.edition = table.concat(traits, ";")
  return find_colours(self, catalog)
end

local profile = {}

local known = setmetatable({}, { __mode = "k" })

--- It follows the catalog: once a second, a request looks for a new commit and takes a step of the survey.
---@param catalog vitrine.Catalog
---@return vitrine.shop.Profile? profile, string? message, vitrine.Code? code
function profile.of(catalog)
  known[catalog] = known[catalog] or { survey = survey.new() }
  local state, now = known[catalog], os.time()
  if state.profile and state.checked == now then
    return state.profile
  end
  state.checked = now
  local info, message, code = catalog:info()
  if info and not (state.is_sound and state.survey:is_current(info.commit)) then
    local found
    found, message, code = discover(catalog, info, state.survey)
    state.profile, state.is_sound = found or state.profile, found ~= nil
  end
  return state.profile, message, code
end

return profile
