-- Checks a query against the mappings. Failures are raised.
local binder_module = require "vitrine.attach.binder"
local filter = require "vitrine.attach.filter"
local mapping = require "vitrine.attach.mapping"
local product = require "vitrine.cluster.product"

local plan = {}

local MOST_BUCKETS = 10000

---@class vitrine.attach.Plan
---@field binder vitrine.attach.Binder
---@field type vitrine.attach.Type
---@field conjuncts vitrine.attach.Conjunct[]
---@field query table of all of them
---@field risks table<vitrine.attach.Field, vitrine.core.Node> of ordering and distinct; see a Conjunct
---@field order { field: vitrine.attach.Field, descending: boolean }[]
---@field distinct vitrine.attach.Field[]
---@field paging { offset: integer, limit: integer, number: integer? }? as the query gives it
---@field has_body boolean?
---@field fields vitrine.attach.Field[]? to return; with `all_fields`, only those that are named besides
---@field all_fields boolean?
---@field histograms { field: vitrine.attach.Field, buckets: integer }[]

local function column(self, constraint, position)
  local field = self.binder:column(constraint, position)
  self.risks[field] = field.ignore_above and constraint or nil
  return field
end

local requirements = {}

local function set_paging(self, constraint, paging)
  self.binder:at_most(constraint, 2)
  self.paging = not self.paging and paging or self.binder:reject(constraint, "a query has one page or strip")
end

function requirements.page(self, constraint)
  local number = self.binder:integer(constraint, 1, "a page number", 1)
  local size = self.binder:integer(constraint, 2, "a page size", 0)
  set_paging(self, constraint, { number = number, offset = (number - 1) * size, limit = size })
end

function requirements.strip(self, constraint)
  local offset = self.binder:integer(constraint, 1, "an offset", 0)
  set_paging(self, constraint, { offset = offset, limit = self.binder:integer(constraint, 2, "a limit", 0) })
end

function requirements.entityBody(self)
  self.has_body = true
end

function requirements.attributes(self, constraint)
  self.has_body, self.fields, self.all_fields = true, self.fields or {}, self.all_fields or #constraint == 0
  for i in ipairs(constraint) do
    local field = self.binder:field(constraint, i)
    self.fields[#self.fields + 1] = field ~= binder_module.ID and field or nil
  end
  for _, field in pairs(self.all_fields and self.type.fields or self.fields) do
    if field.unstored then
      self.binder:reject(constraint,
        ("'%s' is left out of _source, so its values cannot be returned"):format(field.name))
    end
  end
end

function requirements.distinct(self, constraint)
  for i = 1, math.max(#constraint, 1) do
    self.distinct[#self.distinct + 1] = column(self, constraint, i)
  end
end

function requirements.attributeHistogram(self, constraint)
  local buckets = self.binder:integer(constraint, 1, "a number of buckets", 1, MOST_BUCKETS)
  if constraint[2] and constraint[2].text == "EQUAL_COUNTS" and not self.type.fields.EQUAL_COUNTS then
    self.binder:reject(constraint[2], "an attached index has no EQUAL_COUNTS, only buckets of equal width")
  end
  for i = 2, math.max(#constraint, 2) do
    local field = self.binder:column(constraint, i)
    if field.type ~= "integer" and field.type ~= "decimal" then
      self.binder:reject(constraint[i],
        ("a histogram needs numbers, and the type of '%s' is %s"):format(field.name, field.type))
    end
    self.histograms[#self.histograms + 1] = { field = field, buckets = buckets }
  end
end

local parts = { entities = function(_, _) end }

function parts.filterBy(self, part)
  self.conjuncts = filter.bind(self.binder, part)
end

function parts.orderBy(self, part)
  for i in ipairs(part) do
    local ordering = self.binder:argument(part, i, "constraint", "an ordering")
    if ordering.text ~= "ascending" and ordering.text ~= "descending" then
      self.binder:reject(ordering, ordering.text .. " is no ordering that an attached index has")
    end
    self.binder:at_most(ordering, 1)
    self.order[i] = { field = column(self, ordering, 1), descending = ordering.text == "descending" }
  end
end

function parts.require(self, part)
  for i in ipairs(part) do
    local requirement = self.binder:argument(part, i, "constraint", "a requirement")
    local bind = requirements[requirement.text]
      or self.binder:reject(requirement, requirement.text .. " is no requirement that an attached index has")
    bind(self, requirement)
  end
end

local function parts_of(binder)
  local root, found = binder.root, {}
  if root.text ~= "query" then
    binder:reject(root, "expected query(…), got " .. root.text)
  end
  for _, part in ipairs(root) do
    if part.kind ~= "constraint" or not parts[part.text] then
      binder:reject_argument(root, part, "entities, filterBy, orderBy or require")
    end
    found[part.text] = not found[part.text] and part or binder:reject(part, part.text .. " may stand only once")
  end
  return found.entities or binder:reject_argument(root, nil, "entities(…)")
end

---@param client vitrine.cluster.Client
---@param query vitrine.core.Query
---@param parameters table?
---@return vitrine.attach.Plan
function plan.bind(client, query, parameters)
  local binder = binder_module.new(query, parameters, product.of(client))
  local entities = parts_of(binder)
  local name = binder:argument(entities, 1, "string", "the name of an index, alias or pattern")
  binder:at_most(entities, 1)
  local entity_type, message = mapping.find(client, name.text)
  binder.type = entity_type or binder:reject(name, message --[[@as string]])
  local self = { binder = binder, type = binder.type, conjuncts = {}, risks = {}, order = {}, distinct = {},
    histograms = {} }
  for _, part in ipairs(binder.root) do
    parts[part.text](self, part)
  end
  self.query = filter.query(self.conjuncts)
  return self
end

return plan
