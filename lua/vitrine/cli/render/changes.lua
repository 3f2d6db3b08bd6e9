-- What differs between two exports. Both have their schemas first, and then entities by type and key.
local vitrine = require "vitrine"
local failure = require "vitrine.cli.failure"
local text = require "vitrine.cli.render.text"

local changes = {}

local SHOWN_RECORDS, SHOWN_FIELDS, SHOWN_BYTES = 50, 8, 60

local function take(export)
  local line, message = export:next_line()
  failure.check(line ~= nil, message)
  if not line then
    return nil
  end
  local record = vitrine.decode(line)
  local name = record.schema and "schema " .. record.schema or ("%s %d"):format(record.type, record.pk)
  -- Sorts as the lines come.
  local place = record.schema and "0" .. record.schema or ("1%s\0%010d"):format(record.type, record.pk)
  return { record = record, name = name, place = place, line = line }
end

local function shown(value)
  local json = value == nil and "nothing" or vitrine.encode(value)
  local start = json:sub(1, SHOWN_BYTES):gsub("[\192-\255][\128-\191]*$", "")
  return text.escape(#json > SHOWN_BYTES and start .. "…" or json)
end

local function add_differences(found, path, old, new)
  if type(old) ~= "table" or type(new) ~= "table" then
    found[#found + 1] = old ~= new and ("%s: %s → %s"):format(text.escape(path), shown(old), shown(new)) or nil
    return
  end
  local keys = {}
  for _, side in ipairs { old, new } do
    for key in pairs(side) do
      keys[#keys + 1] = (side == old or old[key] == nil) and (path ~= "" or key ~= "version") and key or nil
    end
  end
  table.sort(keys, function(a, b) return type(a) == type(b) and a < b or type(a) < type(b) end)
  for _, key in ipairs(keys) do
    local step = type(key) == "number" and ("[%d]"):format(key) or (path == "" and "" or ".") .. key
    add_differences(found, path .. step, old[key], new[key])
  end
end

---@param before vitrine.core.Export
---@param after vitrine.core.Export
---@return string[] lines
function changes.render(before, after)
  local lines, counts, total = {}, { added = 0, changed = 0, deleted = 0 }, 0
  local function note(verb, name, fields)
    counts[verb], total = counts[verb] + 1, total + 1
    lines[#lines + 1] = total <= SHOWN_RECORDS and ("  %-8s%s"):format(verb, text.escape(name))
      or total == SHOWN_RECORDS + 1 and "  …" or nil
    for i = 1, total <= SHOWN_RECORDS and math.min(#fields, SHOWN_FIELDS + 1) or 0 do
      lines[#lines + 1] = "            " .. (i <= SHOWN_FIELDS and fields[i] or "…")
    end
  end
  local old, new = take(before), take(after)
  while old or new do
    if old and new and old.place == new.place then
      local fields = {}
      if old.line ~= new.line then
        add_differences(fields, "", old.record, new.record)
      end
      if #fields > 0 then
        note("changed", new.name, fields)
      end
      old, new = take(before), take(after)
    elseif old and (not new or old.place < new.place) then
      note("deleted", old.name, {})
      old = take(before)
    elseif new then
      note("added", new.name, {})
      new = take(after)
    end
  end
  lines[#lines + 1] = ("  %s added, %s changed, %s deleted")
    :format(text.grouped(counts.added), text.grouped(counts.changed), text.grouped(counts.deleted))
  return lines
end

return changes
