-- The order of hits: as the server is asked for it, and as the client compares their sort values.
local resolver = require "vitrine.attach.resolver"
local decimal = require "vitrine.decimal"
local core = require "vitrine.core"

local order = {}

local function sort_by(field, descending)
  local direction = descending and "desc" or "asc"
  return { [field.exact] = field == resolver.ID and direction
    or { order = direction, missing = "_last", unmapped_type = field.type == "string" and "keyword" or field.mapped } }
end

--- Ends with the order of storage. To sort by id, a node loads all ids of the index into its heap.
---@param plan vitrine.attach.Plan
---@param extra vitrine.attach.Field[]? to sort by after the plan's
---@return table[]
function order.sort(plan, extra)
  local sort = {}
  for i, ordering in ipairs(plan.order) do
    sort[i] = sort_by(ordering.field, ordering.descending)
  end
  for _, field in ipairs(extra or {}) do
    sort[#sort + 1] = sort_by(field)
  end
  sort[#sort + 1] = "_doc"
  return sort
end

local INFINITIES = { Infinity = math.huge, ["-Infinity"] = -math.huge }

--- A missing number is the last there is, and a missing string is null. Integers too long for Lua are decimals.
local function compare_values(a, b, is_number, descending)
  if a == core.null or b == core.null then
    return (a == core.null and 1 or 0) - (b == core.null and 1 or 0)
  elseif is_number and (type(a) == "table" or type(b) == "table") then
    a, b = decimal(a), decimal(b)
  elseif is_number then
    a, b = INFINITIES[a] or a, INFINITIES[b] or b
  end
  return a == b and 0 or (a < b) ~= descending and -1 or 1
end

---@param plan vitrine.attach.Plan
---@return fun(a: table, b: table): boolean whether the first hit comes before the second
function order.precedes(plan)
  return function(a, b)
    for i, ordering in ipairs(plan.order) do
      local outcome = compare_values(a.sort[i], b.sort[i], ordering.field.type ~= "string", ordering.descending)
      if outcome ~= 0 then
        return outcome < 0
      end
    end
    return a._id < b._id or (a._id == b._id and a._index < b._index)
  end
end

return order
