-- Merges the attributes, associated data and references of a holder: an entity, or one of its locales or variants.
local null = require("vitrine.core").null
local patch = require "vitrine.import.patch"

local BLANK, ANY_GROUP = patch.BLANK, patch.ANY_GROUP

local fields = {}

--- Name by name.
---@param stored table? is changed
---@param given table
---@param scope vitrine.import.Scope
---@return table
function fields.values(stored, given, scope)
  stored = stored or {}
  for name, value in pairs(given) do
    if value ~= BLANK and value ~= null then
      stored[name] = value
    elseif value == null or scope.clears then
      stored[name] = nil
    end
  end
  return stored
end

--- Those of a name, and of a group within it, replace the stored ones. One without a key only takes them away.
--- A sheet has no attributes for a reference, so one that it gives again keeps those that it has.
---@param stored table[]?
---@param given table[]
---@param scope vitrine.import.Scope
---@return table[]
function fields.references(stored, given, scope)
  local merged, count = { nil, nil }, 0 ---@type table[], integer
  for i = 1, #given do
    local pk = given[i].pk
    if pk ~= null and pk ~= BLANK then
      count = count + 1
      merged[count] = given[i]
    end
  end
  if not stored then
    return merged
  end
  for _, old in ipairs(stored) do
    local name, group, stays = old.name, old.group or 0, true
    for i = 1, #given do
      local new = given[i]
      if new.name == name and (new.pk ~= BLANK or scope.clears)
        and (new.group == ANY_GROUP or (new.group ~= null and tonumber(new.group) or 0) == group) then
        stays = false
        break
      end
    end
    for i = 1, old.attributes and scope.market and count or 0 do
      merged[i] = merged[i].name == name and merged[i].pk == old.pk and old or merged[i]
    end
    merged[#merged + 1] = stays and old or nil
  end
  return merged
end

local PARTS = { attributes = fields.values, associated_data = fields.values, references = fields.references }

---@param holder table is changed
---@param given table
---@param scope vitrine.import.Scope
---@return table holder
function fields.merge(holder, given, scope)
  for part, merge in pairs(PARTS) do
    if given[part] then
      holder[part] = given[part] ~= null and merge(holder[part], given[part], scope) or nil
    end
  end
  return holder
end

return fields
