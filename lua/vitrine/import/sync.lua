-- Deletes what the sources of an import lack, when they are the whole range.
local core = require "vitrine.core"
local failure = require "vitrine.failure"

local check = failure.check

local sync = {}

local USUAL_LIMIT = 20

---@alias vitrine.import.Uses table<string, table<integer, boolean>> the keys that are referred to, by their type

--- The transaction may have deleted some before.
local function those_left(importing, entity_type, keys)
  local left = core.bitmap {}
  for entity in importing.store:each(entity_type, keys) do
    left:add(entity.pk)
  end
  return left
end

local function delete(importing, entity_type, keys)
  for entity in importing.store:each(entity_type, keys) do
    check(importing.writer:delete(entity_type, entity.pk))
  end
  importing.report:add(entity_type, { deleted = keys })
end

--- An export that was cut short, or made with a filter on, looks like a shop that has given up most of its range.
---@param importing vitrine.Importing
---@param entity_type string
function sync.delete_absent(importing, entity_type)
  local report, limit = importing.report, importing.options.delete_limit or USUAL_LIMIT
  local kept = report:keys_of(entity_type, "changed") + report:keys_of(entity_type, "unchanged")
  local absent = those_left(importing, entity_type,
    importing.store:all_keys(entity_type) - kept - report:keys_of(entity_type, "added"))
  local share = 100 * #absent / math.max(#absent + #kept, 1)
  if share > limit then
    local cause = "the source lacks %d of the %d entities of '%s', and a sync deletes %g%% at most; "
      .. "if it is whole, allow that with --delete-limit %d"
    failure.raise(cause:format(#absent, #absent + #kept, entity_type, limit, math.ceil(share)), "limit")
  end
  delete(importing, entity_type, absent)
end

local function note_references(uses, schema, references)
  for _, reference in ipairs(references or {}) do
    local definition = schema.references[reference.name] or { target = reference.name }
    local targets = uses[definition.target] or {}
    uses[definition.target], targets[reference.pk] = targets, true
    if reference.group and definition.group then
      local groups = uses[definition.group] or {}
      uses[definition.group], groups[reference.group] = groups, true
    end
  end
end

---@param uses vitrine.import.Uses is added to
---@param schema table
---@param entity table
function sync.note_uses(uses, schema, entity)
  note_references(uses, schema, entity.references)
  for _, variant in ipairs(entity.variants or {}) do
    note_references(uses, schema, variant.references)
  end
end

local function refers_to(schema, target)
  for _, definition in pairs(schema.references) do
    if definition.target == target or definition.group == target then
      return true
    end
  end
  return false
end

--- Deletes the entities of a type that nothing refers to.
---@param importing vitrine.Importing
---@param target string
---@param uses vitrine.import.Uses
---@param noted_type string? the one whose uses are there already
function sync.delete_unused(importing, target, uses, noted_type)
  local store = importing.store
  for _, entity_type in ipairs((check(importing.writer:types()))) do
    local schema = check(importing.writer:schema(entity_type))
    if entity_type ~= noted_type and refers_to(schema, target) then
      for entity in store:each(entity_type, store:all_keys(entity_type)) do
        sync.note_uses(uses, schema, entity)
      end
    end
  end
  local unused = store:all_keys(target)
  for pk in pairs(uses[target] or {}) do
    unused:remove(pk)
  end
  delete(importing, target, those_left(importing, target, unused))
end

return sync
