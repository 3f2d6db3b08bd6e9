-- Imports records that must first be compared with what is stored: to merge them, or to leave out those that are new.
-- They are taken in batches, so that a cluster is asked for many at once.
local core = require "vitrine.core"
local failure = require "vitrine.failure"
local BATCH = require("vitrine.import.store").BATCH

local check = failure.check

local records = {}

---@class vitrine.import.Records
---@field schemas integer
---@field entities integer
---@field package importing vitrine.Importing
---@field package scope userdata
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

local function merge(self, item)
  local pk, remarks = self.importing.store:merge(item, self.scope)
  for _, place in ipairs(remarks and remarks.missed or {}) do
    local variant = item.record.variants[place]
    local sku = type(variant.attributes) == "table" and variant.attributes.sku
    local name = is_plain(sku) and sku or is_plain(variant.id) and variant.id or "without an id"
    self.importing.report:miss(self.name, item.line, "variant " .. text_of(name))
  end
  return pk
end

local function import_entity(self, item, keys)
  local importing, record, pk = self.importing, item.record, key_of(item, keys)
  local stored = pk and check(importing.writer:get(record.type, pk))
  if not stored and importing.options.update_only then
    local name = item.unique and record.attributes[item.unique] or is_plain(record.pk) and record.pk or "without a pk"
    return importing.report:miss(self.name, item.line, record.type .. " " .. text_of(name))
  elseif stored and not importing.options.merge then
    refuse_repeat(self, item, pk)
  end
  record.pk, record.version, self.entities = stored and pk or record.pk, nil, self.entities + 1
  pk = stored and importing.options.merge and merge(self, item) or importing.store:write(record, item.line)
  note_values(keys, record, pk)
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
    scope = check(core.scope { adds_variants = not importing.options.update_only }),
  }, Records)
end

return records
