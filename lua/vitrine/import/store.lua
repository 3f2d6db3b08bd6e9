-- The catalog as an import reads and writes it, a batch at a time, since on a cluster each read is a round trip.
-- Queries see the catalog as the transaction found it, so what they give are only candidates, to be read and checked.
local core = require "vitrine.core"
local failure = require "vitrine.failure"

local check = failure.check

local store = { BATCH = 2000 }

local VALUES_IN_A_QUERY = 50000

---@class vitrine.import.Store
---@field writer vitrine.core.Writer
---@field is_emptied boolean all that queries see has been dropped
---@field written integer entities that were given to `write`
---@field package holds integer
local Store = {}
Store.__index = Store

--- Nil where the query does not fit the schema that the transaction found.
local function keys_of(self, query, parameters)
  if self.is_emptied then
    return core.bitmap {}
  end
  local keys, message, code = self.writer:keys(query, parameters)
  return code ~= "invalid_query" and check(keys, message, code) or nil
end

--- Those that the transaction has written, whether or not they are still there.
---@param entity_type string
---@return vitrine.Bitmap
function Store:written_keys(entity_type)
  return (check(self.writer:written_keys(entity_type)))
end

--- Those that there were when the transaction began.
local function found_keys(self, entity_type)
  return keys_of(self, "query(entities(?))", { entity_type }) or core.bitmap {}
end

---@param entity_type string
---@return vitrine.Bitmap
function Store:all_keys(entity_type)
  return found_keys(self, entity_type) + self:written_keys(entity_type)
end

--- Of those that there were, the ones with one of these values in one of these attributes. Where an attribute has no
--- index, that may be any of them.
---@param entity_type string
---@param attributes string[]
---@param values any[]
---@return vitrine.Bitmap
function Store:keys_with(entity_type, attributes, values)
  local keys = core.bitmap {}
  local query = ("query(entities(?), filterBy(or(%s)))"):format((", inSet(?, ?)"):rep(#attributes):sub(3))
  for first = 1, #values, VALUES_IN_A_QUERY do
    local some = {}
    local parameters = { entity_type } ---@type any[]
    for i = first, math.min(first + VALUES_IN_A_QUERY - 1, #values) do
      some[i - first + 1] = values[i]
    end
    for i, attribute in ipairs(attributes) do
      parameters[2 * i], parameters[2 * i + 1] = attribute, some
    end
    local found = keys_of(self, query, parameters)
    if not found then
      return found_keys(self, entity_type)
    end
    keys = keys + found
  end
  return keys
end

--- Of those that there were, the ones that refer to one of these keys; or any, as above.
---@param entity_type string
---@param reference string
---@param keys vitrine.Bitmap
---@return vitrine.Bitmap
function Store:keys_referring(entity_type, reference, keys)
  local query = "query(entities(?), filterBy(referenceHavingAttribute(?, primaryKey(?))))"
  return #keys == 0 and keys or keys_of(self, query, { entity_type, reference, keys }) or found_keys(self, entity_type)
end

--- Reads entities in one go, and has the back end keep them, with all that is written, until `release`.
---@param entity_type string
---@param keys integer[]
function Store:hold(entity_type, keys)
  self.holds = self.holds + 1
  check(self.writer:hold_batch(true))
  check(self.writer:prefetch(entity_type, core.bitmap(keys)))
end

function Store:release()
  self.holds = self.holds - 1
  check(self.writer:hold_batch(self.holds > 0))
end

local function each(self, entity_type, keys, read)
  local next_key, batch, taken = keys:each(), {}, 0
  local function next_batch()
    if batch[1] then
      self:release()
    end
    batch, taken = {}, 0
    repeat
      local key = next_key()
      batch[#batch + 1] = key
    until not key or #batch == store.BATCH
    if batch[1] then
      self:hold(entity_type, batch)
    end
    return batch[1]
  end
  return function()
    local entity
    while not entity and (taken < #batch or next_batch()) do
      taken = taken + 1
      entity = check(read(batch[taken]))
    end
    return entity
  end
end

--- The entities with those keys, as the transaction has left them. A loop that ends early must `release`.
---@param entity_type string
---@param keys vitrine.Bitmap
---@return fun(): table?
function Store:each(entity_type, keys)
  return each(self, entity_type, keys, function(pk) return self.writer:get(entity_type, pk) end)
end

--- Of products, only what they are found by.
---@param keys vitrine.Bitmap
---@param with_variants boolean?
---@return fun(): vitrine.import.Identifiers?
function Store:products(keys, with_variants)
  return each(self, "product", keys, function(pk) return self.writer:identifiers(pk, with_variants) end)
end

--- One that is as it is stored is not written. Failures name the line of the source that was begun.
---@param entity table
---@param line integer
---@return integer pk
function Store:write(entity, line)
  entity.version, self.written = nil, self.written + 1
  return (check(self.writer:import_entity(entity, line)))
end

--- The same for what a patch makes of one.
---@param patch table
---@param scope userdata
---@return integer pk
---@return { missed: integer[], rounded: integer, obstacle: string? }? remarks
function Store:merge(patch, scope)
  self.written = self.written + 1
  return check(self.writer:merge(patch, scope))
end

---@param writer vitrine.core.Writer
---@param is_emptied boolean
---@return vitrine.import.Store
function store.new(writer, is_emptied)
  return setmetatable({ writer = writer, is_emptied = is_emptied, written = 0, holds = 0 }, Store)
end

return store
