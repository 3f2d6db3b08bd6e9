-- The facets that a catalog can offer, by the names that a profile and a front end give them.
local failure = require "vitrine.failure"
local q = require "vitrine.query"
local sorted_keys = require "vitrine.sorted_keys"

local facets = {}

local MOST_GROUPS = 2000
local FIRST_GROUPS = { color = true, colour = true, size = true }
local COUNTABLE = { boolean = true, string = true, integer = true, decimal = true }
--- What imports keep for the shop itself. Only a written profile offers these.
local HOUSEKEEPING = { backorder = true, quantity = true, visibility = true }

---@class vitrine.resty.Facet
---@field name string
---@field kind "tree"|"reference"|"option"|"price"|"attribute"
---@field field string? the reference or attribute of the product
---@field group integer? of an option
---@field code string? of that group
---@field is_usual boolean it is offered without a written profile

local function add_options(add, catalog, schemas, name, group_type)
  local code = schemas[group_type].attributes.code
  local has_codes = code and code.type == "string" and not (code.localized or code.array or code.private)
  local groups = failure.check(catalog:query(q.query(q.entities(group_type),
    q.require(q.page(1, MOST_GROUPS), has_codes and q.attributes "code"))))
  for _, is_first in ipairs { true, false } do
    for _, group in ipairs(groups.records) do
      local text = has_codes and group.attributes.code or tostring(group.pk)
      if (FIRST_GROUPS[text] or false) == is_first then
        add { name = "options." .. text, kind = "option", field = name, group = group.pk, code = text, is_usual = true }
      end
    end
  end
end

local function add_references(add, catalog, schemas, tree)
  local references, grouped, tags = schemas.product.references, {}, nil
  for _, name in ipairs(sorted_keys(references)) do
    local reference = references[name]
    if reference.faceted and not reference.private and name ~= tree then
      local facet = { name = name, kind = "reference", field = name, is_usual = not schemas[reference.group] }
      if name == "tag" then
        tags = facet
      else
        add(facet)
      end
      grouped[#grouped + 1] = schemas[reference.group] and name
    end
  end
  for _, name in ipairs(grouped) do
    add_options(add, catalog, schemas, name, references[name].group)
  end
  if tags then
    add(tags)
  end
end

local function add_attributes(add, attributes, has_language)
  for _, name in ipairs(sorted_keys(attributes)) do
    local attribute = attributes[name]
    if attribute.filterable and COUNTABLE[attribute.type] and not (attribute.private or attribute.publishes)
      and (has_language or not attribute.localized) then
      local identifies = attribute.unique or name == "name" or attribute.searchable == "name"
        or attribute.searchable == "code"
      add { name = name, kind = "attribute", field = name, is_usual = not (identifies or HOUSEKEEPING[name]) }
    end
  end
end

--- All that could be offered, in the usual order. Raises a failure of the catalog.
---@param settings vitrine.resty.Settings with its schemas, tree, languages and currencies
---@return vitrine.resty.Facet[]
function facets.possible(catalog, settings)
  local all, is_taken = {}, {}
  local function add(facet)
    all[#all + 1], is_taken[facet.name] = not is_taken[facet.name] and facet or nil, true
  end
  if settings.tree then
    add { name = "categories", kind = "tree", field = settings.tree, is_usual = true }
  end
  if settings.currencies[1] then
    add { name = "price", kind = "price", is_usual = true }
  end
  add_references(add, catalog, settings.schemas, settings.tree)
  add_attributes(add, settings.schemas.product.attributes, settings.languages[1])
  return all
end

return facets
