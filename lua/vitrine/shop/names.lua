-- The names and codes of the brands, options and categories in a lazy response. Reading the same hundred texts anew
-- would be a fifth of a page's time, so each is read from the first response that has it, and kept until a commit.
local colours = require "vitrine.shop.colours"
local each = require("vitrine").lazy.each

---@class vitrine.shop.Name
---@field code string?
---@field label string
---@field is_stored boolean
---@field position number?
---@field tint string?

---@class vitrine.shop.Names
---@field package tag string?
---@field package localized string the path to a name in the visitor's language
---@field package lists table<string, table<integer, vitrine.shop.Name>>
local Names = {}
Names.__index = Names

--- Those that are known, by key. Each kind of list has its own, since each asks for other attributes.
---@param kind string
---@return table<integer, vitrine.shop.Name>
function Names:known(kind)
  self.lists[kind] = self.lists[kind] or {}
  return self.lists[kind]
end

--- Reads those of a list of facets, groups, nodes or references, and gives the one with that key.
---@param known table<integer, vitrine.shop.Name>
---@param list any a lazy one
---@param key integer
---@param where { reference: string?, group_code: string?, key_path: string? }? `reference` picks among the items
---@return vitrine.shop.Name
function Names:learn(known, list, key, where)
  where = where or {}
  for _, pk, is_stored, localized, code, name, position, group_code, reference, summarized in each(list,
    where.key_path or "pk", "entity.pk", self.localized, "entity.attributes.code", "entity.attributes.name",
    "entity.attributes.position", "group_entity.attributes.code", "name", "reference") do
    if pk and not known[pk] and where.reference == (reference or summarized) then
      known[pk] = { code = code, label = localized or name or code or ("%d"):format(pk), is_stored = is_stored ~= nil,
        position = position and tonumber(position), tint = colours.tint(group_code or where.group_code, code) }
    end
  end
  return known[key]
end

local kept = setmetatable({}, { __mode = "k" })

--- For the visitor's language, and the commit that the response is from.
---@param here vitrine.shop.Visit
---@param tag string? of the response's freshness
---@return vitrine.shop.Names
return function(here, tag)
  local by_language, language = kept[here.shop] or {}, here.language or "none"
  local names = by_language[language]
  if not (names and names.tag == tag) then
    names = setmetatable({ tag = tag, localized = "entity.localized." .. language .. ".attributes.name", lists = {} },
      Names)
    kept[here.shop], by_language[language] = by_language, names
  end
  return names
end
