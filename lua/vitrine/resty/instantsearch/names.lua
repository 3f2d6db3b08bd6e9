-- The protocol knows brands, options and categories by name, and the engine by key. A worker keeps the names of those
-- that it is asked about, and checks them after each commit.
local core = require "vitrine.core"
local failure = require "vitrine.failure"
local q = require "vitrine.query"

local names = {}

local ALL, MOST_TICKED_GROUPS = 0x7fffffff, 500

--- The values of one facet. No two have the same name, whatever the case.
---@class vitrine.instantsearch.Values
---@field text table<integer, string> by key
---@field member table<integer, string> by key: a comma, the text as JSON, and a colon
---@field key table<string, integer> by text, as it is and folded
---@field size integer
---@field hidden integer how many more entities there are, which are unpublished
---@field position table<integer, number>? the order of sizes
---@field level table<integer, integer>? in a tree, from 0
---@field depth integer? of a tree

---@class vitrine.instantsearch.Names
---@field commit string? one at which they held
---@field reads integer how many queries they have taken
---@field prepared table<string, any> what is worked out once for these settings and this language
---@field wanted table<string, vitrine.instantsearch.Wanted> likewise
---@field package catalog vitrine.Catalog
---@field package schemas table<string, table>
---@field package language string?
---@field package digests table<string, string> of each answer that was read, by its query
---@field package references table<string, table> by name: their Values, as `all`
---@field package groups table<string, table> by reference: the Values of each group
local Names = {}
Names.__index = Names

--- The definition of an attribute that has one value, and is not private.
---@return table?
function names.attribute(schema, name, language)
  local attribute = schema.attributes[name]
  return attribute and not (attribute.private or attribute.array) and (language or not attribute.localized)
    and attribute or nil
end

local function read(self, ...)
  local query = tostring(q.query(...))
  local json = failure.check(self.catalog:query_json(query))
  self.digests[query], self.reads = self.digests[query] or core.digest(json), self.reads + 1
  return (core.decode(json))
end

--- Each has its `pk`, `parent`, `name`, `code` and `position`.
local function read_entities(self, entity_type)
  local fields, is_localized = {}, false
  for _, name in ipairs { "name", "code", "position" } do
    local attribute = names.attribute(self.schemas[entity_type], name, self.language)
    fields[#fields + 1], is_localized = attribute and name, is_localized or attribute ~= nil and attribute.localized
  end
  local entities = read(self, q.entities(entity_type), q.require(q.page(1, ALL),
    fields[1] and q.attributes(fields) or q.entity_body(), is_localized and q.data_in_language(self.language))).records
  for _, entity in ipairs(entities) do
    local plain, localized = entity.attributes or {}, (entity.localized or {})[self.language] or {}
    entity.code, entity.position = tostring(plain.code or entity.pk), tonumber(plain.position or "")
    entity.name = tostring((localized.attributes or {}).name or plain.name or entity.code)
  end
  return entities
end

local function new_values(hidden)
  return { text = {}, member = {}, key = {}, size = 0, hidden = hidden }
end

--- Of two entities with one name, the later gets its code beside it: each value must have a count of its own.
local function add(values, entity, text)
  while values.key[core.fold(text)] do
    text = ("%s (%s)"):format(text, entity.code)
  end
  local pk = entity.pk
  values.text[pk], values.member[pk] = text, "," .. core.encode(text) .. ":"
  values.key[text], values.key[core.fold(text)], values.size = pk, pk, values.size + 1
  if entity.position then
    values.position = values.position or {}
    values.position[pk] = entity.position
  end
end

local function read_tree(self, entity_type)
  local children, values = {}, new_values(0)
  for _, node in ipairs(read_entities(self, entity_type)) do
    children[node.parent or 0] = children[node.parent or 0] or {}
    node.position = nil
    table.insert(children[node.parent or 0], node)
  end
  values.level, values.depth = {}, 0
  local function descend(parent, prefix, level)
    for _, node in ipairs(children[parent] or {}) do
      add(values, node, prefix .. node.name)
      values.level[node.pk], values.depth = level, math.max(values.depth, level + 1)
      descend(node.pk, values.text[node.pk] .. " > ", level + 1)
    end
  end
  descend(0, "", 0)
  return { all = values }
end

--- Only products say which group a facet is in. A summary lists all ticked facets, even when there is nothing to count.
local function read_groups(self, reference, entities)
  local group_of = {}
  for first = 1, #entities, MOST_TICKED_GROUPS do
    local keys = {}
    for index = first, math.min(first + MOST_TICKED_GROUPS - 1, #entities) do
      keys[#keys + 1] = entities[index].pk
    end
    local summary = read(self, q.entities "product",
      q.filter_by(q.primary_key(), q.user_filter(q.facet(reference, keys))),
      q.require(q.page(1, 0), q.facet_summary(reference)))
    for _, group in ipairs(summary.facets) do
      for _, facet in ipairs(group.facets) do
        group_of[facet.pk] = group.group
      end
    end
  end
  return group_of
end

local function read_reference(self, reference, is_grouped)
  local entity_type = self.schemas.product.references[reference].target or reference
  if not self.schemas[entity_type] then
    return {}
  elseif self.schemas[entity_type].hierarchy and not is_grouped then
    return read_tree(self, entity_type)
  end
  local entities, by_group = read_entities(self, entity_type), {}
  local stored = read(self, q.entities(entity_type), q.require(q.page(1, 0), q.with_unpublished())).total
  local group_of = is_grouped and read_groups(self, reference, entities)
  for _, entity in ipairs(entities) do
    local group = not group_of and "all" or group_of[entity.pk]
    if group then
      by_group[group] = by_group[group] or new_values(stored - #entities)
      add(by_group[group], entity, entity.name)
    end
  end
  return by_group
end

local NONE = new_values(0)

--- Raises a failure of the catalog.
---@param reference string of the product
---@param group integer? only the values of that group
---@return vitrine.instantsearch.Values
function Names:of(reference, group)
  local known = group and self.groups or self.references
  known[reference] = known[reference] or read_reference(self, reference, group ~= nil)
  return known[reference][group or "all"] or NONE
end

--- Whether all that it has read is still so. Raises a failure of the catalog.
---@return boolean
function Names:is_current()
  local digests = {}
  for query, digest in pairs(self.digests) do -- other requests may add to these while this one waits
    digests[#digests + 1] = { query = query, digest = digest }
  end
  for _, known in ipairs(digests) do
    local json, message, code = self.catalog:query_json(known.query)
    if code == "invalid_query" or core.digest((failure.check(json, message, code))) ~= known.digest then
      return false
    end
  end
  return true
end

---@param catalog vitrine.Catalog
---@param schemas table<string, table>
---@param language string?
---@return vitrine.instantsearch.Names
function names.new(catalog, schemas, language)
  return setmetatable({
    catalog = catalog, schemas = schemas, language = language, digests = {}, references = {}, groups = {},
    prepared = {}, wanted = {}, reads = 0,
  }, Names)
end

return names
