-- Which variants of a page's records matched, for a query that did not ask for `variants()`.
local q = require "vitrine.query"
local text = require "vitrine.cli.render.text"

local matched = {}

--- The requirements that decide what a filter means.
local function bears_on_filters(requirement)
  local name = requirement.name
  return name == "useOfPrice" or name == "referencePrice" or name:find("^facetGroups") ~= nil
end

--- The query again, for only these records, and for nothing but their variants.
local function variants_query(about, page)
  local keys, filters, requirements = {}, {}, {}
  for i, record in ipairs(page) do
    keys[i] = record.pk
  end
  for i, child in ipairs(about:constraint("filterBy") or {}) do
    filters[i] = child
  end
  for _, child in ipairs(about:constraint("require") or {}) do
    requirements[#requirements + 1] = bears_on_filters(child) and child or nil
  end
  return q.query(q.entities(about.type), q.filter_by(q.primary_key(keys), filters),
    q.require(q.page(1, #page), q.variants(), requirements))
end

--- So that all variants name their options in one order: the colour, say, and then the size.
local function by_group(a, b)
  if a.name ~= b.name then
    return a.name < b.name
  elseif a.group ~= b.group then
    return (a.group or 0) < (b.group or 0)
  end
  return a.pk < b.pk
end

--- What sets a variant apart: its options, such as "Blue M", else its SKU, else its id.
local function label(about, variant)
  table.sort(variant.references or {}, by_group)
  local options = text.join(variant.references or {}, " ", function(reference)
    return about:label(reference.name, reference.pk)
  end)
  return options ~= "" and options or text.value((variant.attributes or {}).sku or variant.id)
end

--- By key, for the records of which only some variants matched: those variants, in words.
---@param about vitrine.cli.Context
---@param page table[] the records
---@return table<integer, string>
function matched.labels(about, page)
  local labels = {}
  local is_needed = page[1].pk and about:constraint("filterBy") and not about:constraint("variants")
  local response = is_needed and about.catalog:query(variants_query(about, page))
  for _, record in ipairs(response and response.records or {}) do
    local positions = {}
    for position, variant in ipairs(record.variants) do
      positions[#positions + 1] = variant.matches and position or nil
    end
    local written = #positions < #record.variants and (about.catalog:get(about.type, record.pk) or {}).variants
    labels[record.pk] = written and text.join(positions, ", ", function(position)
      return label(about, written[position] or record.variants[position])
    end) or nil
  end
  return labels
end

return matched
