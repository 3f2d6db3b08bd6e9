-- One visitor on one page: what they chose, and so the constraints, names and links that are theirs.
local q = require "vitrine.query"
local vitrine = require "vitrine"

local visit = {}

---@class storefront.Visit
---@field shop storefront.Profile
---@field path string as it stands in a URL
---@field chosen table<string, any> the checked URL arguments
---@field kept string the query string that goes along to every page
---@field filtered string the same with the filters and the order
local Visit = {}
Visit.__index = Visit

local function escaped(path)
  return (path:gsub("[^A-Za-z0-9/._~-]", function(character) return ("%%%02X"):format(character:byte()) end))
end

function Visit:language()
  return self.chosen.lang and q.language(self.chosen.lang)
end

--- Leaves out drafts.
function Visit:published()
  return self.shop:has_flag("published") and q.not_(q.is_false "published")
end

--- A promotion comes first, then the customer's own list, then the one for everyone.
function Visit:prices()
  local shop, chosen = self.shop, self.chosen
  return chosen.currency and q.and_(
    q.price_in_currency(chosen.currency),
    q.price_in_price_lists(shop.promotions, chosen.list, shop.lists[1], shop.former_lists),
    q.price_valid_in())
end

--- An attribute or piece of associated data, in the visitor's language if it is localized.
---@param part "attributes"|"associated_data"
function Visit:value(entity, part, name)
  local localized = entity.localized and entity.localized[self.chosen.lang]
  local value = localized and localized[part][name]
  if value == nil then
    return entity[part][name]
  end
  return value
end

--- What to call an entity. `fallback` is for one that is not stored, or has no name.
function Visit:label(entity, fallback)
  local name = entity and (self:value(entity, "attributes", "name") or entity.attributes.code)
  return type(name) == "string" and name or fallback or ("%s %d"):format(entity.type, entity.pk)
end

--- An entity's code. In a type without codes it is the key, and for the odd entity without one, "~" and the key.
function Visit:slug(entity)
  local attribute = self.shop:slug_attribute(entity.type)
  return attribute and entity.attributes[attribute] or (attribute and "~%d" or "%d"):format(entity.pk)
end

--- The filter for the entity that a slug names; nil if it cannot name one.
function Visit:named(entity_type, slug)
  local attribute = self.shop:slug_attribute(entity_type)
  local key = #slug <= 11 and slug:match(attribute and "^~(%d+)$" or "^(%d+)$")
  local is_text = pcall(vitrine.encode, slug)
  return key and q.primary_key(key) or attribute and is_text and q.equals(attribute, slug) or nil
end

--- The URL of a product or category; without one, of the front page. The visitor's language and prices go along.
---@param filtered boolean? so do the filters
function Visit:link_to(entity, filtered)
  local path = entity and (entity.type == "product" and "/p/" or "/c/") .. self:slug(entity) or "/"
  return escaped(path) .. (filtered and self.filtered or self.kept)
end

--- The URL of this page with other arguments. A change of anything else leads back to the first page of products.
function Visit:link_with(changes)
  changes.page = changes.page or false
  return self.path .. self.shop.form:encode(self.chosen, changes)
end

---@param shop storefront.Profile
---@param path string
---@param chosen table<string, any>
---@return storefront.Visit
function visit.new(shop, path, chosen)
  return setmetatable({
    shop = shop,
    path = escaped(path),
    chosen = chosen,
    kept = shop.form:encode { lang = chosen.lang, currency = chosen.currency, list = chosen.list },
    filtered = shop.form:encode(chosen, { page = false }),
  }, Visit)
end

return visit
