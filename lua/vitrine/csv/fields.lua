-- Questions about a schema's fields.
local fields = { PARTS = { "attributes", "associated_data", "references" } }

--- Whether any field of a schema has an option, such as `varies`.
---@param schema table?
---@param option string
---@return boolean
function fields.any_has(schema, option)
  for _, part in ipairs(fields.PARTS) do
    for _, definition in pairs(schema and schema[part] or {}) do
      if definition[option] then
        return true
      end
    end
  end
  return false
end

---@param definition table
---@return boolean
function fields.is_number(definition)
  return definition.type == "integer" or definition.type == "decimal"
end

--- Whether there is such an attribute, and it takes values of that type in no locale.
---@param definition table?
---@param value_type string or "number"
---@param is_array boolean?
---@return boolean
function fields.takes(definition, value_type, is_array)
  return definition ~= nil and not definition.localized and (definition.array or false) == (is_array or false)
    and (definition.type == value_type or value_type == "number" and fields.is_number(definition))
end

return fields
