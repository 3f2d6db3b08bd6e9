-- The report of an import.
local text = require "vitrine.cli.render.text"

local OUTCOMES, ROWS_SHOWN, CODES_SHOWN, COLUMNS_SHOWN = { "added", "changed", "unchanged", "deleted" }, 20, 10, 100

--- Where all is new, the import's first line has said it.
local function count_lines(imported, is_dry_run)
  local lines, is_all_new = {}, true
  for i, entity_type in ipairs(imported:types()) do
    local counts = {}
    for _, outcome in ipairs(OUTCOMES) do
      local count = #imported[outcome](imported, entity_type)
      counts[#counts + 1] = count > 0 and text.grouped(count) .. " " .. outcome or nil
      is_all_new = is_all_new and (count == 0 or outcome == "added")
    end
    lines[i] = ("  %s: %s"):format(entity_type, table.concat(counts, ", "))
  end
  return is_all_new and not is_dry_run and {} or lines
end

local function first_few(names, most)
  local rest = #names > most and (" and %s more"):format(text.grouped(#names - most)) or ""
  return table.concat(names, ", ", 1, math.min(#names, most)) .. rest
end

local function add_missing(lines, missing)
  lines[#lines + 1] = missing[1] and ("Not found: %s."):format(text.count(#missing, "row"))
  for i = 1, math.min(#missing, ROWS_SHOWN) do
    lines[#lines + 1] = ("  %s:%d: %s"):format(missing[i].source, missing[i].line, missing[i].name)
  end
  if #missing > ROWS_SHOWN then
    lines[#lines + 1] = ("  and %s more"):format(text.grouped(#missing - ROWS_SHOWN))
  end
end

local function add_unsellable(lines, unsellable)
  lines[#lines + 1] = unsellable[1] and ("Nobody can buy %s."):format(text.count(#unsellable, "product"))
  for _, reason in ipairs { "no price", "no variant", "no name" } do
    local codes = {}
    for _, product in ipairs(unsellable) do
      codes[#codes + 1] = product.reason == reason and product.code or nil
    end
    lines[#lines + 1] = codes[1]
      and ("  %s with %s: %s"):format(text.grouped(#codes), reason, first_few(codes, CODES_SHOWN))
  end
end

--- It ends with what a merchant must act on.
---@param imported vitrine.Imported
---@param is_dry_run boolean?
---@return string[] lines not yet escaped
return function(imported, is_dry_run)
  local lines, ignored = count_lines(imported, is_dry_run), imported.ignored_columns
  for _, note in ipairs(imported:notes()) do
    lines[#lines + 1] = note
  end
  add_missing(lines, imported:missing())
  add_unsellable(lines, imported:unsellable())
  lines[#lines + 1] = ignored and ("Left out, as --map gives them no role (%s): %s.")
    :format(text.grouped(#ignored), first_few(ignored, COLUMNS_SHOWN))
  lines[#lines + 1] = is_dry_run and "This was a dry run: nothing was written." or nil
  return lines
end
