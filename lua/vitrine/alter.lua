-- Changes to one field of a type that has entities. Each gives the engine the new schema, and says how a stored
-- entity is to be edited before it is read under that schema. Failures are raised.
local core = require "vitrine.core"
local failure = require "vitrine.failure"

local check = failure.check

local alter = {}

local PARTS = { "attributes", "associated_data", "references" }

--- See csrc/change/field_edit.h.
---@class vitrine.FieldEdit
---@field part string
---@field name string
---@field reference string? whose attribute it is
---@field action "drop"|"rename"|"wrap"|"localize"
---@field to string? a name or a locale

local function refuse(schema, cause, ...)
  failure.raise(("schema '%s': " .. cause):format(schema.schema, ...), "invalid_schema")
end

--- Each field of a schema, by its path: attributes.weight, or references.category.attributes.priority.
local function fields_by_path(schema)
  local fields = {}
  for _, part in ipairs(PARTS) do
    for name, definition in pairs(schema[part]) do
      fields[part .. "." .. name] = { part = part, name = name, siblings = schema[part] }
      for attribute in pairs(part == "references" and definition.attributes or {}) do
        fields[("references.%s.attributes.%s"):format(name, attribute)] =
          { part = "attributes", name = attribute, reference = name, siblings = definition.attributes }
      end
    end
  end
  return fields
end

--- A field is named by its path, or by its name alone where only one has it.
local function find(writer, entity_type, name)
  local schema = check(writer:schema(entity_type))
  if not schema then
    local hint = core.hint(entity_type, (check(writer:types())))
    failure.raise(("unknown entity type '%s'%s"):format(entity_type, hint), "not_found")
  end
  local fields, paths, names = fields_by_path(schema), {}, {}
  for path, field in pairs(fields) do
    names[#names + 1], paths[#paths + 1] = field.name, field.name == name and path or nil
  end
  table.sort(paths)
  table.sort(names)
  if paths[2] and not fields[name] then
    refuse(schema, "several fields are called '%s'; write %s", name, table.concat(paths, " or "))
  elseif not paths[1] and not fields[name] then
    local cause = "schema '%s': there is no field '%s'%s"
    failure.raise(cause:format(entity_type, name, core.hint(name, names)), "not_found")
  end
  return schema, fields[name] or fields[paths[1]]
end

local function define(writer, schema, field, action, to)
  local edit = { part = field.part, name = field.name, reference = field.reference, action = action, to = to }
  check(writer:define(schema, action and edit or true))
end

---@param writer vitrine.core.Writer
---@param entity_type string
---@param name string
---@param new_name string
function alter.rename(writer, entity_type, name, new_name)
  local schema, field = find(writer, entity_type, name)
  if field.siblings[new_name] then
    refuse(schema, "'%s' cannot be renamed '%s', as that name is taken", name, new_name)
  end
  field.siblings[new_name], field.siblings[field.name] = field.siblings[field.name], nil
  define(writer, schema, field, "rename", new_name)
end

--- With all its values.
---@param writer vitrine.core.Writer
---@param entity_type string
---@param name string
function alter.drop(writer, entity_type, name)
  local schema, field = find(writer, entity_type, name)
  field.siblings[field.name] = nil
  define(writer, schema, field, "drop")
end

---@class vitrine.Widening
---@field type "decimal"?
---@field places integer?
---@field array true?

alter.WIDENING = { type = "string", places = "integer", array = "boolean" }

local DECIMAL_TYPES = {
  integer = "decimal", decimal = "decimal", integer_range = "decimal_range", decimal_range = "decimal_range",
}

--- No value is lost, so a type only becomes decimal, and places are only added.
---@param writer vitrine.core.Writer
---@param entity_type string
---@param name string
---@param wider vitrine.Widening
function alter.widen(writer, entity_type, name, wider)
  local schema, field = find(writer, entity_type, name)
  local old = field.siblings[field.name]
  local becomes_decimal, wraps = wider.type or wider.places, wider.array and not old.array
  if field.part ~= "attributes" then
    refuse(schema, "'%s' is no attribute, and only those have a type to widen", name)
  elseif not becomes_decimal and not wider.array then
    refuse(schema, "'%s' can be widened to a decimal, to more places, or to an array", name)
  elseif becomes_decimal and not (DECIMAL_TYPES[old.type] and (wider.type or "decimal"):find("^decimal")) then
    refuse(schema, "'%s' has the type %s, which cannot be widened to %s", name, old.type, wider.type or "decimal")
  elseif (wider.places or math.huge) < (old.places or 0) then
    refuse(schema, "'%s' has %d decimal places, and %d would be fewer", name, old.places, wider.places)
  end
  if becomes_decimal then
    old.type, old.places = DECIMAL_TYPES[old.type], wider.places or old.places
  end
  old.array = old.array or wider.array
  define(writer, schema, field, wraps and "wrap" or nil)
end

--- Its values become those of one locale.
---@param writer vitrine.core.Writer
---@param entity_type string
---@param name string
---@param locale string
function alter.localize(writer, entity_type, name, locale)
  local schema, field = find(writer, entity_type, name)
  field.siblings[field.name].localized = true
  define(writer, schema, field, "localize", locale)
end

return alter
