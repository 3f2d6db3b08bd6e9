-- Fits a query that the engine has bound to the mappings. Failures are raised.
local core = require "vitrine.core"
local resolver_module = require "vitrine.attach.resolver"
local failure = require "vitrine.failure"
local filter = require "vitrine.attach.filter"
local mapping = require "vitrine.attach.mapping"
local product = require "vitrine.cluster.product"

local plan = {}

---@class vitrine.attach.Plan
---@field resolver vitrine.attach.Resolver
---@field type vitrine.attach.Type
---@field conjuncts vitrine.attach.Conjunct[]
---@field query table of all of them
---@field risks table<vitrine.attach.Field, vitrine.core.Node> of ordering and distinct; see a Conjunct
---@field order { field: vitrine.attach.Field, descending: boolean }[]
---@field distinct vitrine.attach.Field[]
---@field paging vitrine.core.Paging
---@field has_body boolean?
---@field fields vitrine.attach.Field[]? to return; with `all_fields`, only those that are named besides
---@field all_fields boolean?
---@field histograms { field: vitrine.attach.Field, buckets: integer }[]

local function column(self, mention)
  local field = self.resolver:column(mention)
  self.risks[field] = field.ignore_above and mention.constraint or nil
  return field
end

local function add_attributes(self, constraint)
  self.fields, self.all_fields = self.fields or {}, self.all_fields or #constraint == 0
  for _, name in ipairs(constraint) do
    local field = self.resolver:field(name)
    self.fields[#self.fields + 1] = field ~= resolver_module.ID and field or nil
  end
  for _, field in pairs(self.all_fields and self.type.fields or self.fields) do
    if field.unstored then
      self.resolver:reject(constraint,
        ("'%s' is left out of _source, so its values cannot be returned"):format(field.name))
    end
  end
end

--- The builder and parameters give a word as a string, which is then taken for a name.
local function histogram_of(self, wanted)
  if wanted.equal_counts or (wanted.name.text == "EQUAL_COUNTS" and not self.type.fields.EQUAL_COUNTS) then
    self.resolver:reject(wanted.constraint, "an attached index has no EQUAL_COUNTS, only buckets of equal width")
  end
  local field = self.resolver:column(wanted)
  if field.type ~= "integer" and field.type ~= "decimal" then
    self.resolver:reject(wanted.name,
      ("a histogram needs numbers, and the type of '%s' is %s"):format(field.name, field.type))
  end
  return { field = field, buckets = wanted.buckets }
end

---@param client vitrine.cluster.Client
---@param query vitrine.core.Query
---@param parameters table?
---@return vitrine.attach.Plan
function plan.bind(client, query, parameters)
  local bound = failure.check(core.bind_foreign(query, parameters))
  local resolver = resolver_module.new(query, parameters, product.of(client))
  local entity_type, message = mapping.find(client, bound.index.text)
  resolver.type = entity_type or resolver:reject(bound.index, message --[[@as string]])
  local self = { resolver = resolver, type = resolver.type, risks = {}, order = {}, distinct = {}, histograms = {},
    paging = bound.paging, has_body = #bound.content > 0 }
  self.conjuncts = filter.translate(resolver, bound.conjuncts)
  self.query = filter.query(self.conjuncts)
  for i, ordering in ipairs(bound.order) do
    self.order[i] = { field = column(self, ordering), descending = ordering.descending }
  end
  for i, mention in ipairs(bound.distinct) do
    self.distinct[i] = column(self, mention)
  end
  for i, wanted in ipairs(bound.histograms) do
    self.histograms[i] = histogram_of(self, wanted)
  end
  for _, requirement in ipairs(bound.content) do
    if requirement.text == "attributes" then
      add_attributes(self, requirement)
    end
  end
  return self
end

return plan
