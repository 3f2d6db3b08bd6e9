-- Which fields the hits of a request have, and what a query must fetch for them. A request can only narrow what the
-- profile lists.
local call_of = require "vitrine.resty.instantsearch.call"
local core = require "vitrine.core"
local names = require "vitrine.resty.instantsearch.names"

local literal, literals = call_of.literal, call_of.literals

local SNIPPET_WORDS, MOST_SNIPPET_WORDS = 10, 1000
local OWN_FIELDS = { "name", "price", "brand", "in_stock" }
--- References of which a product has one, so that a hit has a name and not a list.
local SINGLE = { brand = true, product_type = true }
local PRICES = { price = "selling_price.with_tax", reference_price = "selling_price.reference.with_tax" }

---@class vitrine.instantsearch.Field
---@field name string
---@field member string its name as JSON, and a colon
---@field source "attributes"|"associated_data"|"references"|"price"|"image"
---@field definition table in the schema
---@field path string to its value in a record
---@field is_single boolean? it has no list of values
---@field marks ("highlights"|"snippets")? where a record tells which of its words have matched
---@field words integer? of its snippet

---@class vitrine.instantsearch.Fields
---@field shown vitrine.instantsearch.Field[]
---@field highlighted vitrine.instantsearch.Field[] some of those
---@field snippets vitrine.instantsearch.Field[]
---@field requirements string
---@field has_reference_price boolean

--- Whether a list such as `{ "*", "-name", "description:20" }` has a field, and the number after its colon.
local function is_listed(list, name)
  local is_in, number = list == nil, nil
  for _, item in ipairs(list or {}) do
    local listed, digits = item:match("^(.*):(%d+)$")
    if item == "-" .. name then
      return false
    elseif (listed or item) == name or (listed or item) == "*" and not is_in then
      is_in, number = true, tonumber(digits or "")
    end
  end
  return is_in, number
end

local function field_named(call, name)
  local field, language = { name = name, member = core.encode(name) .. ":", definition = {} }, call.customer.language
  if PRICES[name] then
    field.source, field.path = call.customer.currency and "price", PRICES[name]
  elseif name == "image" and not call.product.attributes.image then
    field.source = "image"
  else
    for _, part in ipairs { "references", "associated_data", "attributes" } do
      local definition = call.product[part][name]
      if definition and not definition.private and (language or not definition.localized) then
        field.source, field.definition = part, definition
        field.path = (definition.localized and "localized." .. language .. "." or "") .. part .. "." .. name
        field.is_single = not definition.array and (part ~= "references" or SINGLE[name])
      end
    end
  end
  return field.source and field
end

--- Those of the profile's names that a parameter lists.
local function chosen(call, listed, ...)
  local list, is_seen = {}, { objectID = true }
  for _, offered in ipairs { OWN_FIELDS, ... } do
    for _, name in ipairs(offered) do
      local is_wanted, words = is_listed(listed, name)
      local field = is_wanted and not is_seen[name] and field_named(call, name)
      if field then
        list[#list + 1], is_seen[name] = field, true
        field.words = math.max(math.min(words or SNIPPET_WORDS, MOST_SNIPPET_WORDS), 1)
      end
    end
  end
  return list
end

local function require_values(list, call, self)
  local fetched = { attributes = { names.attribute(call.product, "code") and "code" }, associated_data = {},
    references = {}, price = {} }
  local needs_variants = false
  for _, field in ipairs(self.shown) do
    if field.source == "image" then
      for _, name in ipairs { "images", "image" } do
        local data = call.product.associated_data[name]
        fetched.associated_data[#fetched.associated_data + 1] = data and not data.private and name or nil
      end
      needs_variants = needs_variants or call.product.associated_data.image ~= nil
    else
      table.insert(fetched[field.source], field.name)
      needs_variants = needs_variants or field.definition.varies
      self.has_reference_price = self.has_reference_price or field.name == "reference_price"
    end
  end
  list[#list + 1] = fetched.attributes[1] and ("attributes(%s)"):format(literals(fetched.attributes))
  list[#list + 1] = fetched.associated_data[1] and ("associatedData(%s)"):format(literals(fetched.associated_data))
  list[#list + 1] = fetched.references[1] and ("references(%s)"):format(literals(fetched.references))
  list[#list + 1] = fetched.price[1] and "prices(NONE)"
  list[#list + 1] = needs_variants and "variants(MATCHING)" or nil
end

--- A query has one snippet of a field, so a description that is asked for both ways is cut in both.
local function require_marks(list, self, has_text)
  local has_snippet, with_spans = {}, {}
  for _, field in ipairs(self.snippets) do
    list[#list + 1], has_snippet[field.name] = ("snippet(%s,%d)"):format(literal(field.name), field.words), true
  end
  for _, field in ipairs(self.highlighted) do
    local role = field.definition.searchable
    if role and field.source == "attributes" and role ~= "html" and not field.definition.varies then
      field.marks, with_spans[#with_spans + 1] = has_text and "highlights" or nil, has_text and field.name or nil
    elseif role == "html" or role and has_text then
      field.marks = "snippets"
      list[#list + 1] = not has_snippet[field.name] and ("snippet(%s)"):format(literal(field.name)) or nil
    end
  end
  list[#list + 1] = with_spans[1] and ("highlights(%s)"):format(literals(with_spans))
end

---@param call vitrine.instantsearch.Call
---@param given vitrine.instantsearch.Parameters
---@param has_text boolean
---@return vitrine.instantsearch.Fields
return function(call, given, has_text)
  local settings, list = call.settings, {}
  local self = { shown = chosen(call, given.attributesToRetrieve, settings.hit), highlighted = {}, snippets = {} }
  for _, field in ipairs(self.shown) do
    local is_text = field.is_single and (field.definition.searchable or field.name == "name" or field.name == "brand")
    self.highlighted[#self.highlighted + 1] = is_text and is_listed(given.attributesToHighlight, field.name) and field
      or nil
  end
  for _, field in ipairs(chosen(call, given.attributesToSnippet or {}, settings.hit, settings.snippets)) do
    self.snippets[#self.snippets + 1], field.marks = field.definition.searchable and field or nil, "snippets"
  end
  require_values(list, call, self)
  require_marks(list, self, has_text)
  self.requirements = table.concat(list, ",")
  return self
end
