-- Reads the mappings of an index, alias or pattern as one entity type. Failures are raised.
local core = require "vitrine.core"
local failure = require "vitrine.failure"
local percent = require "vitrine.percent"
local product = require "vitrine.cluster.product"
local sorted_keys = require "vitrine.sorted_keys"

local mapping = {}

---@class vitrine.attach.Field
---@field name string with dots
---@field mapped string its type in the mapping
---@field type string its type here: string, integer, decimal, boolean, datetime, ip or json
---@field array boolean? declared in `_meta`, or within a nested object
---@field nested string? the path of the nested object that it lies in
---@field source string where `_source` has its value: a sub-field or an alias has another field's
---@field exact string? the field that has its whole values: itself, or a keyword sub-field
---@field ignore_above integer? of that one
---@field takes_default boolean? where that one has no `ignore_above`, the index's holds
---@field unfit string? why it cannot be filtered or ordered by
---@field conflict string? how the indexes disagree about it
---@field unordered boolean? it has no doc values
---@field same_in_doc_values boolean?
---@field unstored boolean? `_source` leaves it out
---@field is_hidden boolean? a vector, which `_source` leaves out unless it is asked not to
---@field is_derived boolean? a sub-field or an alias, which is returned only when it is named
---@field places integer? of a scaled float

---@class vitrine.attach.Type
---@field name string
---@field path string for a URL
---@field fields table<string, vitrine.attach.Field>
---@field names string[] of the fields, sorted
---@field indexes string[]

local TYPES = {
  keyword = "string", constant_keyword = "string", wildcard = "string", text = "string", match_only_text = "string",
  search_as_you_type = "string", version = "string",
  byte = "integer", short = "integer", integer = "integer", long = "integer", unsigned_long = "integer",
  half_float = "decimal", float = "decimal", double = "decimal", scaled_float = "decimal",
  boolean = "boolean", date = "datetime", date_nanos = "datetime", ip = "ip",
}
local ANALYZED = { text = true, match_only_text = true, search_as_you_type = true }
local ROUNDED = { half_float = true, float = true, scaled_float = true }
local VECTORS = { dense_vector = true, sparse_vector = true, rank_vectors = true }
local IGNORED_IN_LOGS = 8191
local META_KEYS = { "vitrine", "selectdb", "doris" }

local function distortion(definition)
  return definition.normalizer and "its normalizer changes the values that are indexed"
    or definition.null_value ~= nil and "its null_value is indexed as if it were a value" or nil
end

--- The keyword sub-field that holds a text's values as they are, with the highest `ignore_above`.
local function keyword_of(definition)
  local best, best_name
  for _, name in ipairs(sorted_keys(definition.fields)) do
    local sub = definition.fields[name]
    local is_better = not best or (sub.ignore_above or math.huge) > (best.ignore_above or math.huge)
    if sub.type == "keyword" and not distortion(sub) and is_better then
      best, best_name = sub, name
    end
  end
  return best, best_name
end

local function field_of(name, definition, nested)
  local mapped = definition.type or "object"
  local field = { name = name, mapped = mapped, type = TYPES[mapped] or "json", nested = nested, source = name }
  local whole, suffix = definition, nil
  if ANALYZED[mapped] then
    whole, suffix = keyword_of(definition)
  end
  field.unfit = field.type == "json" and "its type is " .. mapped
    or not whole and "it is text with no keyword sub-field, so its whole values are not indexed" or distortion(whole)
  if whole and field.type ~= "json" then
    field.exact, field.ignore_above = suffix and name .. "." .. suffix or name, whole.ignore_above
    field.takes_default = whole.type == "keyword" or whole.type == "wildcard"
    field.unordered = whole.doc_values == false
    field.same_in_doc_values = not (field.unfit or field.unordered or nested or ROUNDED[mapped]
      or whole.ignore_malformed
      or mapped == "wildcard" or mapped == "ip")
  end
  field.places = definition.scaling_factor and math.max(math.ceil(math.log(definition.scaling_factor, 10) - 1e-9), 0)
  return field
end

local function add_fields(fields, properties, prefix, nested)
  for key, definition in pairs(properties or {}) do
    local name = prefix .. key
    if definition.properties then
      add_fields(fields, definition.properties, name .. ".", definition.type == "nested" and name or nested)
    elseif definition.type == "alias" then
      fields[name] = { alias_of = definition.path }
    else
      fields[name] = field_of(name, definition, nested)
      for sub_key, sub in pairs(definition.fields or {}) do
        local derived = field_of(name .. "." .. sub_key, sub, nested)
        derived.source, derived.is_derived, fields[derived.name] = name, true, derived
      end
    end
  end
end

--- Whether a name, or an object that it lies in, is listed. A list may have wildcards.
local function is_listed(list, name)
  for _, listed in ipairs(type(list) == "table" and list or {}) do
    local pattern = "^" .. tostring(listed):gsub("%p", "%%%0"):gsub("%%%*", ".*")
    if name:find(pattern .. "$") or name:find(pattern .. "%.") then
      return true
    end
  end
  return false
end

--- What Elasticsearch's settings of an index add to its mapping. They are nil if the user may not read them.
local function apply_settings(field, settings)
  local default = settings and (tonumber(settings["index.mapping.ignore_above"])
    or settings["index.mode"] == "logsdb" and IGNORED_IN_LOGS)
  local limit = field.ignore_above or field.takes_default and default
  field.ignore_above = limit and limit < 2 ^ 31 - 1 and limit or nil
  if VECTORS[field.mapped] then
    field.unstored = field.unstored or not settings
    field.is_hidden = settings and settings["index.mapping.exclude_source_vectors"] == "true"
  end
end

--- By index. OpenSearch has none of these settings.
local function read_settings(client, path)
  if product.of(client).is_opensearch then
    return {}
  end
  local names = "index.mapping.ignore_above,index.mapping.exclude_source_vectors,index.mode"
  local reply, status =
    client:call("GET", ("%s/_settings/%s?flat_settings=true&include_defaults=true"):format(path, names), nil, 403)
  local by_index = {}
  for index, layers in pairs(status == 200 and reply or {}) do
    by_index[index] = setmetatable(layers.settings or {}, { __index = layers.defaults })
  end
  return status == 200 and by_index or nil
end

local function fields_of(mappings, settings)
  local fields, meta, source = {}, mappings._meta or {}, mappings._source or {}
  add_fields(fields, mappings.properties, "", nil)
  for name, field in pairs(fields) do
    if field.alias_of then
      fields[name] = { name = name, is_derived = true }
      for key, value in pairs(fields[field.alias_of] or {}) do
        fields[name][key] = fields[name][key] or value
      end
    end
  end
  for _, field in pairs(fields) do
    for _, key in ipairs(META_KEYS) do
      field.array = field.array or type(meta[key]) == "table" and is_listed(meta[key].array_fields, field.source) or nil
    end
    field.array = field.array or field.nested and true
    field.unstored = source.enabled == false or is_listed(source.excludes, field.source)
      or (#(source.includes or {}) > 0 and not is_listed(source.includes, field.source))
    apply_settings(field, settings)
  end
  return fields
end

local function outline(field)
  return field.mapped .. (field.exact and field.exact ~= field.name and " with " .. field.exact or "")
    .. (field.nested and " nested in " .. field.nested or "")
end

local function merge(known, other, index)
  if outline(known) ~= outline(other) then
    known.conflict = known.conflict or ("%s in %s, but %s in %s")
      :format(outline(known), known.index, outline(other), index)
  end
  for _, flaw in ipairs { "array", "unfit", "unordered", "unstored", "is_hidden" } do
    known[flaw] = known[flaw] or other[flaw]
  end
  known.same_in_doc_values = known.same_in_doc_values and other.same_in_doc_values and not known.conflict
  known.ignore_above = (other.ignore_above or math.huge) < (known.ignore_above or math.huge) and other.ignore_above
    or known.ignore_above
end

--- The indexes, aliases and data streams, but for hidden ones and those of vitrine's own catalogs.
---@param client vitrine.cluster.Client
---@return string[]
function mapping.type_names(client)
  local reply, names = client:call("GET", "/_resolve/index/*"), {}
  for _, kind in ipairs { "indices", "aliases", "data_streams" } do
    for _, found in ipairs(reply[kind] or {}) do
      names[found.name] = not (found.name:find("^%.") or found.name:find("%.vitrine%f[-%z]")) or nil
    end
  end
  return setmetatable(sorted_keys(names), core.array_metatable)
end

--- No name may reach another route, another cluster or date math.
local function path_of(name)
  if name == "" or name:find('[%c\\/?"<>| #:]') or name:find("^[_.]*$") or ("," .. name):find(",_") then
    return nil
  end
  return "/" .. percent.encode(name)
end

--- Nil and a message if there is no such index.
---@param client vitrine.cluster.Client
---@param name string
---@return vitrine.attach.Type?, string?
function mapping.find(client, name)
  local path = path_of(name)
  local reply, status = {}, 404
  if path then
    reply, status = client:call("GET", path .. "/_mapping", nil, 404)
  end
  local indexes, fields = sorted_keys(status == 200 and reply or nil), {}
  if #indexes == 0 then
    return nil, ("unknown entity type '%s'%s"):format(name, core.hint(name, mapping.type_names(client)))
  end
  local settings = read_settings(client, path)
  for _, index in ipairs(indexes) do
    for field_name, field in pairs(fields_of(reply[index].mappings or {}, settings and (settings[index] or {}))) do
      field.index = index
      if fields[field_name] then
        merge(fields[field_name], field, index)
      else
        fields[field_name] = field
      end
    end
  end
  return { name = name, path = path, fields = fields, names = sorted_keys(fields), indexes = indexes }
end

---@param client vitrine.cluster.Client
---@param name string
---@return vitrine.attach.Type
function mapping.read(client, name)
  local found, message = mapping.find(client, name)
  return found or failure.raise(message --[[@as string]], "not_found")
end

--- In the shape of a catalog's schema.
---@param entity_type vitrine.attach.Type
---@return table
function mapping.schema(entity_type)
  local attributes = {}
  for name, field in pairs(entity_type.fields) do
    local usable = not (field.unfit or field.conflict)
    attributes[name] = not field.is_derived and {
      type = field.type, mapped_as = field.mapped, array = field.array, conflict = field.conflict,
      filterable = usable or nil, sortable = usable and not field.unordered and not field.array or nil,
    } or nil
  end
  return { schema = entity_type.name, attributes = attributes }
end

return mapping
