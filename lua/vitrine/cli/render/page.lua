-- A whole response for a person: one section for each part that it has.
local context = require "vitrine.cli.render.context"
local facets = require "vitrine.cli.render.facets"
local grid = require "vitrine.cli.render.grid"
local hierarchy = require "vitrine.cli.render.hierarchy"
local histogram = require "vitrine.cli.render.histogram"
local records = require "vitrine.cli.render.records"
local screen = require "vitrine.cli.render.screen"
local search = require "vitrine.cli.render.search"
local text = require "vitrine.cli.render.text"
local unpublished = require "vitrine.cli.render.unpublished"

local page = {}

local function headline(entity_type, response)
  local found = ("%s: %s"):format(entity_type, text.count(response.total, "match", "matches"))
  if response.page then
    return ("%s, page %s of %s"):format(found, text.grouped(response.page.number), text.grouped(response.page.last))
  end
  return ("%s, %s from offset %s"):format(found, text.grouped(#response.records), text.grouped(response.strip.offset))
end

--- A heading, and a line for each of `values` by name.
local function listed(stdout, heading, values, column, show)
  local rows = { { heading, style = "bold" } }
  for name, value in text.sorted_pairs(values) do
    rows[#rows + 1] = { name, show(value) }
  end
  return (grid.render(stdout, { {}, column }, rows))
end

local function value_counts(stdout, attribute, counts)
  local rows = { { "Values: " .. attribute, "count", style = "bold" } }
  for i, counted in ipairs(counts) do
    rows[i + 1] = { text.value(counted.value), text.grouped(counted.count) }
  end
  return (grid.render(stdout, { {}, grid.NUMBER }, rows))
end

---@param catalog table
---@param query string
---@param response table
---@param all_facets? boolean
---@return string[] lines
function page.render(catalog, query, response, all_facets)
  local stdout, about = screen.stdout(), context.new(catalog, query)
  local lines = search.notes(stdout, response)
  table.insert(lines, 1, grid.line(stdout, "bold", headline(about.type, response)))
  lines[#lines + 1] = unpublished.note(stdout, catalog, about.type, query, response.total)
  local function add(section)
    if #section < 2 then -- only its heading
      return
    end
    lines[#lines + 1] = ""
    for _, line in ipairs(section) do
      lines[#lines + 1] = line
    end
  end

  if #response.records > 0 then
    add(records.render(stdout, about, response.records))
  end
  add(search.suggestions(stdout, response.suggestions or {}))
  add(listed(stdout, "Counts", response.counts, grid.NUMBER, text.grouped))
  for attribute, counts in text.sorted_pairs(response.attribute_counts) do
    add(value_counts(stdout, attribute, counts))
  end
  if response.current_node then
    add(hierarchy.current_node(stdout, about, response.current_node.path))
  end
  for reference, parents in text.sorted_pairs(response.parents) do
    add(hierarchy.breadcrumbs(stdout, about, reference, parents))
  end
  for reference, roots in text.sorted_pairs(response.hierarchy) do
    add(hierarchy.tree(stdout, about, reference, roots))
  end
  if response.facets then
    add(facets.render(stdout, about, response.facets, all_facets))
  end
  if response.price_histogram then
    add(histogram.render(stdout, "price in " .. about.currency, response.price_histogram))
  end
  for attribute, values in text.sorted_pairs(response.attribute_histograms) do
    add(histogram.render(stdout, attribute, values))
  end
  add(listed(stdout, "Freshness", response.freshness, {}, tostring))
  return lines
end

return page
