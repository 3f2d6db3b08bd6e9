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

--- An HTML page is written out before another is begun, so its boxes can be those of the last.
---@param here vitrine.shop.Visit
---@param name vitrine.shop.Name
local function box_of(here, name, value, count, ticked, added)
  local box = here.is_html and name.box
  if not box then
    box = { value = value, label = name.label, position = name.position, tint = name.tint }
    name.box = here.is_html and name.is_stored and box or name.box
  end
  box.count, box.ticked, box.added = count, ticked, added
  return box
end

--- Gives a group what is ticked, and the few that lead to the most products; if it is open, all that lead to any.
---@param here vitrine.shop.Visit
---@param summary table what the response says of the group
local function with_boxes(here, summary)
  local chosen, reference, id = here.chosen, summary.reference, summary.id
  local is_open, by_code = chosen.open == id, here.shop.by_code[reference]
  local room = (chosen.all or is_open) and LAST or queries.FEW_FACETS
  local text, known = is_open and chosen.find and bare(chosen.find), here.names:known("facets", reference)
  local boxes, count, has_ticks, is_ranked, has_more = array {}, 0, false, false, false
  for _, pk, products, ticked, added in each(summary.facets, "pk", "count", "requested", "impact.difference") do
    local name = known[pk] or here.names:learn(known, summary.facets, pk, { group_code = summary.code })
    local value = by_code and name.code or not by_code and pk
    if value and (ticked or not (reference == "tag" and is_internal(name.label))
      and (not text or bare(name.label):find(text, 1, true))) then
      if ticked or count < room then
        count, has_ticks, is_ranked = count + 1, has_ticks or ticked, is_ranked or name.position ~= nil
        boxes[count] = box_of(here, name, value, products, ticked, added)
      else
        has_more = true
      end
    end
  end
  if is_ranked then
    table.sort(boxes, by_position)
  end
  has_more = has_more or summary.more and room < LAST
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

local function is_ticked(members)
  for _, ticked in each(members, "requested") do
    if ticked then
      return true
    end
  end
end

local function id_of(reference, group)
  return group and ("%s.%d"):format(reference, group) or reference
end

---@param here vitrine.shop.Visit
local function rank_of(here, reference, group)
  local ranks = here.shop.ranks[reference]
  return ranks[group or 0] or here.shop.settings.all_groups[reference] and (ranks[0] or LAST)
end

--- The places of the groups that are left out, so that few remain: those of options whose commonest three the fewest
--- products have. Brands and the like always stay, and so does what the visitor is using.
---@param here vitrine.shop.Visit
---@return table<integer, true>? left_out nil if none of them leads anywhere
local function least_used(here, groups)
  local keys, left_out, room, chosen, count = {}, nil, FEW_GROUPS, here.chosen, #groups
  for place, reference, group, first, second, third in
    each(groups, "reference", "group", "facets.1.count", "facets.2.count", "facets.3.count") do
    if rank_of(here, reference, group) then
      if not group or chosen.open and chosen.open == id_of(reference, group)
        or chosen[reference] and is_ticked(groups[place].facets) then
        room = room - 1
      elseif first and first > 0 then -- one number sorts by use, and then by place
        keys[#keys + 1] = -(first + (second or 0) + (third or 0)) * count + place - 1
      end
    end
  end
  table.sort(keys)
  for index = math.max(room, 0) + 1, #keys do
    left_out = left_out or {}
    left_out[keys[index] % count + 1] = true
  end
  return left_out
end

--- The groups to show, in the profile's order, and a link to the rest. A program gets them all.
---@param here vitrine.shop.Visit
---@return table[] summaries with their `id`, and their `facets` still unread
---@return string? more_url
function facets.summaries(here, groups)
  local summaries, chosen = {}, here.chosen
  local left_out = here.is_html and groups and #groups > FEW_GROUPS and not (chosen.all or chosen.groups)
    and least_used(here, groups)
  for index, reference, group, members, more in each(groups, "reference", "group", "facets", "more") do
    local rank = not (left_out and left_out[index]) and rank_of(here, reference, group)
    if rank then
      local place, known = #summaries + 1, here.names:known("groups", reference)
      local name = group and (known[group]
        or here.names:learn(known, groups, group, { reference = reference, key_path = "group" }))
      while place > 1 and summaries[place - 1].rank > rank do
        summaries[place], place = summaries[place - 1], place - 1
      end
      summaries[place] = { id = id_of(reference, group), reference = reference, code = name and name.code,
        label = name and name.is_stored and name.label or nil, facets = members, more = more, rank = rank }
    end
  end
  return summaries, left_out and here:view_link("groups", true) or nil
end

---@param here vitrine.shop.Visit
---@param summaries table[]
---@return table[] groups with their boxes
function facets.groups(here, summaries)
  local groups = array {}
  for index = 1, #summaries do
    groups[#groups + 1] = with_boxes(here, summaries[index])
  end
  return groups
end

return facets
