-- One visitor on one page: what they chose, and so the names and links that are theirs.
local array = require("vitrine").array
local percent = require "vitrine.percent"

local visit = {}

--- With more ticks than this a page is crowded: it would grow many times over if each link repeated them.
local MOST_TICKS = 30

---@class vitrine.shop.Visit
---@field catalog vitrine.Catalog
---@field shop vitrine.shop.Setup
---@field customer vitrine.resty.Customer
---@field language string?
---@field currency string?
---@field path string decoded
---@field chosen table<string, any> the checked URL arguments
---@field min string? the limits in the page's currency; see exchange.lua
---@field max string?
---@field reading "whole"|"unfinished"|"wordless"? how the searched text is taken
---@field freshness table? that of the page's response
---@field names vitrine.shop.Names those in that response
---@field is_bare boolean? its query leaves them out
---@field ticks integer how many facets are ticked
---@field is_html boolean? or else its data goes to a program
---@field omitted string? the ticks as a query string, if links leave them out; see view.lua
---@field kept string the query string that goes along to every page
---@field address string the path as it stands in a URL
---@field url string that of the first page of these products
---@field package linked table<string, any> the arguments that links have
---@field package filtered string the query string of the search, the filters and the order
local Visit = {}
Visit.__index = Visit

--- A proxy may merge slashes that stand side by side.
local function escaped_path(path)
  return (percent.encode_path(path):gsub("%f[/]/(/+)", function(more)
    return "/" .. ("%2F"):rep(#more)
  end))
end

local IS_PLAIN = {}
for byte = 0, 255 do
  IS_PLAIN[byte] = string.char(byte):find("[A-Za-z0-9_-]") ~= nil
end

--- Most codes need no escaping, and LuaJIT compiles this loop but no pattern.
local function is_plain(text, from)
  for at = from, #text do
    if not IS_PLAIN[text:byte(at)] then
      return false
    end
  end
  return #text >= from
end

--- An attribute or piece of associated data of a plain entity, in the visitor's language if it is localized.
---@param part "attributes"|"associated_data"
function Visit:value(entity, part, name)
  local value = entity[part] and entity[part][name]
  if value == nil then
    local localized = entity.localized and entity.localized[self.language]
    return localized and localized[part] and localized[part][name]
  end
  return value
end

--- What to call a plain entity. `fallback` is for one that is not stored, or has no name.
---@return string
function Visit:label(entity, fallback)
  local name = entity and (self:value(entity, "attributes", "name") or self:value(entity, "attributes", "code"))
  return type(name) == "string" and name or fallback or ("%s %d"):format(entity.type, entity.pk)
end

--- An entity goes by its code, or in a type without codes by its key. "~" and the key stand in for a code that is
--- missing, or that a browser would take for a way up or down the path.
---@param folder "/p/"|"/c/"|"/t/"
---@param code any
---@return string path
function Visit:path_of(folder, pk, code)
  if not self.shop.by_code[folder] then
    return ("%s%d"):format(folder, pk)
  elseif code and is_plain(code, 1) then
    return folder .. code
  end
  local is_usable = code and code ~= "" and not code:find("^~%d+$") and not ("/" .. code .. "/"):find("/%.%.?/")
  return is_usable and escaped_path(folder .. code) or ("%s~%d"):format(folder, pk)
end

--- A URL with one more argument, which is encoded already.
---@return string
function visit.with(url, argument)
  return url .. (url:find("?", 1, true) and "&" or "?") .. argument
end

--- The URL of a list with the search, the filters and the order of this one.
---@param path string? without one, of all products
---@return string
function Visit:filtered_link_to(path)
  return (path or self.chosen.q and "/search" or "/") .. self.filtered
end

local function query_string(self, changes)
  return (self.omitted and "#ticks" or "") .. self.shop.form:encode(self.linked, changes)
end

--- The URL of this page with other arguments. A change of anything else leads back to the first page of products.
---@param changes table<string, any>
---@return string
function Visit:link_with(changes)
  changes.page = changes.page or false
  return self.address .. query_string(self, changes)
end

--- The URL of this very page of products, with other filters in sight.
---@param name "open"|"groups"
---@param value string|true
---@return string
function Visit:view_link(name, value)
  local chosen = self.chosen
  if name == "open" and not (chosen.open or chosen.find) and chosen.page == 1 then
    return visit.with(self.url, "open=" .. value) -- a reference's name needs no escaping
  end
  return self:link_with { [name] = value, find = name ~= "open" and chosen.find or false, page = chosen.page }
end

--- Some of the arguments, for a form to send along.
---@param names string[]
function Visit:hidden(names)
  local inputs = array {}
  for i = 1, #names do
    local name = names[i]
    local value = self.chosen[name]
    if value and not (name == "sort" and value == self.shop.sorts[1]) then
      inputs[#inputs + 1] = { name = name, value = value == true and "1" or value }
    end
  end
  return inputs
end

---@return boolean
function Visit:is_crowded()
  return self.ticks > MOST_TICKS
end

local FIRST_PAGE = { page = false }
local ELSEWHERE = { page = false, open = false, find = false, variant = false, photo = false }

--- Prepares what most links begin with. A reply that has no links does without.
function Visit:prepare_links()
  local chosen, form, path = self.chosen, self.shop.form, self.path
  if self.is_html and self:is_crowded() then
    local ticks = {}
    self.linked = {}
    for name, value in pairs(chosen) do
      (type(value) == "table" and ticks or self.linked)[name] = value
    end
    self.omitted = form:encode(ticks):sub(2)
  end
  local query = query_string(self, FIRST_PAGE)
  self.address = self.shop.by_code[path:sub(1, 3)] ~= nil and is_plain(path, 4) and path or escaped_path(path)
  self.url = self.address .. query
  self.kept = (chosen.lang or chosen.currency) and form:encode { lang = chosen.lang, currency = chosen.currency } or ""
  local has_own = chosen.open or chosen.find or chosen.variant or chosen.photo
  self.filtered = has_own and query_string(self, ELSEWHERE) or query
end

---@param catalog vitrine.Catalog
---@param shop vitrine.shop.Setup
---@param customer vitrine.resty.Customer
---@param path string
---@param chosen table<string, any>
---@param is_html boolean? the page can do without whole URLs
---@return vitrine.shop.Visit
function visit.new(catalog, shop, customer, path, chosen, is_html)
  local ticks, language, currency = 0, chosen.lang or customer.language, chosen.currency or customer.currency
  for i = 1, #shop.facets do
    local ticked = chosen[shop.facets[i]]
    ticks = ticks + (ticked and #ticked or 0)
  end
  chosen.lang = language ~= customer.language and language or nil
  chosen.currency = currency ~= customer.currency and currency or nil
  chosen.limits = (chosen.min or chosen.max) and chosen.limits ~= currency and chosen.limits or nil
  return setmetatable({
    catalog = catalog, shop = shop, customer = customer, language = language, currency = currency, path = path,
    chosen = chosen, linked = chosen, min = chosen.min, max = chosen.max, ticks = ticks, is_html = is_html,
    address = "", url = "", kept = "", filtered = "",
  }, Visit)
end

return visit
