-- The groups of tick boxes, from the facet summary of a lazy response.
local core = require "vitrine.core"
local queries = require "vitrine.shop.queries"
local vitrine = require "vitrine"

local each, array = vitrine.lazy.each, vitrine.array

local facets = {}

local FEW_GROUPS, SEARCHABLE_GROUP = 12, 16
local LAST = math.huge

--- Tags such as `_hidden` or `filter:red` are how a shop talks to its own software.
local function is_internal(label)
  return label:find("_", 1, true) or label:find(":", 1, true) or label:find("=", 1, true)
end

--- Without case, accents, signs and spaces.
local function bare(text)
  return (core.tokens(text):gsub(" ", ""))
end

local function by_position(a, b)
  local first, second = a.position or LAST, b.position or LAST
  return first < second or first == second and a.label < b.label
end

--- Gives a group what is ticked, and the few that lead to the most products; if it is open, all that lead to any.
---@param here vitrine.shop.Visit
---@param summary table what the response says of the group
local function with_boxes(here, summary)
  local chosen, reference, id = here.chosen, summary.reference, summary.id
  local is_open, by_code = chosen.open == id, here.shop.by_code[reference]
  local room = (chosen.all or is_open) and LAST or queries.FEW_FACETS
  local text, known = is_open and chosen.find and bare(chosen.find), here.names:known("facets of " .. reference)
  local boxes, count, has_ticks, is_ranked, has_more, has_dead_ends = array {}, 0, false, false, false, false
  for _, pk, products, ticked, added in each(summary.facets, "pk", "count", "requested", "impact.difference") do
    local name = known[pk] or here.names:learn(known, summary.facets, pk, { group_code = summary.code })
    local value = by_code and name.code or not by_code and pk
    if products == 0 and not ticked then
      has_dead_ends = true
    elseif value and (ticked or not (reference == "tag" and is_internal(name.label))
      and (not text or bare(name.label):find(text, 1, true))) then
      if ticked or count < room then
        local box = { value = value, label = name.label, count = products, ticked = ticked }
        count, has_ticks = count + 1, has_ticks or ticked
        boxes[count] = box
        if added or name.position or name.tint then
          box.added, box.position, box.tint, is_ranked = added, name.position, name.tint, is_ranked or name.position
        end
      else
        has_more = true
      end
    end
  end
  if is_ranked then
    table.sort(boxes, by_position)
  end
  has_more = has_more or summary.more and not has_dead_ends and room < LAST
  return (count > 0 or text) and {
    id = id,
    name = reference,
    label = summary.label,
    boxes = boxes,
    has_ticks = has_ticks,
    more_url = has_more and here:view_link("open", id) or nil,
    find = is_open and (text or count > SEARCHABLE_GROUP) and (chosen.find or "") or nil,
  } or nil
end

--- How many products a group speaks of. One that the visitor is using is beyond compare.
local function reach_of(here, summary)
  local reach = here.chosen.open == summary.id and LAST or 0
  for _, count, ticked in each(summary.facets, "count", "requested") do
    reach = reach + (ticked and LAST or count)
  end
  return reach
end

--- Leaves the groups of options that speak of the most products, and all others, such as the brands.
---@return table[] kept, boolean is_cut
local function widest(here, summaries)
  local reaches, kept = {}, {}
  for index, summary in ipairs(summaries) do
    summary.reach = summary.group and reach_of(here, summary) or LAST
    reaches[index] = summary.reach
  end
  table.sort(reaches)
  local least, room, is_cut = reaches[#reaches - FEW_GROUPS + 1], FEW_GROUPS, false
  for _, reach in ipairs(reaches) do
    room = reach > least and room - 1 or room
  end
  for _, summary in ipairs(summaries) do
    if summary.reach > least or summary.reach == LAST or summary.reach == least and room > 0 then
      kept[#kept + 1], room = summary, summary.reach == least and room - 1 or room
    else
      is_cut = is_cut or summary.reach > 0
    end
  end
  return kept, is_cut
end

--- The groups that the profile offers, in its order.
---@param here vitrine.shop.Visit
---@return table[] summaries with their `reference`, and their `facets` still unread
function facets.summaries(here, groups)
  local summaries, shop = {}, here.shop
  for _, reference, group, members, more in each(groups, "reference", "group", "facets", "more") do
    local ranks = shop.ranks[reference]
    local rank = ranks[group or 0] or shop.settings.all_groups[reference] and (ranks[0] or LAST)
    if rank then
      local place, known = #summaries + 1, here.names:known("groups of " .. reference)
      local name = group and (known[group]
        or here.names:learn(known, groups, group, { reference = reference, key_path = "group" }))
      while place > 1 and summaries[place - 1].rank > rank do
        summaries[place], place = summaries[place - 1], place - 1
      end
      summaries[place] = { id = group and ("%s.%d"):format(reference, group) or reference, reference = reference,
        group = group, label = name and name.is_stored and name.label or nil, code = name and name.code,
        facets = members, more = more, rank = rank }
    end
  end
  return summaries
end

--- The groups to show, and a link to the rest. A program gets them all.
---@param here vitrine.shop.Visit
---@param summaries table[]
---@return table[] groups, string? more_url
function facets.groups(here, summaries)
  local groups, is_cut = array {}, false
  if here.is_html and #summaries > FEW_GROUPS and not here.chosen.all and not here.chosen.groups then
    summaries, is_cut = widest(here, summaries)
  end
  for index = 1, #summaries do
    groups[#groups + 1] = with_boxes(here, summaries[index])
  end
  return groups, is_cut and here:view_link("groups", true) or nil
end

return facets
