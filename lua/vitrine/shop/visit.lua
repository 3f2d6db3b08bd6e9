-- One visitor on one page: what they chose, and so the names and links that are theirs.
local q = require "vitrine.query"
local vitrine = require "vitrine"

local visit = {}

--- With more ticks than this a page is crowded: it would grow many times over if each link repeated them.
local MOST_TICKS = 30

---@class vitrine.shop.Visit
---@field shop vitrine.shop.Profile
---@field path string as it stands in a URL
---@field chosen table<string, any> the checked URL arguments
---@field ticks integer how many facets are ticked
---@field is_crowded boolean
---@field is_html boolean? or else its data goes to a program
---@field omitted string? the ticks as a query string, if links leave them out; see `view.render`
---@field package linked table<string, any> the arguments that links have
---@field package kept string the query string that goes along to every page
---@field package filtered string the same with the search, the filters and the order
local Visit = {}
Visit.__index = Visit

local function percent_encoded(character)
  return ("%%%02X"):format(character:byte())
end

local function escaped(path)
  return (path:gsub("[^A-Za-z0-9/._~-]", percent_encoded))
end

--- An attribute or piece of associated data, in the visitor's language if it is localized.
---@param part "attributes"|"associated_data"
function Visit:value(entity, part, name)
  local value = entity[part] and entity[part][name]
  if value == nil then
    local localized = entity.localized and entity.localized[self.chosen.lang]
    return localized and localized[part] and localized[part][name]
  end
  return value
end

--- What to call an entity. `fallback` is for one that is not stored, or has no name.
function Visit:label(entity, fallback)
  local name = entity and (self:value(entity, "attributes", "name") or self:value(entity, "attributes", "code"))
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

local FOLDERS = { product = "/p/", product_type = "/t/" }

--- The path of a product, a type or a category; without one, of all products.
function Visit:path_of(entity)
  return entity and (FOLDERS[entity.type] or "/c/") .. escaped(self:slug(entity)) or "/"
end

--- Its URL, with only the visitor's language and prices.
function Visit:link_to(entity, variant)
  local url = self:path_of(entity) .. self.kept
  return variant and ("%s%svariant=%d"):format(url, self.kept == "" and "?" or "&", variant) or url
end

--- Its URL, with the search, the filters and the order too.
function Visit:filtered_link_to(entity)
  return (not entity and self.chosen.q and "/search" or self:path_of(entity)) .. self.filtered
end

local function query_string(self, changes)
  return (self.omitted and "#ticks" or "") .. self.shop.form:encode(self.linked, changes)
end

--- The URL of this page with other arguments. A change of anything else leads back to the first page of products.
function Visit:link_with(changes)
  changes.page = changes.page or false
  return self.path .. query_string(self, changes)
end

--- Some of the arguments, for a form to send along. Defaults are left out.
---@param names string[]
function Visit:hidden(names)
  local inputs = vitrine.array {}
  for _, name in ipairs(names) do
    local value = self.chosen[name]
    if value and value ~= self.defaults[name] then
      inputs[#inputs + 1] = { name = name, value = value == true and "1" or value }
    end
  end
  return inputs
end

local function omit_ticks(self)
  local ticks = {}
  self.linked = {}
  for name, value in pairs(self.chosen) do
    (type(value) == "table" and ticks or self.linked)[name] = value
  end
  self.omitted = self.shop.form:encode(ticks):sub(2)
end

---@param shop vitrine.shop.Profile
---@param path string
---@param chosen table<string, any>
---@param is_html boolean? the page can do without whole URLs
---@return vitrine.shop.Visit
function visit.new(shop, path, chosen, is_html)
  local ticks = 0
  for _, reference in ipairs(shop.facets) do
    ticks = ticks + (chosen[reference] and #chosen[reference] or 0)
  end
  local self = setmetatable({
    shop = shop,
    path = escaped(path),
    chosen = chosen,
    linked = chosen,
    defaults = { lang = shop.languages[1], currency = shop.currencies[1], list = shop.lists[1], sort = shop.sorts[1] },
    ticks = ticks,
    is_crowded = ticks > MOST_TICKS,
    is_html = is_html,
    kept = shop.form:encode { lang = chosen.lang, currency = chosen.currency, list = chosen.list },
    filtered = "",
  }, Visit)
  if self.is_crowded and is_html then
    omit_ticks(self)
  end
  self.filtered = query_string(self, { page = false, open = false, find = false, variant = false, photo = false })
  return self
end

return visit
