-- What a search asks of each hit, and the record that is made of it: from `_source`, or from doc values.
local core = require "vitrine.core"

local records = {}

local function date_format(field)
  return field.type == "datetime"
    and (field.mapped == "date" and "strict_date_optional_time" or "strict_date_optional_time_nanos") or nil
end

--- Only an empty one is marked, and an exact number looks like one.
---@param value any
---@return boolean
function records.is_list(value)
  local metatable = getmetatable(value)
  return metatable == core.array_metatable or (type(value) == "table" and not metatable and value[1] ~= nil)
end
local is_list = records.is_list

--- The server takes "5" for 5, 5 for "5" and "true" for true, so a value is given in its field's type.
local function typed(field, value)
  local kind = field and not field.conflict and field.type
  if type(value) == "string" and (kind == "integer" or kind == "decimal" or kind == "boolean") then
    local read = core.decode(value)
    return read == nil and value or read
  elseif kind == "string" and type(value) ~= "string" then
    return core.encode(value)
  end
  return value
end

local function put(attributes, name, value, is_many)
  if is_many or attributes[name] ~= nil then
    local list = attributes[name]
    list = is_list(list) and list or setmetatable({ list }, core.array_metatable)
    list[#list + 1], attributes[name] = value, list
  else
    attributes[name] = value
  end
end

--- Objects become dotted names, and lists within lists one list.
local function flatten(fields, attributes, name, value, in_list)
  local field = fields[name]
  if value == core.null or (field and field.type == "datetime" and not field.conflict) then
    return
  elseif field and field.type == "json" then
    put(attributes, name, value, in_list or (field.array and not is_list(value)))
  elseif is_list(value) then
    for _, item in ipairs(value) do
      flatten(fields, attributes, name, item, true)
    end
  elseif type(value) == "table" and getmetatable(value) == nil then
    for key, inner in pairs(value) do
      flatten(fields, attributes, name == "" and key or name .. "." .. key, inner, in_list)
    end
  else
    put(attributes, name, typed(field, value), in_list or (field and field.array))
  end
end

local function put_columns(attributes, field, values)
  for _, value in ipairs(values or {}) do
    put(attributes, field.name, value, field.array or #values > 1)
  end
end

local function bare_record(plan, hit)
  return { type = plan.type.name, id = hit._id, index = plan.has_body and hit._index or nil }
end

--- Adds what is needed to `search`. Dates come from the server, which alone knows each field's formats.
---@param plan vitrine.attach.Plan
---@param search table
---@return fun(hit: table): table
function records.from_source(plan, search)
  local paths, dates, named, has_hidden = {}, {}, plan.fields or {}, false
  for i, field in ipairs(named) do
    paths[i] = field.source
  end
  for _, field in pairs(plan.all_fields and plan.type.fields or named) do
    local is_wanted = date_format(field) and not field.conflict and not (plan.all_fields and field.is_derived)
    dates[#dates + 1] = is_wanted and { field = field.name, format = date_format(field) } or nil
    has_hidden = has_hidden or field.is_hidden or false
  end
  search._source, search.fields = plan.all_fields or #paths > 0 and paths, dates[1] and dates
  if has_hidden then
    search._source = { includes = not plan.all_fields and paths or nil, exclude_vectors = false }
  end
  return function(hit)
    local record, all = bare_record(plan, hit), {}
    flatten(plan.type.fields, all, "", hit._source or {}, false)
    for name, values in pairs(hit.fields or {}) do
      local field = plan.type.fields[name]
      if field then
        put_columns(all, field, values)
      else
        flatten({}, all, name, values, true)
      end
    end
    record.attributes = plan.all_fields and all or plan.fields and {} or nil
    for _, field in ipairs(named) do
      record.attributes[field.name] = all[field.name] == nil and all[field.source] or all[field.name]
    end
    return record
  end
end

--- The same from doc values, for fields that are known to have one value at most.
---@param plan vitrine.attach.Plan
---@param search table
---@param on_several fun(field: vitrine.attach.Field)
---@return fun(hit: table): table
function records.from_doc_values(plan, search, on_several)
  local named = plan.fields or {}
  search._source, search.docvalue_fields = false, {}
  for i, field in ipairs(named) do
    search.docvalue_fields[i] = { field = field.exact, format = date_format(field) }
  end
  return function(hit)
    local record, columns, attributes = bare_record(plan, hit), hit.fields or {}, {}
    for i = 1, #named do
      local values = columns[named[i].exact]
      if values and values[2] ~= nil then
        on_several(named[i])
      end
      attributes[named[i].name] = values and values[1]
    end
    record.attributes = attributes
    return record
  end
end

return records
