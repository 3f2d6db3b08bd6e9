-- Which language a sheet's texts are in. A catalog's texts are in no locale until a second language arrives. Then
-- they become those of the first, which is the schema's `default_locale`, so that queries go on as before.
local names = require "vitrine.csv.names"
local TEXTS = require("vitrine.import.patch").TEXTS

local languages = { ASSUMED = "en" }

--- The labels whose names are translated. A brand is the same in every language.
languages.TRANSLATED = { category = true, parameter = true, parameter_group = true }

---@class vitrine.import.Language
---@field first string? the catalog's, if that has been named
---@field own string? that of the columns which name none
---@field is_second boolean
---@field is_newly_named boolean

---@param schema table? the products'
---@param settings vitrine.import.Settings is changed
---@param option string? --language
---@param is_needed boolean the file has been given columns or rows in other languages
---@return vitrine.import.Language
function languages.choose(schema, settings, option, is_needed)
  schema = schema or { attributes = {} }
  local named = option and names.locale(option)
  local known = settings.language or schema.default_locale
    or (schema.attributes.name or {}).localized and schema.search_language or nil
  local first = known or named or is_needed and (schema.search_language or languages.ASSUMED) or nil
  settings.language = not known and first or settings.language
  return { first = first, own = named or first, is_second = (named or first) ~= first, is_newly_named = first ~= known }
end

--- Moves a patch's texts into a locale. A column that names that locale comes before one that names none.
---@param patch vitrine.Patch is changed
---@param roles string[]
---@param locale string
function languages.place(patch, roles, locale)
  for _, role in ipairs(roles) do
    local part = TEXTS[role]
    local text = patch[part] and patch[part][role]
    if text then
      patch.localized = patch.localized or {}
      local section = patch.localized[locale] or { attributes = {}, associated_data = {} }
      section[part][role] = type(section[part][role]) == "string" and section[part][role] or text
      patch.localized[locale], patch[part][role] = section, nil
    end
  end
end

return languages
