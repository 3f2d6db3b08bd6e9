-- Writes. A catalog is a plain table, `{ [type] = { schema = …, entities = { [pk] = entity } } }`, and never changes:
-- a transaction works on a copy, so a rollback is just keeping the old one.
local entity = require "spec.support.oracle.entity"
local integrity = require "spec.support.oracle.integrity"
local query = require "spec.support.oracle.query"
local refusal = require "spec.support.oracle.refusal"
local schema = require "spec.support.oracle.schema"
local tables = require "spec.support.oracle.tables"

local Transaction = {}
Transaction.__index = Transaction

--- What each catalog remembers of a type's name: the keys that were `used`, the `highest` version, the keys that are
--- `retired`, and the `floor` above which those begin again.
local pasts = setmetatable({}, { __mode = "k" })

function Transaction.begin(catalog)
  local self = { began = catalog, catalog = tables.with(catalog), dropped = {}, written = {} }
  pasts[self.catalog] = tables.copy(pasts[catalog] or {})
  return setmetatable(self, Transaction)
end

function Transaction:past(type_name)
  local past = pasts[self.catalog]
  past[type_name] = past[type_name] or { used = {}, retired = {}, highest = 0, floor = 0 }
  return past[type_name]
end

function Transaction:entities_at_first(type_name)
  local began = not self.dropped[type_name] and self.began[type_name]
  return began and began.entities or {}
end

function Transaction:next_version(type_name, pk)
  local past, before = self:past(type_name), self:entities_at_first(type_name)[pk]
  return math.max(before and before.version or 0, past.retired[pk] and past.floor or 0) + 1
end

function Transaction:remember(type_name, entities)
  local past = self:past(type_name)
  for pk, stored in pairs(entities) do past.used[pk], past.highest = true, math.max(past.highest, stored.version) end
  for pk, before in pairs(self:entities_at_first(type_name)) do
    if not entities[pk] or entities[pk].version < before.version then
      past.retired[pk], past.floor = true, math.max(past.floor, before.version)
    end
  end
end

--- The transaction's own copy of a type's collection.
function Transaction:collection(type_name)
  local collection = self.catalog[type_name]
  if collection == self.began[type_name] then
    self.catalog[type_name] = { schema = collection.schema, entities = tables.with(collection.entities) }
  end
  return self.catalog[type_name]
end

function Transaction:get(type_name, pk)
  return tables.copy(self.catalog[type_name].entities[pk])
end

function Transaction:query(tree)
  return query.response(self.began, tree, nil, true)
end

--- Stores an entity as `import` does: a version that it has is taken as given.
function Transaction:put(written)
  local collection = self:collection(written.type)
  local was_hierarchy = collection.schema.hierarchy
  local version = written.version or self:next_version(written.type, written.pk)
  collection.schema = schema.evolved(collection.schema, written)
  local stored = entity.stored(collection.schema, written, version, collection.entities[written.pk])
  if collection.schema.hierarchy ~= was_hierarchy then
    for pk, other in pairs(collection.entities) do collection.entities[pk] = tables.with(other, { order = 0 }) end
  end
  integrity.check_alone(collection.schema, stored)
  collection.entities[stored.pk] = stored
  self.written[written.type] = self.written[written.type] or {}
  self.written[written.type][stored.pk] = true
  return stored.pk
end

function Transaction:upsert(written)
  local current = self.catalog[written.type].entities[written.pk]
  refusal.unless(not written.version or current and current.version == written.version, "conflict", "a stale version")
  local unversioned = tables.with(written)
  unversioned.version = nil
  return self:put(unversioned)
end

function Transaction:update(type_name, pk, change)
  local written = refusal.unless(self:get(type_name, pk), "not_found", "no such entity")
  change(written)
  self:upsert(written)
  return true
end

function Transaction:delete(type_name, pk)
  local entities = self:collection(type_name).entities
  local existed = entities[pk] ~= nil
  entities[pk] = nil
  return existed
end

function Transaction:delete_subtree(type_name, pk)
  if not self:delete(type_name, pk) then return 0 end
  local count = 1
  for _, node in ipairs(tables.values(self.catalog[type_name].entities)) do
    if node.parent == pk then count = count + self:delete_subtree(type_name, node.pk) end
  end
  return count
end

function Transaction:delete_where(tree)
  local doomed = query.to_delete(self.began, tree)
  return #tables.filter(doomed, function(found) return self:delete(found.type, found.pk) end)
end

function Transaction:drop_type(type_name)
  local past = self:past(type_name)
  past.retired, past.floor = tables.with(past.used), past.highest
  self.catalog[type_name], self.dropped[type_name] = nil, true
  return true
end

--- Every stored entity is written again under the new schema, at the version it has.
function Transaction:define(given, options)
  local former = self.catalog[given.schema] or { entities = {} }
  if former.schema and not (options and options.replace) then given = schema.merged(former.schema, given) end
  local collection = { schema = schema.complete(given), entities = {} }
  local _, reason = refusal.catch(function()
    for pk, stored in pairs(former.entities) do
      collection.schema = schema.evolved(collection.schema, stored, former.schema)
      collection.entities[pk] = entity.stored(collection.schema, stored, stored.version)
      integrity.check_alone(collection.schema, collection.entities[pk])
    end
  end)
  refusal.unless(not reason, "invalid_schema", reason)
  self.catalog[given.schema] = collection
  self.has_defined = true
  return true
end

--- The catalog after the transaction. Entities that it did not write can clash only by the fault of a new schema.
function Transaction:commit()
  integrity.check_targets(self.catalog, self.has_defined and "invalid_schema" or "invalid_entity")
  for type_name, collection in pairs(self.catalog) do
    if collection ~= self.began[type_name] then
      local unwritten = tables.with(collection.entities)
      for pk in pairs(self.written[type_name] or {}) do unwritten[pk] = nil end
      integrity.check({ schema = collection.schema, entities = unwritten }, "invalid_schema")
    end
  end
  for type_name, collection in pairs(self.catalog) do
    if collection ~= self.began[type_name] then integrity.check(collection, "invalid_entity") end
    self:remember(type_name, collection.entities)
  end
  return self.catalog
end

--- The catalog after its own export has been imported: in its place, which retires every key, or as a new one.
function Transaction.imported_anew(catalog, in_place)
  local self = Transaction.begin(catalog)
  if not in_place then pasts[self.catalog] = {} end
  for _, past in pairs(pasts[self.catalog]) do past.retired, past.floor = tables.with(past.used), past.highest end
  for type_name, collection in pairs(catalog) do self:remember(type_name, collection.entities) end
  return self.catalog
end

--- Whether an entity that it wrote breaks a rule too, so that a refusal may blame either that or the schema.
function Transaction:has_written_a_clash()
  for type_name, collection in pairs(self.catalog) do
    local entities = collection.entities
    for pk in pairs(self.written[type_name] or {}) do
      for other in pairs(entities) do
        local pair = { schema = collection.schema, entities = { [pk] = entities[pk], [other] = entities[other] } }
        if select(3, refusal.catch(integrity.check, pair, "invalid_entity")) then return true end
      end
    end
  end
  return false
end

return Transaction
