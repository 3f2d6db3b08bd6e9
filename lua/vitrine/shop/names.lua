-- The names and codes of brands, options and categories. Pages have the same few hundred again and again, so each is
-- read from the first response that has it, and kept until a commit. While pages lack none, queries leave them out.
local colours = require "vitrine.shop.colours"
local each = require("vitrine").lazy.each

local names = {}

---@class vitrine.shop.Name
---@field code string?
---@field label string
---@field is_stored boolean
---@field position number?
---@field tint string?
---@field box table? see facets.lua

---@class vitrine.shop.Names
---@field lacked boolean the last page had one that was not known
---@field package is_bare boolean? that page's response has none
---@field package tag string?
---@field package localized string the path to a name in the visitor's language
---@field package lists table<string, table<string, table<integer, vitrine.shop.Name>>>
local Names = {}
Names.__index = Names

local UNKNOWN = { label = "", is_stored = false }

--- Those that are known, by key. Each kind of list has its own, since each asks for other attributes.
---@param kind "facets"|"groups"|"references"|"menu"
---@param reference string
---@return table<integer, vitrine.shop.Name>
function Names:known(kind, reference)
  local known = self.lists[kind][reference]
  if not known then
    known = {}
    self.lists[kind][reference] = known
  end
  return known
end

--- Reads those of a list of facets, groups, nodes or references, and gives the one with that key.
---@param known table<integer, vitrine.shop.Name>
---@param list any a lazy one
---@param key integer
---@param where { reference: string?, group_code: string?, key_path: string? }? `reference` picks among the items
---@return vitrine.shop.Name
function Names:learn(known, list, key, where)
  self.lacked, where = true, where or {}
  for _, pk, is_stored, localized, code, name, position, group_code, reference, summarized in each(
    not self.is_bare and list or nil, where.key_path or "pk", "entity.pk", self.localized, "entity.attributes.code",
    "entity.attributes.name", "entity.attributes.position", "group_entity.attributes.code", "name", "reference") do
    if pk and not known[pk] and where.reference == (reference or summarized) then
      known[pk] = { code = code, label = localized or name or code or ("%d"):format(pk), is_stored = is_stored ~= nil,
        position = position and tonumber(position), tint = colours.tint(group_code or where.group_code, code) }
    end
  end
  return known[key] or UNKNOWN
end

--- By setup and language.
local kept = setmetatable({}, { __mode = "k" })

--- Whether this page's query can probably do without them.
---@param here vitrine.shop.Visit
---@return boolean
function names.are_known(here)
  local last = kept[here.shop] and kept[here.shop][here.language or "none"]
  return last ~= nil and not last.lacked
end

--- Begins a page: gives those for the visitor's language, and for the commit that the response is from.
---@param here vitrine.shop.Visit
---@param tag string? of the response's freshness
---@return vitrine.shop.Names
function names.begin(here, tag)
  local by_language, language = kept[here.shop] or {}, here.language or "none"
  local self = by_language[language]
  if not (self and self.tag == tag) then
    self = setmetatable({ tag = tag, localized = "entity.localized." .. language .. ".attributes.name",
      lists = { facets = {}, groups = {}, references = {}, menu = {} } }, Names)
    kept[here.shop], by_language[language] = by_language, self
  end
  self.lacked, self.is_bare = false, here.is_bare
  return self
end

return names
