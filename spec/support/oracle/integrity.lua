-- The rules that hold between the entities of a type, which only a transaction's final state must meet.
local refusal = require "spec.support.oracle.refusal"
local tables = require "spec.support.oracle.tables"
local value = require "spec.support.oracle.value"
local variants = require "spec.support.oracle.variants"

local integrity = {}

--- Records that `key` belongs to `owner`; false if it has another owner.
local function claim(owners, key, owner)
  owners[key] = owners[key] or owner
  return owners[key] == owner
end

local function values_are_unique(collection, name, definition)
  local owners = tables.memoize(function() return {} end)
  for _, stored in pairs(collection.entities) do
    for _, holder in ipairs(definition.varies and variants.as_written(stored) or { stored }) do
      for _, locale in ipairs(definition.localized and tables.keys(stored.localized) or { "" }) do
        for _, item in ipairs(value.items(holder, name, definition, locale)) do
          if not claim(owners(locale), value.key(definition.type, item), holder) then return false end
        end
      end
    end
  end
  return true
end

local function facets_have_one_group(collection)
  local groups = tables.memoize(function() return {} end)
  for _, stored in pairs(collection.entities) do
    for _, reference in ipairs(variants.named_references(stored)) do
      local faceted = collection.schema.references[reference.name].faceted
      if faceted and not claim(groups(reference.name), reference.pk, reference.group or "none") then return false end
    end
  end
  return true
end

local function has_no_cycle(collection)
  for _, node in pairs(collection.entities) do
    local seen = {}
    while node do
      if seen[node] then return false end
      seen[node] = true
      node = collection.entities[node.parent]
    end
  end
  return true
end

local function check_unique(collection, code)
  for name, definition in pairs(collection.schema.attributes) do
    refusal.unless(not definition.unique or values_are_unique(collection, name, definition), code, name .. " repeats")
  end
end

--- A unique value that repeats within one entity is refused as that is written, whatever follows.
function integrity.check_alone(schema, stored)
  if stored.variants then check_unique({ schema = schema, entities = { stored } }, "invalid_entity") end
end

--- Refuses with `code` unless the collection (a schema with its entities) meets every rule.
function integrity.check(collection, code)
  check_unique(collection, code)
  refusal.unless(facets_have_one_group(collection), code, "a facet in two groups")
  refusal.unless(has_no_cycle(collection), code, "a cycle")
end

--- Refuses with `code` if a reference that varies points into a hierarchy.
function integrity.check_targets(catalog, code)
  for _, collection in pairs(catalog) do
    for _, definition in pairs(collection.schema.references) do
      local target = definition.varies and catalog[definition.target]
      refusal.unless(not (target and target.schema.hierarchy), code, "what varies points into a hierarchy")
    end
  end
end

return integrity
