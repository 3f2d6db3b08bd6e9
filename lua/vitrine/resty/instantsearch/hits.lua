-- The JSON of hits. It is made a field at a time, each in one short loop over the records, which LuaJIT compiles well.
local core = require "vitrine.core"
local html = require "vitrine.resty.html"
local lazy = require("vitrine").lazy

local encode, each, plain = core.encode, lazy.each, lazy.plain

local ELLIPSIS = "…"

--- What is written of the records: a row of pieces for each, in the result's pieces.
---@class vitrine.instantsearch.Rows
---@field out (string|integer)[]
---@field records any
---@field count integer
---@field width integer
---@field at integer where the next piece of the first row goes

--- Each reader gives a list of JSON texts, with `false` where a record has no value.
local read = {}

function read.price(_, field, records)
  local column = {}
  for index, amount in each(records, field.path) do
    column[index] = amount or false
  end
  return column
end

--- Of one that varies, the first matching variant's; but a boolean such as `in_stock` is true if any variant's is.
local function of_variants(variants, field)
  local found = nil
  for _, value in each(variants, field.path) do
    if value then
      return value
    elseif value == false then
      found = false
    end
  end
  return found
end

local function json_of(value, is_number)
  if value == true then
    return "true"
  elseif type(value) == "string" then
    return is_number and value or encode(value)
  end
  return value ~= nil and encode(plain(value))
end

function read.attributes(_, field, records)
  local column, is_number = {}, field.definition.type == "decimal"
  for index, value, first, id in each(records, field.path, "variants.1." .. field.path, "variants.1.id") do
    if first then
      value = first
    elseif id and field.definition.varies then
      value = of_variants(records[index].variants, field)
    end
    column[index] = json_of(value, is_number)
  end
  return column
end

function read.associated_data(_, field, records)
  local column = {}
  for index, value in each(records, field.path) do
    column[index] = json_of(value)
  end
  return column
end

local function add_names(list, references, name, values)
  for _, reference, key in each(references, "name", "pk") do
    local member = reference == name and values.member[key]
    if member and not list[member] then
      list[#list + 1], list[member] = member:sub(2, -2), true
    end
  end
end

function read.references(call, field, records)
  local column, values = {}, call.names:of(field.name)
  for index, first, key in each(records, "references.1.name", "references.1.pk") do
    local member = field.is_single and not field.definition.varies and first == field.name and values.member[key]
    if member then
      column[index] = member:sub(2, -2)
    else
      local list, record = {}, records[index]
      local variants = field.definition.varies and record.variants[1] and record.variants or nil
      add_names(list, not variants and record.references or nil, field.name, values)
      for _, references in each(variants, "references") do
        add_names(list, references, field.name, values)
      end
      column[index] = not field.is_single and "[" .. table.concat(list, ",") .. "]" or list[1] or false
    end
  end
  return column
end

--- That of the first matching variant, so a search for a red shirt shows the red one.
function read.image(call, _, records)
  local column, photos = {}, call.settings.photos
  for index, own, first, only in each(records, "variants.1.associated_data.image", "associated_data.images.1",
    "associated_data.image") do
    local path = own or first or only
    local url = type(path) == "string"
      and html.safe_url(photos and not path:find("://", 1, true) and photos .. path or path)
    column[index] = url and encode(url) or false
  end
  return column
end

local function put_constant(rows, text)
  local out, at, width = rows.out, rows.at, rows.width
  for index = 0, rows.count - 1 do
    out[at + index * width] = text
  end
  rows.at = at + 1
end

local function put(rows, before, column, otherwise)
  local out, at, width = rows.out, rows.at, rows.width
  for index = 0, rows.count - 1 do
    local json = column[index + 1] or otherwise
    out[at + index * width], out[at + index * width + 1] = json and before or "", json or ""
  end
  rows.at = at + 2
end

local function marked(text, spans, given)
  local pieces, from = {}, 1
  for index, first, last in each(spans, "from", "to") do
    pieces[index] = text:sub(from, first - 1) .. (given.highlightPreTag or "<em>") .. text:sub(first, last)
      .. (given.highlightPostTag or "</em>")
    from = last + 1
  end
  return table.concat(pieces) .. text:sub(from), #pieces
end

local function with_ellipsis(text, ellipsis)
  text = text:sub(1, #ELLIPSIS) == ELLIPSIS and ellipsis .. text:sub(#ELLIPSIS + 1) or text
  return text:sub(-#ELLIPSIS) == ELLIPSIS and text:sub(1, -#ELLIPSIS - 1) .. ellipsis or text
end

local UNMATCHED = ',"matchLevel":"none"}'

--- Each field has a value even where nothing has matched, as a widget would otherwise show nothing.
local function put_marked(rows, before, field, column, given)
  local ends = {}
  if field.marks then
    local is_snippet, words = field.marks == "snippets", select(2, (given.query or ""):gsub("%S+", ""))
    local place = field.marks .. "." .. field.name
    for index, text, spans in each(rows.records, is_snippet and place .. ".text" or field.path,
      is_snippet and place .. ".highlights" or place) do
      if spans and text or is_snippet then
        local value, count = marked(text or "", spans, given)
        column[index] = encode(is_snippet and with_ellipsis(value, given.snippetEllipsisText or ELLIPSIS) or value)
        ends[index] = count > 0 and (count >= words and ',"matchLevel":"full"}' or ',"matchLevel":"partial"}')
      end
    end
  end
  put(rows, before .. field.member .. '{"value":', column, '""')
  put(rows, "", ends, UNMATCHED)
end

local function object_ids(records)
  local column = {}
  for index, key, code in each(records, "pk", "attributes.code") do
    column[index] = encode(code and tostring(code) or ("%d"):format(key))
  end
  return column
end

--- Adds the items of `hits` to the pieces of a result's JSON.
---@param out (string|integer)[]
---@param call vitrine.instantsearch.Call
---@param fields vitrine.instantsearch.Fields
---@param given vitrine.instantsearch.Parameters
---@param records any of a lazy response
return function(out, call, fields, given, records)
  local ids, columns, first = object_ids(records), {}, #out + 1
  if not ids[1] then
    return
  end
  local width = 3 + 2 * #fields.shown + 4 * (#fields.highlighted + #fields.snippets)
  for at = first, first + #ids * width - 1 do
    out[at] = "" -- so that it stays an array while it is filled out of order
  end
  local rows = { out = out, records = records, count = #ids, width = width, at = first }
  put(rows, ',{"objectID":', ids)
  out[first] = '{"objectID":'
  for _, field in ipairs(fields.shown) do
    columns[field] = read[field.source](call, field, records)
    put(rows, "," .. field.member, columns[field])
  end
  local closing = ""
  for index, field in ipairs(fields.highlighted) do
    put_marked(rows, index == 1 and ',"_highlightResult":{' or ",", field, columns[field], given)
    closing = "}"
  end
  for index, field in ipairs(fields.snippets) do
    put_marked(rows, index == 1 and closing .. ',"_snippetResult":{' or ",", field, {}, given)
    closing = "}"
  end
  put_constant(rows, closing .. "}")
end
