-- Imports records that must first be compared with what is stored: to merge them, or to leave out those that are new.
-- They are taken in batches, so that a cluster is asked for many at once.
local core = require "vitrine.core"
local failure = require "vitrine.failure"
local merge = require "vitrine.import.merge"
local BATCH = require("vitrine.import.store").BATCH

local check = failure.check

local records = {}

---@class vitrine.import.Records
---@field schemas integer
---@field entities integer
---@field package importing vitrine.Importing
---@field package name string of the source
---@field package place string what a line's number is to follow
---@field package batch { line: integer, record: table, pk: integer?, unique: string? }[] all of one type
---@field package keys table<string, table<string, table<string, integer>>> by type, unique attribute and value
---@field package lines table<string, integer> by type and key, of records that replace an entity
local Records = {}
Records.__index = Records

local function is_plain(value)
  return type(value) == "string" or type(value) == "number"
end

local function text_of(value)
  return type(value) == "number" and core.number_text(value) or tostring(value)
end

local function unique_attributes(schema)
  local names = {}
  for name, definition in pairs(schema.attributes) do
    names[#names + 1] = definition.unique and not definition.localized and not definition.array and name or nil
  end
  table.sort(names, function(a, b) return (a == "code" and "" or a) < (b == "code" and "" or b) end)
  return names
end

local function note_values(keys, entity, pk)
  for name, by_value in pairs(keys) do
    if type(entity.attributes) == "table" and is_plain(entity.attributes[name]) then
      by_value[text_of(entity.attributes[name])] = pk
    end
  end
end

--- A record without a `pk` is found by the first unique attribute that it has, `code` before any other.
local function look_up(self, entity_type, schema)
  local store, names, values = self.importing.store, unique_attributes(schema), {}
  for _, item in ipairs(self.batch) do
    local attributes, has_no_key = item.record.attributes, (item.record.pk or core.null) == core.null
    for _, name in ipairs(has_no_key and type(attributes) == "table" and names or {}) do
      if not item.unique and is_plain(attributes[name]) then
        item.unique, values[name] = name, values[name] or {}
        table.insert(values[name], attributes[name])
      end
    end
  end
  local keys = self.keys[entity_type] or {}
  self.keys[entity_type] = keys
  for name, some in pairs(values) do
    local candidates = store:keys_with(entity_type, { name }, some)
    if not keys[name] then
      keys[name], candidates = {}, candidates + store:written_keys(entity_type)
    end
    for entity in store:each(entity_type, candidates) do
      note_values(keys, entity, entity.pk)
    end
  end
  return keys
end

local function key_of(item, keys)
  local pk = is_plain(item.record.pk) and tonumber(item.record.pk)
  if item.unique then
    return keys[item.unique][text_of(item.record.attributes[item.unique])]
  end
  return pk and pk % 1 == 0 and pk >= 1 and pk < 2 ^ 31 and math.floor(pk) or nil
end

--- A second record that replaces the same entity would silently undo the first.
local function refuse_repeat(self, item, pk)
  local name = ("%s %d"):format(item.record.type, pk)
  if self.lines[name] then
    local cause = "%s%d: %s: this key was already given, at %s%d"
    failure.raise(cause:format(self.place, item.line, name, self.place, self.lines[name]), "invalid_entity")
  end
  self.lines[name] = item.line
end

local function is_object(value)
  return type(value) == "table" and value[1] == nil
end

local function all(test)
  return function(items)
    for key, item in pairs(type(items) == "table" and items or { false }) do
      if not (item == core.null and type(key) == "string" or test(item)) then
        return false
      end
    end
    return true
  end
end

local function list_of(test)
  return function(list)
    return type(list) == "table" and (list[1] ~= nil or not next(list)) and all(test)(list)
  end
end

local function object_with(members)
  return function(object)
    for key, value in pairs(is_object(object) and object or { false }) do
      if value ~= core.null and not (members[key] == true or members[key] and members[key](value)) then
        return false
      end
    end
    return true
  end
end

--- Whether a record has the shape that the merge relies on. One that has not is the engine's to refuse.
local is_patch = object_with {
  type = true, pk = true, version = true, parent = true, order = true, price_handling = true, selling_price = true,
  last_variant_id = true, attributes = is_object, associated_data = is_object,
  references = list_of(is_object), prices = list_of(is_object),
  localized = all(object_with { attributes = is_object, associated_data = is_object }),
  variants = list_of(object_with {
    id = is_plain, attributes = is_object, associated_data = is_object, references = list_of(is_object),
  }),
}

local function merged(self, stored, record, line)
  local options, report = self.importing.options, self.importing.report
  merge.entity(stored, record, {
    adds_variants = not options.update_only,
    miss = function(variant)
      local sku = type(variant.attributes) == "table" and variant.attributes.sku
      report:miss(self.name, line, "variant " .. text_of(is_plain(sku) and sku or variant.id or "without an id"))
    end,
  })
  return stored
end

local function import_entity(self, item, keys)
  local importing, record, pk = self.importing, item.record, key_of(item, keys)
  local stored = pk and check(importing.writer:get(record.type, pk))
  if not stored and importing.options.update_only then
    local name = item.unique and record.attributes[item.unique] or is_plain(record.pk) and record.pk or "without a pk"
    return importing.report:miss(self.name, item.line, record.type .. " " .. text_of(name))
  elseif stored and importing.options.merge then
    record = is_patch(record) and merged(self, stored, record, item.line) or record
  elseif stored then
    refuse_repeat(self, item, pk)
  end
  record.pk, self.entities = stored and pk or record.pk, self.entities + 1
  note_values(keys, record, importing.store:write(record, item.line))
end

function Records:flush()
  local first, store = self.batch[1], self.importing.store
  if first then
    local entity_type, wanted = first.record.type, {}
    local keys = look_up(self, entity_type, check(store.writer:schema(entity_type)))
    for _, item in ipairs(self.batch) do
      wanted[#wanted + 1] = key_of(item, keys)
    end
    store:hold(entity_type, wanted)
    for _, item in ipairs(self.batch) do
      import_entity(self, item, keys)
    end
    store:release()
    self.batch = {}
  end
end

local function define(self, record, line)
  local defined, message, code = self.importing.writer:define(record)
  check(defined, code and ("%s%d: %s"):format(self.place, line, message), code)
  self.schemas = self.schemas + 1
end

---@param record table is changed
---@param line integer
function Records:add(record, line)
  local first, store = self.batch[1], self.importing.store
  if #self.batch == BATCH or first and first.record.type ~= record.type then
    self:flush()
  end
  if (record.schema or core.null) ~= core.null then
    self:flush()
    define(self, record, line)
  elseif self.batch[1] or type(record.type) == "string" and check(store.writer:schema(record.type)) then
    self.batch[#self.batch + 1] = { record = record, line = line }
  else
    store:write(record, line) -- which says what is wrong with it
  end
end

---@param importing vitrine.Importing
---@param name string
---@param place string
---@return vitrine.import.Records
function records.new(importing, name, place)
  return setmetatable({
    importing = importing, name = name, place = place, batch = {}, keys = {}, lines = {}, schemas = 0, entities = 0,
  }, Records)
end

return records
