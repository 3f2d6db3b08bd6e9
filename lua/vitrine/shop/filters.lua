-- The data behind the filter form: groups of tick boxes, the price slider, and the chips that undo a choice.
local colours = require "vitrine.shop.colours"
local queries = require "vitrine.shop.queries"
local vitrine = require "vitrine"

local filters = {}

local FEW_GROUPS, SEARCHABLE_GROUP, SLIDER_STEPS = 12, 16, 40

local function untick_url(here, reference, unticked)
  local others = {}
  for _, value in ipairs(here.chosen[reference] or {}) do
    others[#others + 1] = value ~= unticked and value or nil
  end
  return here:link_with { [reference] = others }
end

--- Tags such as `_hidden` or `filter:red` are how a shop talks to its own software.
local function is_internal(reference, label)
  return reference == "tag" and label:find("[_:=]") ~= nil
end

--- The code is compared too, as it has neither capitals nor accents.
local function has_text(box, text)
  return box.label:lower():find(text, 1, true) or tostring(box.value):find(text, 1, true)
end

local function by_position(a, b)
  local first, second = a.position or math.huge, b.position or math.huge
  return first < second or first == second and a.label < b.label
end

---@param by_code string? the attribute that names a facet in a URL
---@param total integer of the page
local function box_of(here, group, facet, by_code, total)
  local entity, ticked = facet.entity, facet.requested
  local value = not by_code and facet.pk or entity and entity.attributes[by_code]
  return value and {
    value = value,
    label = entity and here:label(entity) or ("%d"):format(facet.pk),
    ticked = ticked,
    count = facet.count,
    -- Where nothing is ticked the engine is not asked: the count is the total that a tick gives.
    impact = facet.impact or not ticked and { count = facet.count, difference = facet.count - total } or nil,
    position = entity and entity.attributes.position and tonumber(entity.attributes.position),
    tint = colours.tint(group.entity, entity),
    untick_url = ticked and not here.is_crowded and untick_url(here, group.reference, value) or nil,
  }
end

local function id_of(group)
  return group.group and ("%s.%d"):format(group.reference, group.group) or group.reference
end

--- What is ticked, and the few that lead to the most products; in an open group, all that lead to any.
local function facet_group(here, group, total)
  local chosen, reference = here.chosen, group.reference
  local id = id_of(group)
  local room = (chosen.all or chosen.open == id) and math.huge or queries.FEW_FACETS
  local text = chosen.open == id and chosen.find and chosen.find:lower()
  local by_code = here.shop:slug_attribute(here.shop:target(reference))
  local boxes, useful, has_ticks, is_ranked, has_more = vitrine.array {}, 0, false, false, false
  for _, facet in ipairs(group.facets) do
    local box = (facet.count > 0 or facet.requested) and box_of(here, group, facet, by_code, total)
    useful = useful + (box and 1 or 0)
    if box and (box.ticked or not is_internal(reference, box.label) and (not text or has_text(box, text))) then
      if box.ticked or #boxes < room then
        boxes[#boxes + 1], has_ticks, is_ranked = box, has_ticks or box.ticked, is_ranked or box.position
      else
        has_more = true
      end
    end
  end
  if is_ranked then
    table.sort(boxes, by_position)
  end
  local left_out = #group.facets + (group.more or 0) - #boxes
  has_more = has_more or group.more and useful == #group.facets and room < math.huge
  return (boxes[1] or text) and {
    id = id,
    name = reference,
    label = group.entity and here:label(group.entity),
    boxes = boxes,
    has_ticks = has_ticks,
    leads = colours.is_group(group.entity) or group.entity and group.entity.attributes.code == "size",
    more = has_more and left_out or nil,
    more_url = has_more and here:link_with { open = id, find = false, page = chosen.page } or nil,
    find = chosen.open == id and (text or useful > SEARCHABLE_GROUP) and (chosen.find or "") or nil,
  } or nil
end

--- How many products a group speaks of. One that the visitor is using is beyond compare.
local function reach_of(here, group)
  local reach = here.chosen.open and here.chosen.open == id_of(group) and math.huge or 0
  for _, facet in ipairs(group.facets) do
    reach = reach + (facet.requested and math.huge or facet.count)
  end
  return reach
end

--- Colours and sizes go before the other groups of their reference.
local function insert_group(groups, group)
  local place = #groups + 1
  while place > 1 and group.leads and groups[place - 1].name == group.name and not groups[place - 1].leads do
    place = place - 1
  end
  table.insert(groups, place, group)
end

--- The groups that speak of the most products, and a link to the rest. A program gets them all.
---@param here vitrine.shop.Visit
---@param groups table[] of a facet summary
---@return table[] shown, string? more_url
function filters.facets(here, groups, total)
  local is_cut = here.is_html and #groups > FEW_GROUPS and not here.chosen.all and not here.chosen.groups
  local reaches, least = {}, 0
  if is_cut then
    local sorted = {}
    for index, group in ipairs(groups) do
      reaches[index] = reach_of(here, group)
      sorted[index] = reaches[index]
    end
    table.sort(sorted)
    least = sorted[#sorted - FEW_GROUPS]
  end
  local shown = vitrine.array {}
  for index, group in ipairs(groups) do
    local is_wanted = least == 0 or reaches[index] > least or reaches[index] == math.huge
    local useful = is_wanted and facet_group(here, group, total)
    if useful then
      insert_group(shown, useful)
    end
  end
  return shown, least > 0 and here:link_with { groups = true, page = here.chosen.page } or nil
end

--- 1, 2 or 5 times a power of ten.
local function round_step(least)
  local power = 10 ^ math.floor(math.log(least) / math.log(10))
  return math.floor(power * (least <= power and 1 or least <= 2 * power and 2 or least <= 5 * power and 5 or 10))
end

--- The bars are drawn from floats, but the filter gets the visitor's amounts as exact text.
---@param here vitrine.shop.Visit
function filters.slider(here, histogram)
  local min, max = here.chosen.min, here.chosen.max
  if not histogram then
    return (min or max) and { min = min, max = max, bars = vitrine.array {} }
  end
  local cheapest, dearest = tonumber(histogram.min) or 0, tonumber(histogram.max) or 0
  local bars, low, high = {}, tonumber(min or cheapest), tonumber(max or dearest)
  for index, bucket in ipairs(histogram.buckets) do
    local following = histogram.buckets[index + 1]
    local inside = tonumber(bucket.threshold) <= high and (not following or tonumber(following.threshold) > low)
    bars[index] = { from = bucket.threshold, count = bucket.count, inside = inside }
  end
  local step = round_step(math.max(1, (dearest - cheapest) / SLIDER_STEPS))
  return {
    min = min,
    max = max,
    step = step,
    lowest = math.floor(cheapest / step) * step,
    highest = math.ceil(dearest / step) * step,
    bars = bars,
  }
end

--- A tick box that is no facet. It is left out where it would leave nothing.
local function flag(here, name, counts)
  local ticked = here.chosen[name] == true
  return counts and counts[name] and (ticked or counts[name] > 0) and { ticked = ticked, count = counts[name] } or nil
end

local SENT_ALONG = { "all", "currency", "groups", "lang", "list", "open", "q", "sort", "words" }

--- The form around the tick boxes. `hidden` are the arguments that it must send along.
---@param here vitrine.shop.Visit
function filters.form(here, counts)
  local chosen = here.chosen
  local is_filtered = here.ticks > 0 or chosen.min or chosen.max or chosen.stock or chosen.sale
  return {
    action = here.path,
    hidden = here:hidden(SENT_ALONG),
    stock = flag(here, "stock", counts),
    sale = flag(here, "sale", counts),
    clear_url = is_filtered and here.path .. here.shop.form:encode {
      lang = chosen.lang, currency = chosen.currency, list = chosen.list, sort = chosen.sort, q = chosen.q,
      words = chosen.words } or nil,
  }
end

--- One for each choice, with the link that undoes it. A crowded page has none for its ticks.
---@param here vitrine.shop.Visit
function filters.chips(here, groups)
  local chips, chosen = vitrine.array {}, here.chosen
  for _, group in ipairs(groups) do
    for _, box in ipairs(group.has_ticks and group.boxes or {}) do
      chips[#chips + 1] = box.untick_url and { label = box.label, url = box.untick_url }
    end
  end
  if chosen.min or chosen.max then
    chips[#chips + 1] = { min = chosen.min, max = chosen.max, url = here:link_with { min = false, max = false } }
  end
  for _, name in ipairs { "stock", "sale" } do
    chips[#chips + 1] = chosen[name] == true and { flag = name, url = here:link_with { [name] = false } } or nil
  end
  return chips
end

return filters
