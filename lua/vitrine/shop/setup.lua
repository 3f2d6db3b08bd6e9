-- What follows from a profile's settings alone, and so is prepared once: the URL arguments, the orders and the filters.
local colours = require "vitrine.shop.colours"
local resty = require "vitrine.resty"

local field = resty.field

local setup = {}

local LAST_PAGE = 1000000
local NONE = {}

---@class vitrine.shop.Setup
---@field settings vitrine.resty.Settings
---@field tree string? the reference to the categories
---@field facets string[] the references that have tick boxes
---@field ranks table<string, table<integer, integer>> the place of each group, by reference and key (0 for none)
---@field by_code table<string, boolean> by reference or by folder, such as /p/: a URL has codes there, and not keys
---@field coloured string? the reference that has a group of colours
---@field sorts string[] the first is the default
---@field sorted_by table<string, string?> the attribute behind a sort
---@field has_localized_names boolean? the products'
---@field has_prices boolean
---@field has_slider boolean
---@field flags table<"stock"|"sale", boolean> the tick boxes that are no facets
---@field form vitrine.resty.Form
local Setup = {}
Setup.__index = Setup

--- The definition of a field that visitors may see, or else nil.
---@param part "attributes"|"associated_data"|"references"
---@return table?
function Setup:field(entity_type, part, name)
  local schema = self.settings.schemas[entity_type]
  local defined = schema and schema[part][name]
  return defined and not defined.private and (self.settings.languages[1] or not defined.localized) and defined or nil
end

---@return string entity_type
function Setup:target(reference)
  return self.settings.schemas.product.references[reference].target or reference
end

--- Whether a URL names entities of that type by the attribute `code`. Otherwise their keys do.
---@return boolean
function Setup:has_codes(entity_type)
  local code = self:field(entity_type, "attributes", "code") or NONE
  return code.unique == true and code.type == "string" and not code.localized and not code.array
end

---@param self vitrine.shop.Setup
local function choose_sorts(self)
  local is_offered, attributes = {}, (self.settings.schemas.product or NONE).attributes or NONE
  for _, name in ipairs(self.settings.sorts) do
    is_offered[name] = name
  end
  local function sortable(name)
    local attribute = attributes[name]
    return attribute and attribute.sortable and not attribute.localized and name or nil
  end
  local discount = self.settings.reference_lists[1] and "discount"
  self.sorts = self.has_prices and { "featured", "cheapest", "dearest", discount } or { "featured" }
  self.sorted_by = { featured = sortable "popularity" or sortable "priority",
    newest = is_offered.released or is_offered.created, name = is_offered.name }
  for _, sort in ipairs { "newest", "name" } do
    self.sorts[#self.sorts + 1] = self.sorted_by[sort] and sort
  end
end

---@param self vitrine.shop.Setup
local function make_form(self)
  local settings = self.settings
  local function choice(words) -- the default is the customer's
    local chosen = field.choice(words)
    chosen.default = nil
    return chosen
  end
  local stock = settings.facet_named.in_stock and self:field("product", "attributes", "in_stock") or NONE
  self.flags.stock = stock.type == "boolean" and not stock.localized
  local fields = {
    lang = choice(settings.languages),
    currency = choice(settings.currencies),
    sort = field.choice(self.sorts),
    page = field.integer(1, LAST_PAGE),
    all = field.flag(),
    stock = self.flags.stock and field.flag() or nil,
    min = self.has_slider and field.at_least() or nil,
    max = self.has_slider and field.at_most() or nil,
    limits = choice(settings.currencies), -- that of `min` and `max`, if it is not the page's
    q = settings.has_search and field.text() or nil,
    words = settings.has_search and field.flag() or nil, -- the search is for the words alone
    open = field.text(), -- the group that shows all of its boxes
    find = field.text(), -- among those
    groups = field.flag(),
    variant = field.text(), -- one that is gone, or another platform's from an old link, is no error
    photo = field.text(),
  }
  for _, name in ipairs(settings.references) do
    if not (fields[name] or name == "min" or name == "max" or name == "q" or name == "stock" or name == "words") then
      self.facets[#self.facets + 1], self.ranks[name] = name, {}
      self.by_code[name] = self:has_codes(self:target(name))
      fields[name] = field.facet(name, self.by_code[name] and "code" or nil)
    end
  end
  self.flags.sale = self.has_prices and settings.reference_lists[1] ~= nil and not fields.sale
  fields.sale = fields.sale or self.flags.sale and field.flag() or nil
  self.form = resty.form(fields)
end

---@param settings vitrine.resty.Settings
---@return vitrine.shop.Setup
function setup.new(settings)
  local self = setmetatable({
    settings = settings, tree = settings.tree, facets = {}, ranks = {}, by_code = {}, flags = {},
    has_prices = settings.currencies[1] ~= nil, has_slider = settings.facet_named.price ~= nil,
  }, Setup)
  self.has_localized_names = (self:field("product", "attributes", "name") or NONE).localized
  choose_sorts(self)
  make_form(self)
  self.by_code["/p/"], self.by_code["/t/"] = self:has_codes "product", self.by_code.product_type
  self.by_code["/c/"] = self.tree and self:has_codes(self:target(self.tree))
  for rank, facet in ipairs(settings.facets) do
    if self.ranks[facet.field] and facet.kind ~= "attribute" then
      self.ranks[facet.field][facet.group or 0] = rank
      self.coloured = self.coloured or colours.is_group(facet.code) and facet.field or nil
    end
  end
  return self
end

return setup
