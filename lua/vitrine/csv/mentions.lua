-- The brands, categories and options that a file names. It has one table for each spelling of each, which the import
-- then needs to look up only once.
local names = require "vitrine.csv.names"

local mentions = {}

--- It is also what the engine reads as a reference.
---@class vitrine.Mention
---@field [1] string the name of the reference, and of the type
---@field [2] integer the key, once it is resolved
---@field [3] integer and the group
---@field is_resolved boolean?
---@field text string? nil for a blank cell
---@field owner vitrine.Mention? a category's parent, or a parameter's group
---@field children table<string, vitrine.Mention>
---@field serial integer counts up through the file
---@field count integer how often it has been used
---@field label vitrine.import.Label? the entity that it stands for, once that is known

---@class vitrine.csv.Mentions
---@field any_parameter vitrine.Mention takes away the parameters of all groups
---@field package roots table<string, vitrine.Mention> by reference
---@field package paths table<string, vitrine.Mention|false>
---@field package count integer
local Mentions = {}
Mentions.__index = Mentions

local function child(self, parent, name, text, owner)
  local mention = parent.children[text or ""]
  if not mention then
    self.count = self.count + 1
    mention = { name, 0, 0, text = text and names.unescaped(text), owner = owner, children = {}, serial = self.count,
      count = 0 }
    parent.children[text or ""] = mention
  end
  return mention
end

--- Without a text it stands for a blank cell, here and below.
---@param name string of the reference
---@param text string?
---@return vitrine.Mention
function Mentions:label(name, text)
  self.roots[name] = self.roots[name] or { children = {} }
  return self.roots[name].children[text] or child(self, self.roots[name], name, text)
end

---@param group string
---@param text string?
---@return vitrine.Mention
function Mentions:parameter(group, text)
  local owner = self.roots.parameter_group.children[group] or self:label("parameter_group", group)
  return owner.children[text] or child(self, owner, "parameter", text, owner)
end

--- The last on a path.
---@param path string
---@param levels_of fun(path: string): string[]
---@return vitrine.Mention?
function Mentions:category(path, levels_of)
  if self.paths[path] == nil then
    local node
    for _, level in ipairs(levels_of(path)) do
      node = node and child(self, node, "category", level, node) or self:label("category", level)
    end
    self.paths[path] = node or false
  end
  return self.paths[path] or nil
end

---@return vitrine.csv.Mentions
function mentions.new()
  local self = setmetatable({ roots = { parameter_group = { children = {} } }, paths = {}, count = 0 }, Mentions)
  self.any_parameter = self:label("parameter")
  return self
end

return mentions
