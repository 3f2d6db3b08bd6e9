-- The counts of facets: what a query must require for them, and how a result has them.
local core = require "vitrine.core"
local lazy = require("vitrine").lazy
local literal = require("vitrine.resty.instantsearch.call").literal

local each, get = lazy.each, lazy.get

local counts = {}

local MOST_ATTRIBUTE_VALUES = 10000

--- A facet that a request asks for.
---@class vitrine.instantsearch.Wanted
---@field json string its name
---@field facet vitrine.resty.Facet
---@field level integer? of the tree
---@field values vitrine.instantsearch.Values? unless it is the price or an attribute

---@param call vitrine.instantsearch.Call
---@param name string
---@return vitrine.instantsearch.Wanted?
function counts.wanted_named(call, name)
  local known = call.names.wanted
  if not known[name] then
    local facet, level = call:facet(name)
    local has_names = facet and facet.kind ~= "price" and facet.kind ~= "attribute"
    known[name] = facet and { json = core.encode(name), facet = facet, level = level,
      values = has_names and call.names:of(facet.field, facet.group) or nil }
  end
  return known[name]
end

local function all_names(call)
  local names = {}
  for _, facet in ipairs(call.settings.facets) do
    for level = 0, facet.kind == "tree" and call.names:of(facet.field).depth - 1 or 0 do
      names[#names + 1] = facet.kind == "tree" and "categories.lvl" .. level or facet.name
    end
  end
  return names
end

--- A name that is not on offer is passed over, as Algolia does, so a front end outlives an option that is gone.
---@param call vitrine.instantsearch.Call
---@param names string[]
---@return vitrine.instantsearch.Wanted[]
function counts.wanted(call, names)
  local wanted, is_listed = {}, {}
  for _, name in ipairs(names) do
    if name == "*" then
      return counts.wanted(call, all_names(call))
    end
    wanted[#wanted + 1], is_listed[name] = not is_listed[name] and counts.wanted_named(call, name) or nil, true
  end
  return wanted
end

local function is_numeric(call, facet)
  local attribute = call.product.attributes[facet.field]
  return (attribute.type == "integer" or attribute.type == "decimal") and not attribute.array
end

--- A reference has one summary, for all its groups that are wanted.
local function summary_of(wanted, first, limit, is_refined)
  local reference, groups, needs_top, hidden = wanted[first].facet.field, "", false, 0
  for index = first, #wanted do
    local facet, values = wanted[index].facet, wanted[index].values
    if values and facet.field == reference then
      groups = groups and facet.group and groups .. "," .. facet.group
      needs_top, hidden = needs_top or limit and values.size > limit, math.max(hidden, values.hidden)
    end
  end
  return "facetSummary(" .. literal(reference) .. (is_refined and ",REFINED,NO_ZEROS" or "")
    .. (groups and ",inGroups(" .. groups:sub(2) .. ")" or "")
    .. (needs_top and ",countDescending(),top(" .. math.max(limit + hidden, 1) .. "))" or ")")
end

--- Adds what a query must require.
---@param list string[]
---@param call vitrine.instantsearch.Call
---@param wanted vitrine.instantsearch.Wanted[]
---@param limit integer? of the values of each
---@param has_user_filter boolean
function counts.require(list, call, wanted, limit, has_user_filter)
  local is_summarized, tree, depth = {}, nil, 0
  for index, one in ipairs(wanted) do
    local facet = one.facet
    if facet.kind == "price" then
      list[#list + 1] = "priceHistogram(1,ALL_OFFERS)"
    elseif facet.kind == "attribute" then
      list[#list + 1] = ("attributeCounts(%s,top(%d))")
        :format(literal(facet.field), math.max(limit or MOST_ATTRIBUTE_VALUES, 1))
      list[#list + 1] = is_numeric(call, facet) and ("attributeHistogram(1,%s)"):format(literal(facet.field)) or nil
    elseif facet.kind == "tree" then
      tree, depth = facet.field, math.max(depth, one.level + 1)
    elseif not is_summarized[facet.field] then
      list[#list + 1], is_summarized[facet.field] = summary_of(wanted, index, limit, has_user_filter), true
    end
  end
  list[#list + 1] = tree and ("hierarchyStatistics(%s,depth(%d))"):format(literal(tree), depth)
end

--- One facet's values and their counts, as a reader gives them. They are used again, since a call has hundreds.
local keys, totals = {}, {}

local function read_summary(one, summary)
  local facet, text, size = one.facet, one.values.text, 0
  for index = 1, #summary, 3 do
    if summary[index] == facet.field and (not facet.group or summary[index + 1] == facet.group) then
      for _, key, count in each(summary[index + 2], "pk", "count") do
        if count > 0 and text[key] then
          size = size + 1
          keys[size], totals[size] = key, count
        end
      end
    end
  end
  return size
end

local function read_level(nodes, levels_down, text, size)
  for _, key, count, children in each(nodes, "pk", "count", levels_down > 0 and "children" or "pk") do
    if levels_down > 0 then
      size = read_level(children, levels_down - 1, text, size)
    elseif text[key] then
      size = size + 1
      keys[size], totals[size] = key, count
    end
  end
  return size
end

--- Its keys are texts. Those that differ only in case are one value, in its commonest spelling.
local function read_attribute(call, facet, response)
  local value_type, spelled = call.product.attributes[facet.field].type, call.spellings[facet] or {}
  local size, places = 0, {}
  for _, value, count in each(response.attribute_counts[facet.field], "value", "count") do
    local text = value_type == "decimal" and value:find(".", 1, true) and value:gsub("%.?0*$", "")
      or type(value) == "number" and ("%.0f"):format(value) or tostring(value)
    local folded = core.fold(text)
    if not places[folded] then
      size = size + 1
      places[folded], keys[size], totals[size] = size, spelled[folded] or text, 0
    end
    totals[places[folded]] = totals[places[folded]] + count
  end
  return size
end

--- The groups of a response, each as three items: its reference, its key and its facets.
local function summary_in(response)
  local summary, size = {}, 0
  for _, reference, group, facets in each(get(response, "facets"), "reference", "group", "facets") do
    summary[size + 1], summary[size + 2], summary[size + 3], size = reference, group or false, facets, size + 3
  end
  return summary
end

local function read(call, one, response, summary)
  if one.level then
    return read_level(response.hierarchy[one.facet.field], one.level, one.values.text, 0)
  elseif one.values then
    return read_summary(one, summary)
  end
  return one.facet.kind == "attribute" and read_attribute(call, one.facet, response) or 0
end

local function sort_by_count(size)
  local list = {}
  for index = 1, size do
    list[index] = { keys[index], totals[index] }
  end
  table.sort(list, function(a, b) return a[2] > b[2] or a[2] == b[2] and a[1] < b[1] end)
  for index, item in ipairs(list) do
    keys[index], totals[index] = item[1], item[2]
  end
end

--- A value as the visitor has spelled it, or in a tree the longest start of its path that they have.
local function text_of(call, one, key)
  local text, spelled = one.values and one.values.text[key], call.spellings[one.facet]
  if not (text and spelled) then
    return text or key
  end
  local best, start = text, ""
  for node, spelling in pairs(one.level and spelled or {}) do
    local path = one.values.text[node] .. " > "
    if #path > #start and text:sub(1, #path) == path then
      best, start = spelling .. text:sub(#path - 2), path
    end
  end
  return spelled[key] or best
end

--- Each value of a facet with its count, the commonest first.
---@param call vitrine.instantsearch.Call
---@param one vitrine.instantsearch.Wanted
---@return { text: string, count: integer }[]
function counts.list(call, one, response)
  local size, list = read(call, one, response, summary_in(response)), {}
  sort_by_count(size)
  for index = 1, size do
    list[index] = { text = text_of(call, one, keys[index]), count = totals[index] }
  end
  return list
end

local function order_of(call, one, size)
  local position, placed = one.values.position, {}
  for index = 1, size do
    placed[#placed + 1] = position[keys[index]] and keys[index]
  end
  table.sort(placed, function(a, b) return position[a] < position[b] or position[a] == position[b] and a < b end)
  local member = not call.spellings[one.facet] and one.values.member
  for index, key in ipairs(placed) do
    placed[index] = member and member[key]:sub(2, -2) or core.encode(text_of(call, one, key))
  end
  return one.json .. ':{"order":[' .. table.concat(placed, ",") .. '],"sortRemainingBy":"count"}'
end

local function stats_of(call, one, response)
  local facet, histogram = one.facet, nil
  if facet.kind == "price" then
    histogram = response.price_histogram
  elseif facet.kind == "attribute" and is_numeric(call, facet) then
    histogram = response.attribute_histograms and response.attribute_histograms[facet.field]
  end
  local min, max = get(histogram, "min", "max")
  local format = type(min) == "number" and '%s:{"min":%.0f,"max":%.0f}' or '%s:{"min":%s,"max":%s}'
  return min and format:format(one.json, min, max)
end

--- Adds a result's `facets` and `facets_stats` to the pieces of its JSON.
---@param out (string|integer)[]
---@param call vitrine.instantsearch.Call
---@param wanted vitrine.instantsearch.Wanted[]
---@param limit integer of the values of each
---@param orders string[]? gains a member for each facet whose values have an order of their own
function counts.write(out, call, wanted, response, limit, orders)
  local summary, stats, at, before = summary_in(response), nil, #out + 1, ""
  out[at] = ',"facets":{'
  for _, one in ipairs(wanted) do
    local size, stat = read(call, one, response, summary), not one.values and stats_of(call, one, response)
    if size > limit then
      sort_by_count(size)
      size = limit
    end
    if size > 0 or stat then
      local first, member = at + 4, one.values and not call.spellings[one.facet] and one.values.member
      out[at + 1], out[at + 2], out[at + 3], at = before, one.json, ":{", at + 3
      for index = 1, size do
        local key = keys[index]
        out[at + 1] = member and member[key] or "," .. core.encode(text_of(call, one, key)) .. ":"
        out[at + 2], at = totals[index], at + 2
      end
      out[first] = size > 0 and (out[first] --[[@as string]]):sub(2) or nil
      out[at + 1], at, before = "}", at + 1, ","
    end
    if stat then
      stats = stats and stats .. "," .. stat or stat
    elseif orders and size > 0 and one.values and one.values.position then
      orders[#orders + 1] = order_of(call, one, size)
    end
  end
  out[at + 1] = stats and '},"facets_stats":{' .. stats .. "}" or "}"
end

return counts
