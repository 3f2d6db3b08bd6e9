-- The brands, categories and options that a response refers to, for their names.
-- A query can bring them along, with `attributes()` in `facetSummary` and the like, but building the same few hundred
-- tables is then most of a page's time. So a worker keeps those that it has looked up, until the next commit.
local q = require "vitrine.query"

local labels = {}

local NONE = {}

--- For each catalog: the `tag` of a response's freshness, and by type and key each entity, or false if there is none.
local kept = setmetatable({}, { __mode = "k" })

--- Gives `holder[field]` its entity, or notes in `found.missing` that it is still to be looked up.
local function attach(found, holder, field, entity_type, pk)
  local entity = (found.entities[entity_type] or NONE)[pk]
  if entity == nil and found.shop.schemas[entity_type] then
    found.missing[entity_type] = found.missing[entity_type] or {}
    table.insert(found.missing[entity_type], pk)
  end
  holder[field] = entity or nil
end

local function attach_to_nodes(found, nodes, entity_type)
  for _, node in ipairs(nodes or NONE) do
    if node.count ~= 0 or node.requested then -- no page shows what leads to nothing
      attach(found, node, "entity", entity_type, node.pk)
    end
    if node.children then
      attach_to_nodes(found, node.children, entity_type)
    end
  end
end

local function attach_to_references(found, references)
  for _, reference in ipairs(references or NONE) do
    attach(found, reference, "entity", found.shop:target(reference.name), reference.pk)
    if reference.group then
      attach(found, reference, "group_entity", found.shop.references[reference.name].group, reference.group)
    end
  end
end

local function attach_all(shop, entities, response)
  local found = { shop = shop, entities = entities, missing = {} }
  for _, record in ipairs(response.records) do
    attach_to_references(found, record.references)
    for _, variant in ipairs(shop.coloured and record.variants or NONE) do
      attach_to_references(found, variant.references)
    end
  end
  for _, group in ipairs(response.facets or NONE) do
    attach_to_nodes(found, group.facets, shop:target(group.reference))
    if group.group then
      attach(found, group, "entity", shop.references[group.reference].group, group.group)
    end
  end
  if response.hierarchy then
    attach_to_nodes(found, response.hierarchy[shop.tree], shop:target(shop.tree))
    attach_to_nodes(found, response.current_node and response.current_node.path, shop:target(shop.tree))
  end
  return found.missing
end

--- Completes a response as if its query had asked for the attributes of all that it refers to.
---@param shop vitrine.shop.Profile
---@return table? response, string? message, vitrine.Code? code
function labels.add(catalog, shop, response)
  local tag = response.freshness and response.freshness.tag
  if not (tag and kept[catalog] and kept[catalog].tag == tag) then
    kept[catalog] = { tag = tag, entities = {} }
  end
  local entities = kept[catalog].entities
  local missing = attach_all(shop, entities, response)
  for entity_type, keys in pairs(missing) do
    local named, message, code = catalog:query(q.query(q.entities(entity_type), q.filter_by(q.primary_key(keys)),
      q.require(q.page(1, #keys), q.attributes(), q.data_in_language())))
    if not named then
      return nil, message, code
    end
    local by_key = entities[entity_type] or {}
    for _, pk in ipairs(keys) do
      by_key[pk] = false
    end
    for _, entity in ipairs(named.records) do
      by_key[entity.pk] = entity
    end
    entities[entity_type] = by_key
  end
  if next(missing) then
    attach_all(shop, entities, response)
  end
  return response
end

return labels
