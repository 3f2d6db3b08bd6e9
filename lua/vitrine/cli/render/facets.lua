-- The facet summary as a shop's side bar: groups of tick boxes with counts and impact.
local grid = require "vitrine.cli.render.grid"
local text = require "vitrine.cli.render.text"

local facets = {}

local LONGEST_GROUP = 10

--- The ticked facets and the commonest others, in their given order.
local function shorten(group)
  local ranked, rank_of, kept = {}, {}, {}
  for i, facet in ipairs(group) do
    ranked[i] = facet
  end
  table.sort(ranked, function(a, b)
    return a.count > b.count or (a.count == b.count and a.pk < b.pk)
  end)
  for rank, facet in ipairs(ranked) do
    rank_of[facet] = rank
  end
  for _, facet in ipairs(group) do
    if facet.requested or rank_of[facet] <= LONGEST_GROUP then
      kept[#kept + 1] = facet
    end
  end
  return kept
end

local function group_title(about, group)
  if not group.group then
    return group.reference
  end
  local reference = (about.schema.references or {})[group.reference] or {}
  return group.reference .. ": " .. (about:name_of(reference.group, group.group) or text.integer(group.group))
end

local function facet_row(about, reference, facet)
  local box = facet.requested and "  [x] " or "  [ ] "
  local row = { box .. about:label(reference, facet.pk), text.integer(facet.pk), text.grouped(facet.count) }
  if facet.requested then
    row.style = "green"
  elseif facet.impact then
    row[4], row[5] = text.grouped(facet.impact.count), ("%+d"):format(facet.impact.difference)
    row.style = facet.impact.count == 0 and "dim" or nil
  end
  return row
end

---@param screen vitrine.cli.Screen
---@param about vitrine.cli.Context
---@param groups table[] the response's `facets`
---@param all? boolean whether to list long groups in full
---@return string[] lines
function facets.render(screen, about, groups, all)
  local heading = { "Facets", "pk", "count", style = "bold" }
  local rows = { heading }
  for _, group in ipairs(groups) do
    rows[#rows + 1] = { group_title(about, group), style = "cyan" }
    local shown = (all or group.more) and group.facets or shorten(group.facets)
    for _, facet in ipairs(shown) do
      rows[#rows + 1] = facet_row(about, group.reference, facet)
      heading[4] = facet.impact and "if ticked" or heading[4]
    end
    if #shown < #group.facets then
      rows[#rows + 1] = { ("  … %s more (--all)"):format(text.grouped(#group.facets - #shown)), style = "dim" }
    elseif group.more then
      rows[#rows + 1] = { ("  … %s more"):format(text.grouped(group.more)), style = "dim" }
    end
  end
  local columns = { {}, grid.FAINT_NUMBER, grid.NUMBER }
  if heading[4] then
    columns[4], columns[5] = grid.NUMBER, grid.FAINT_NUMBER
  end
  return (grid.render(screen, columns, rows))
end

return facets
