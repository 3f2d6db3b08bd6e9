-- The one merge: changes an entity in what a patch names, and in nothing else. It alone pairs variants, gives ids and
-- decides what is taken away, for sheets, XML and JSON Lines alike.
local core = require "vitrine.core"
local fields = require "vitrine.import.merge.fields"
local prices = require "vitrine.import.merge.prices"
local variants = require "vitrine.import.merge.variants"

local merge = {}

local PLAIN_MEMBERS = { "parent", "order", "price_handling", "last_variant_id" }
local LISTS, NONE = { "localized", "variants", "prices" }, {}

local function merge_locales(entity, localized, scope)
  for locale, section in pairs(localized) do
    entity.localized = entity.localized or {}
    entity.localized[locale] = section ~= core.null and fields.merge(entity.localized[locale] or {}, section, scope)
      or nil
  end
end

---@param entity table is changed
---@param patch vitrine.Patch whose references have keys
---@param scope vitrine.import.Scope
function merge.entity(entity, patch, scope)
  for _, member in ipairs(PLAIN_MEMBERS) do
    if patch[member] ~= nil then
      entity[member] = patch[member] ~= core.null and patch[member] or nil
    end
  end
  for _, part in ipairs(LISTS) do
    if patch[part] == core.null then
      entity[part], patch[part] = nil, nil
    end
  end
  local former = scope.own_attributes and next(scope.own_attributes) and fields.values({}, entity.attributes, scope)
  fields.merge(entity, patch, scope)
  merge_locales(entity, patch.localized or NONE, scope)
  if patch.variants then
    variants.merge(entity, patch, scope, former or NONE)
  end
  if patch.prices then
    prices.merge_records(entity, patch.prices)
  end
end

return merge
