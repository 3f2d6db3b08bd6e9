-- What a profile comes to on one catalog: what it says, and the defaults for the rest.
local core = require "vitrine.core"
local facets = require "vitrine.resty.profile.facets"
local failure = require "vitrine.failure"
local markets = require "vitrine.resty.profile.markets"
local sorted_keys = require "vitrine.sorted_keys"

local NO_PRODUCTS = { attributes = {}, associated_data = {}, references = {} }

---@class vitrine.resty.Customer
---@field lists string[] their own price lists, and then the public ones
---@field language string?
---@field currency string?
---@field is_personal boolean? the profile's `customer` has named them

---@class vitrine.resty.Settings
---@field schemas table<string, table> by type
---@field tree string? the reference to the categories
---@field has_search boolean
---@field languages string[] the first is the default
---@field currencies string[] likewise
---@field lists string[]
---@field reference_lists string[]
---@field everyone vitrine.resty.Customer
---@field facets vitrine.resty.Facet[]
---@field facet_named table<string, vitrine.resty.Facet>
---@field references string[] those that the facets are of
---@field all_groups table<string, boolean> by reference: none of its groups is left out
---@field sorts string[]
---@field hit string[]
---@field snippets string[]
---@field name string?
---@field origin string?
---@field photos string?
---@field unknown string[] a message for each name in the profile that the catalog cannot offer; it is left out
---@field edition string differs between settings that differ

local function read_schemas(catalog)
  local schemas = {}
  for _, name in ipairs((failure.check(catalog:types()))) do
    schemas[name] = failure.check(catalog:schema(name))
  end
  return schemas
end

local function find_tree(schemas, product)
  for _, name in ipairs(sorted_keys(product.references)) do
    local reference = product.references[name]
    if not reference.private and (schemas[reference.target or name] or {}).hierarchy then
      return name
    end
  end
end

--- The sorted names of the product's fields in those parts that may be shown and that pass.
local function fields_where(self, parts, passes)
  local found = {}
  for _, part in ipairs(parts) do
    for name, field in pairs((self.schemas.product or NO_PRODUCTS)[part]) do
      local is_public = not (field.private or field.publishes) and (self.languages[1] or not field.localized)
      found[name] = is_public and passes(field, name) or found[name]
    end
  end
  return sorted_keys(found)
end

--- Those of a profile's names that are among the possible ones. Without any, `default`.
local function chosen(self, key, names, possible, default)
  local is_possible, kept = {}, {}
  for _, name in ipairs(possible) do
    is_possible[name] = true
  end
  for _, name in ipairs(names or default) do
    kept[#kept + 1] = is_possible[name] and name or nil
    if names and not is_possible[name] then
      self.unknown[#self.unknown + 1] = ("'%s' has '%s', which the catalog lacks or cannot offer there%s")
        :format(key, name, core.hint(name, possible))
    end
  end
  return kept
end

local function choose_facets(self, possible, names)
  local by_name, all_names, usual = {}, { "options.*" }, {}
  for _, facet in ipairs(possible) do
    by_name[facet.name], all_names[#all_names + 1] = facet, facet.name
    usual[#usual + 1] = facet.is_usual and facet.name or nil
  end
  local function offer(facet)
    if not self.facet_named[facet.name] then
      self.facets[#self.facets + 1], self.facet_named[facet.name] = facet, facet
    end
  end
  for _, name in ipairs(chosen(self, "facets", names, all_names, usual)) do
    for _, facet in ipairs(name == "options.*" and possible or { by_name[name] }) do
      if facet.name == name or facet.kind == "option" then
        offer(facet)
      end
    end
  end
  for _, facet in ipairs(self.facets) do
    if (facet.kind == "reference" or facet.kind == "option") and not self.all_groups[facet.field] then
      self.references[#self.references + 1], self.all_groups[facet.field] = facet.field, true
    end
  end
  for _, facet in ipairs(possible) do
    if facet.kind == "option" and not (self.facet_named[facet.name] or self.facet_named[facet.field]) then
      self.all_groups[facet.field] = nil
    end
  end
end

--- A response is read by paths, in which a dot parts two names.
local function is_plainly_named(_, name)
  return not name:find(".", 1, true)
end

local function choose_fields(self, written)
  local sortable = fields_where(self, { "attributes" }, function(field) return field.sortable end)
  local usual_sorts = {}
  for _, name in ipairs(sortable) do
    usual_sorts[#usual_sorts + 1] = name ~= "quantity" and name or nil
  end
  self.sorts = chosen(self, "sorts", written.sorts, sortable, usual_sorts)

  local shown = fields_where(self, { "attributes", "associated_data", "references" }, is_plainly_named)
  local data = (self.schemas.product or NO_PRODUCTS).associated_data
  shown[#shown + 1] = data.images and not data.images.private and not data.image and "image" or nil
  shown[#shown + 1] = self.currencies[1] and "reference_price"
  self.hit = chosen(self, "hit", written.hit, shown, { "image" })

  local texts = { "attributes", "associated_data" }
  local searched = fields_where(self, texts, function(field) return field.searchable end)
  self.has_search = searched[1] ~= nil
  self.snippets = chosen(self, "snippets", written.snippets, searched,
    fields_where(self, texts, function(field) return field.searchable == "text" or field.searchable == "html" end))
end

--- The same text for equal values, whatever the order of their keys.
local function canonical(value)
  if type(value) ~= "table" then
    return ("%q"):format(tostring(value))
  end
  local members = {}
  for key, member in pairs(value) do
    members[#members + 1] = key .. "=" .. canonical(member)
  end
  table.sort(members)
  return "{" .. table.concat(members, ",") .. "}"
end

--- Raises a failure of the catalog.
---@param written vitrine.resty.Written
---@param catalog vitrine.Catalog
---@return vitrine.resty.Settings
return function(written, catalog)
  local schemas = read_schemas(catalog)
  local product, lists = schemas.product, written.lists or { "sale", "basic" }
  local self = {
    schemas = schemas,
    tree = product and find_tree(schemas, product),
    languages = written.languages or product and markets.languages(catalog, product) or {},
    currencies = written.currencies or product and markets.currencies(catalog, product, lists) or {},
    lists = lists,
    reference_lists = written.reference_lists or { "compare_at", "basic" },
    name = written.name, origin = written.origin, photos = written.photos,
    facets = {}, facet_named = {}, references = {}, all_groups = {}, unknown = {},
  }
  self.everyone = { lists = lists, language = self.languages[1], currency = self.currencies[1] }
  choose_facets(self, product and facets.possible(catalog, self) or {}, written.facets)
  choose_fields(self, written)
  self.edition = core.digest(canonical(self))
  return self
end
