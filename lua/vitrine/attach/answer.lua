-- Answers a plan: with a response, a walk or a set of keys. Failures are raised.
local core = require "vitrine.core"
local resolver = require "vitrine.attach.resolver"
local combinations = require "vitrine.attach.combinations"
local distinct = require "vitrine.attach.distinct"
local failure = require "vitrine.failure"
local heads = require "vitrine.attach.heads"
local histogram = require "vitrine.attach.histogram"
local page = require "vitrine.attach.page"
local records = require "vitrine.attach.records"
local scan = require "vitrine.attach.scan"

local answer = {}

local EVERYTHING = { offset = 0, limit = 2 ^ 31 - 1 }

local function find(searcher, plan, paging)
  return (plan.distinct[1] and distinct or page)(searcher, plan, paging.offset, paging.limit)
end

---@param searcher vitrine.attach.Searcher
---@param plan vitrine.attach.Plan
---@return table
function answer.response(searcher, plan)
  if plan.histograms[1] then
    searcher:pin()
  end
  local paging = plan.paging
  local total, found = find(searcher, plan, paging)
  local response = { total = total, records = setmetatable(found, core.array_metatable) }
  if paging.number then
    local last = paging.limit > 0 and math.ceil(total / paging.limit) or 1
    response.page = { number = paging.number, size = paging.limit, last = math.max(last, 1) }
  else
    response.strip = { offset = paging.offset, limit = paging.limit }
  end
  for _, wanted in ipairs(plan.histograms) do
    response.attribute_histograms = response.attribute_histograms or {}
    response.attribute_histograms[wanted.field.name] = histogram(searcher, plan, wanted.field, wanted.buckets)
  end
  return response
end

local function are_few(searcher, plan)
  return searcher:run { query = plan.query, size = 0, track_total_hits = heads.FEW + 1 }.hits.total.value <= heads.FEW
end

--- A page, what `distinct` keeps, or a few matches in order, is found at once.
---@param searcher vitrine.attach.Searcher
---@param plan vitrine.attach.Plan
---@return vitrine.core.Walk
function answer.walk(searcher, plan)
  if not (plan.paging.is_given or plan.distinct[1] or (plan.order[1] and are_few(searcher, plan))) then
    return scan.open(searcher, plan)
  end
  local batches = { (select(2, find(searcher, plan, plan.paging.is_given and plan.paging or EVERYTHING))) }
  return { next_records = function() return table.remove(batches) or false end, close = function() end }
end

local function add_key(keys, field, value)
  local key = type(value) == "string" and (value == "0" or value:find("^[1-9]%d*$")) and tonumber(value) or value
  if type(key) ~= "number" or key < 0 or key >= 2 ^ 31 or key % 1 ~= 0 then
    failure.raise(("'%s' has the value %s, and keys run from 0 to 2147483647"):format(field.name, core.encode(value)),
      "invalid_query")
  end
  keys:add(key)
end

local function add_keys_of_records(searcher, plan, field, keys)
  plan.fields, plan.all_fields = field ~= resolver.ID and { field } or nil, nil
  local walk = answer.walk(searcher, plan)
  local succeeded, problem = pcall(function()
    for batch in function() return failure.check(walk:next_records()) or nil end do
      for _, record in ipairs(batch) do
        local value = field == resolver.ID and record.id or record.attributes[field.name]
        for _, item in ipairs(records.is_list(value) and value or { value }) do
          add_key(keys, field, item)
        end
      end
    end
  end)
  walk:close()
  if not succeeded then
    error(problem, 0)
  end
end

--- The server lists each value once, if the field has them all in doc values and every match counts.
---@param searcher vitrine.attach.Searcher
---@param plan vitrine.attach.Plan
---@param name string
---@return vitrine.Bitmap
function answer.keys(searcher, plan, name)
  local field, keys = plan.type.fields[name] or (name == "id" or name == "_id") and resolver.ID, core.bitmap {}
  local flaw = not field and "is unknown" .. core.hint(name, plan.type.names)
    or field.conflict and "is mapped differently: " .. field.conflict
    or field.type ~= "integer" and field.type ~= "string" and "has the type " .. field.type
  if flaw then
    failure.raise(("keys needs whole numbers, and the attribute '%s' %s"):format(name, flaw), "invalid_query")
  elseif field.same_in_doc_values and not (plan.paging.is_given or plan.distinct[1]) then
    combinations(searcher, plan.query, { field }, nil, function(bucket)
      if bucket.key.field1 ~= core.null then
        add_key(keys, field, bucket.key.field1)
      end
    end)
  else
    add_keys_of_records(searcher, plan, field, keys)
  end
  return keys
end

return answer
