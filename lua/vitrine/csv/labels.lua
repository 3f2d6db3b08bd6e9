-- Brands, categories, options and the like: entities that a sheet knows only by name, in any letter case.
local core = require "vitrine.core"
local names = require "vitrine.csv.names"
local positions = require "vitrine.csv.positions"

local labels = {}

--- The types, each after those that it refers to.
labels.TYPES = { "category", "brand", "product_type", "tag", "parameter_group", "parameter" }

---@class vitrine.csv.Label
---@field pk integer
---@field link table a reference to it
---@field entity table? as it is stored, while that lacks a position

---@class vitrine.csv.Labels
---@field package store vitrine.import.Store
---@field package types table<string, { by_identity: table<string, vitrine.csv.Label>, by_name: table, codes: table }>
---@field package paths table<function, table<string, vitrine.csv.Label>> by how they are written
---@field line integer of the row that is being imported
---@field has_positions boolean
local Labels = {}
Labels.__index = Labels

local function identity(name, owner)
  return ("%d %s"):format(owner or 0, core.fold(names.unescaped(name)))
end

local function label_of(entity_type, pk, owner)
  return { pk = pk, link = { name = entity_type, pk = pk, group = entity_type == "parameter" and owner or nil } }
end

local function read_type(self, entity_type)
  local known = { by_identity = {}, by_name = {}, codes = {} }
  for entity in self.store:each(entity_type, self.store:all_keys(entity_type)) do
    local name, owner = entity.attributes.name, entity.parent
    for _, reference in ipairs(entity.references) do
      owner = reference.name == "parameter_group" and reference.pk or owner
    end
    if type(name) == "string" and not known.by_identity[identity(name, owner)] then
      local label = label_of(entity_type, entity.pk, owner)
      label.entity = entity_type == "parameter" and not entity.attributes.position and entity or nil
      known.by_identity[identity(name, owner)] = label
    end
    known.codes[entity.attributes.code or ""] = 1
  end
  self.types[entity_type] = known
  return known
end

--- For URLs. Where names give the same code, the later ones are numbered.
local function new_code(taken, words)
  local stem = names.slug(words)
  stem = stem ~= "" and stem or "other"
  local code = stem
  while taken[code] do
    taken[stem] = taken[stem] + 1
    code = ("%s-%d"):format(stem, taken[stem])
  end
  taken[code] = 1
  return code
end

local function make(self, entity_type, name, owner, owner_name)
  local is_parameter = entity_type == "parameter"
  return label_of(entity_type, self.store:write({
    type = entity_type,
    attributes = {
      name = name, code = new_code(self.types[entity_type].codes, (owner_name or "") .. " " .. name),
      position = is_parameter and self.has_positions and positions.of(name) or nil,
    },
    parent = entity_type == "category" and owner or nil,
    references = is_parameter and { { name = "parameter_group", pk = owner } } or nil,
  }, self.line), owner)
end

local function add_position(self, label)
  local entity = label.entity
  label.entity, entity.attributes.position = nil, positions.of(entity.attributes.name)
  if entity.attributes.position then
    self.store:write(entity, self.line)
  end
end

--- Nil if there is none.
---@param entity_type string
---@param name string
---@param owner integer? a category's parent, or a parameter's group
---@return vitrine.csv.Label?
function Labels:find(entity_type, name, owner)
  return (self.types[entity_type] or read_type(self, entity_type)).by_identity[identity(name, owner)]
end

--- It is made if there is none.
---@param entity_type string
---@param name string
---@param owner integer?
---@param owner_name string? for a parameter's code
---@return vitrine.csv.Label
function Labels:need(entity_type, name, owner, owner_name)
  local known = self.types[entity_type] or read_type(self, entity_type)
  local by_name = known.by_name[owner or 0] or {}
  if by_name[name] then
    return by_name[name]
  end
  local spelled = tostring(name)
  local label = self:find(entity_type, spelled, owner)
    or make(self, entity_type, names.unescaped(spelled), owner, owner_name)
  if label.entity and self.has_positions then
    add_position(self, label)
  end
  known.by_identity[identity(spelled, owner)], known.by_name[owner or 0], by_name[name] = label, by_name, label
  return label
end

--- The last on a path, all of which are made as needed.
---@param path string
---@param levels_of fun(path: string): string[]
---@return vitrine.csv.Label?
function Labels:category(path, levels_of)
  local by_path = self.paths[levels_of] or {}
  local node = by_path[path]
  if not node then
    for _, level in ipairs(levels_of(path)) do
      node = self:need("category", level, node and node.pk)
    end
    self.paths[levels_of], by_path[path] = by_path, node
  end
  return node
end

---@param store vitrine.import.Store
---@return vitrine.csv.Labels
function labels.new(store)
  return setmetatable({ store = store, types = {}, paths = {}, line = 0, has_positions = false }, Labels)
end

return labels
