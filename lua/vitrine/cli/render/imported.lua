-- The report of an import.
local text = require "vitrine.cli.render.text"

local OUTCOMES, MISSING_SHOWN = { "added", "changed", "unchanged", "deleted" }, 20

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

local function add_missing(lines, missing)
  lines[#lines + 1] = missing[1] and ("Not found: %s."):format(text.count(#missing, "row"))
  for i = 1, math.min(#missing, MISSING_SHOWN) do
    lines[#lines + 1] = ("  %s:%d: %s"):format(missing[i].source, missing[i].line, missing[i].name)
  end
  if #missing > MISSING_SHOWN then
    lines[#lines + 1] = ("  and %s more"):format(text.grouped(#missing - MISSING_SHOWN))
  end
end

---@param imported vitrine.Imported
---@param is_dry_run boolean?
---@return string[] lines not yet escaped
return function(imported, is_dry_run)
  local lines = count_lines(imported, is_dry_run)
  add_missing(lines, imported:missing())
  lines[#lines + 1] = imported.ignored_columns
    and ("Left out, as --map gives them no role: %s."):format(table.concat(imported.ignored_columns, ", "))
  for _, note in ipairs(imported:notes()) do
    lines[#lines + 1] = note
  end
  lines[#lines + 1] = is_dry_run and "This was a dry run: nothing was written." or nil
  return lines
end
