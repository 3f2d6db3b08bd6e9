-- The catalog as the sheets of one import see it: products by code, and brands, categories and the like by name.
local columns = require "vitrine.csv.columns"
local core = require "vitrine.core"
local failure = require "vitrine.failure"

local check = failure.check

local store = {}

---@class vitrine.csv.Store
---@field writer vitrine.core.Writer
---@field is_emptied boolean queries would still see what the import has dropped
---@field product_keys table<string, integer> by code
---@field labels table<string, { keys: table<string, integer>, codes: table<string, integer> }> by type
---@field written integer entities
local Store = {}
Store.__index = Store

local PRODUCTS = "query(entities('product'), filterBy(inSet('code', ?)), require(strip(0, ?), attributes('code')))"
local LABELS = "query(entities(?), require(strip(0, 2147483647), attributes(), references()))"

--- There are none of a type, or with a code, that this import has only just defined.
local function found(self, query, parameters)
  if self.is_emptied then
    return {}
  end
  local response, message, code = self.writer:query(query, parameters)
  return code == "invalid_query" and {} or check(response, message, code).records
end

--- Fetches in one go what `product` will be asked for.
---@param codes string[]
function Store:prefetch(codes)
  for _, record in ipairs(found(self, PRODUCTS, { codes, #codes })) do
    self.product_keys[record.attributes.code] = record.pk
  end
  local keys = {}
  for _, code in ipairs(codes) do
    keys[#keys + 1] = self.product_keys[code]
  end
  check(self.writer:prefetch("product", core.bitmap(keys)))
end

--- The stored one, or a new one.
---@param code string
function Store:product(code)
  local pk = self.product_keys[code]
  return pk and check(self.writer:get("product", pk))
    or { type = "product", attributes = { code = code }, associated_data = {}, references = {}, prices = {} }
end

---@return integer pk
function Store:write(entity)
  local pk = check(self.writer:upsert(entity))
  if entity.type == "product" then
    self.product_keys[entity.attributes.code] = pk
  end
  self.written = self.written + 1
  return pk
end

local function identity(name, owner)
  return ("%d %s"):format(owner or 0, core.fold(name))
end

local function stored_labels(self, entity_type)
  local labels = { keys = {}, codes = {} }
  for _, record in ipairs(found(self, LABELS, { entity_type })) do
    local name, owner = record.attributes.name, record.parent
    for _, reference in ipairs(record.references) do
      owner = reference.name == "parameter_group" and reference.pk or owner
    end
    if type(name) == "string" then
      labels.keys[identity(name, owner)] = labels.keys[identity(name, owner)] or record.pk
    end
    labels.codes[record.attributes.code or ""] = 1
  end
  return labels
end

--- For URLs. Where names give the same code, the later ones are numbered.
local function new_code(taken, words)
  local stem = columns.plain(words, "-")
  stem = stem ~= "" and stem or "other"
  local code = stem
  while taken[code] do
    taken[stem] = taken[stem] + 1
    code = ("%s-%d"):format(stem, taken[stem])
  end
  taken[code] = 1
  return code
end

--- The key of the entity with that name, in any letter case. It is made if there is none.
---@param entity_type string
---@param name string
---@param owner integer? a category's parent, or a parameter's group
---@param owner_name string? for a parameter's code
---@return integer
function Store:label(entity_type, name, owner, owner_name)
  local labels = self.labels[entity_type] or stored_labels(self, entity_type)
  local key = identity(name, owner)
  self.labels[entity_type] = labels
  labels.keys[key] = labels.keys[key] or self:write {
    type = entity_type,
    attributes = { name = name, code = new_code(labels.codes, (owner_name or "") .. " " .. name) },
    parent = entity_type == "category" and owner or nil,
    references = entity_type == "parameter" and { { name = "parameter_group", pk = owner } } or nil,
  }
  return labels.keys[key]
end

---@param writer vitrine.core.Writer
---@param is_emptied boolean
---@return vitrine.csv.Store
function store.new(writer, is_emptied)
  return setmetatable({ writer = writer, is_emptied = is_emptied, product_keys = {}, labels = {}, written = 0 }, Store)
end

return store
