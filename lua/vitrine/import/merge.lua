-- Changes a stored entity or schema in what a record names, and in nothing else. A null takes a value away.
-- Whatever has the wrong shape is put in as it is, for the engine to refuse.
local core = require "vitrine.core"

local merge = {}

local function is_table(value)
  return type(value) == "table"
end

local function is_object(value)
  return is_table(value) and value[1] == nil
end

local function is_list_of_objects(value)
  for key, item in pairs(is_table(value) and value or { false }) do
    if type(key) ~= "number" or not is_object(item) then
      return false
    end
  end
  return true
end

local function given(value)
  return value ~= core.null and value or nil
end

--- Gives a function that merges two objects. `rules` has the functions for members that are not just replaced.
local function object(rules, other_members)
  return function(stored, record)
    if not is_object(stored) or not is_object(record) then
      return record
    end
    for key, value in pairs(record) do
      local rule = rules[key] or other_members
      if value == core.null then
        stored[key] = nil
      elseif rule then
        stored[key] = rule(stored[key], value)
      else
        stored[key] = value
      end
    end
    return stored
  end
end

local values = object {}

--- Those of a name, and of a group within it, replace the stored ones. One without a `pk` only takes them away.
local function references(stored, list)
  if not is_list_of_objects(list) then
    return list
  end
  local kept, is_named = {}, {}
  local function kind(reference)
    return ("%s %s"):format(tostring(reference.name), tostring(tonumber(given(reference.group) or 0)))
  end
  for _, reference in ipairs(list) do
    is_named[kind(reference)], kept[#kept + 1] = true, reference.pk ~= core.null and reference or nil
  end
  for _, reference in ipairs(stored or {}) do
    kept[#kept + 1] = not is_named[kind(reference)] and reference or nil
  end
  return kept
end

--- Gives a function that merges two lists, whose items are found by `id` or else by what `identity` gives.
--- A new item's id follows the highest.
local function items(identity, merge_item)
  return function(stored, list)
    if not is_list_of_objects(list) then
      return list
    end
    local merged, by_id, by_identity, last_id = {}, {}, {}, 0
    local function add(item)
      merged[#merged + 1], by_id[item.id], by_identity[identity(item) or merged] = item, #merged + 1, #merged + 1
      last_id = math.max(last_id, tonumber(item.id) or 0)
    end
    for _, item in ipairs(stored or {}) do
      add(item)
    end
    for _, item in ipairs(list) do
      local id = given(item.id)
      local place = id and by_id[tonumber(id) or id] or not id and by_identity[identity(item) or list]
      if place then
        item.id = merged[place].id
        merged[place] = merge_item(merged[place], item)
      else
        item.id = id or last_id + 1
        add(item)
      end
    end
    local kept = {}
    for _, item in ipairs(merged) do
      kept[#kept + 1] = not item.is_removed and item or nil
    end
    return kept
  end
end

local function price_identity(price)
  local validity = is_table(price.validity) and price.validity or {}
  local function moment(text)
    return type(text) == "string" and core.seconds(text) or ""
  end
  return table.concat({ tostring(price.list), tostring(price.currency):upper(), tostring(given(price.inner_record)),
    moment(validity.from), moment(validity.to) }, "\0")
end

--- The amount that is not named is worked out anew. With a null for the amount, the price goes.
local function price(stored, record)
  local with_tax, without_tax = given(record.with_tax), given(record.without_tax)
  if not with_tax and not without_tax and (record.with_tax or record.without_tax) then
    return { id = stored.id, is_removed = true }
  end
  for _, name in ipairs { "with_tax", "without_tax", "tax_rate" } do
    if record[name] and tonumber(given(record[name]) or 0) ~= tonumber(stored[name] or 0) then
      stored[without_tax and "with_tax" or "without_tax"] = nil
    end
  end
  return values(stored, record)
end

local function variant_identity(variant)
  return is_table(variant.attributes) and given(variant.attributes.sku)
end

local SECTION = { attributes = values, associated_data = values }

---@type fun(stored: table, record: table): table
merge.entity = object {
  attributes = values,
  associated_data = values,
  localized = object({}, object(SECTION)),
  references = references,
  prices = items(price_identity, price),
  variants = items(variant_identity, object { attributes = values, associated_data = values, references = references }),
}

local fields = object({}, values)

---@type fun(stored: table, record: table): table
merge.schema = object {
  attributes = fields,
  associated_data = fields,
  references = object({}, object { attributes = fields }),
}

return merge
