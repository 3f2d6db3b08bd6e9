-- Marks what a search should find in the schemas that a sheet calls for. A catalog that has been without search
-- stays so until a language is named, since indexing its texts makes every later import slower.
local fields = require "vitrine.csv.fields"

local searchable = {}

local ROLES = {
  attributes = { name = "name", skus = "code", sku = "code", barcodes = "code" },
  associated_data = { description = "html", short_description = "html" },
  references = { category = true, brand = true, product_type = true, tag = true, parameter = true },
}

local USUAL_LANGUAGE = "en"

---@class vitrine.csv.Search
---@field is_first boolean the fields that are there already get their roles too
---@field language string?
---@field has_own_language boolean it takes the place of the one that is stored

--- Where names are localized, the language of a sheet is only that of its columns. Nil if nothing is to be marked.
---@param stored table? the products' schema
---@param wanted table
---@param language string?
---@return vitrine.csv.Search?
function searchable.plan(stored, wanted, language)
  local is_first = not fields.any_has(stored, "searchable")
  if stored and is_first and not language then
    return nil
  end
  local is_localized = ((stored or wanted).attributes.name or wanted.attributes.name or {}).localized
  local known = stored and stored.search_language
  return {
    is_first = is_first, has_own_language = language ~= nil and not (is_localized and known),
    language = is_localized and known or language or known or not is_localized and USUAL_LANGUAGE or nil,
  }
end

--- Gives the wanted fields of a product or a label their roles.
---@param wanted table
---@param has_readable_codes boolean they are SKUs or the like, and not parts of URLs
function searchable.mark(wanted, has_readable_codes)
  for part, roles in pairs(ROLES) do
    for field, definition in pairs(wanted[part]) do
      definition.searchable = (part ~= "attributes" or definition.type == "string") and roles[field] or nil
    end
  end
  wanted.attributes.code.searchable = has_readable_codes and "code" or nil
  if wanted.attributes.sku and wanted.attributes.skus then
    wanted.attributes.skus.searchable = nil -- a variant's own SKU finds just that variant
  end
end

--- Carries the roles and the language over to the schema that will be defined.
---@param schema table is changed
---@param wanted table
---@param search vitrine.csv.Search
function searchable.adopt(schema, wanted, search)
  for part in pairs(search.is_first and ROLES or {}) do
    for field, definition in pairs(wanted[part]) do
      local old = schema[part][field]
      if old and old.type == definition.type and not (old.varies and definition.searchable == "name") then
        old.searchable = old.searchable or definition.searchable
      end
    end
  end
  if search.has_own_language or schema == wanted or search.is_first and not schema.search_language then
    schema.search_language = search.language
  end
end

return searchable
