-- Tells a person that a query has left out what is unpublished, which would otherwise look like missing data.
local q = require "vitrine.query"
local grid = require "vitrine.cli.render.grid"
local text = require "vitrine.cli.render.text"

local unpublished = {}

local function has_publisher(schema)
  for _, attribute in pairs(schema and schema.attributes or {}) do
    if attribute.publishes then
      return true
    end
  end
  return false
end

local function with_unpublished(query)
  local tree = assert(q.parse(query))
  for _, part in ipairs(tree) do
    if part.name == "require" then
      part.n = part.n + 1
      part[part.n] = q.with_unpublished()
      return tree
    end
  end
  tree.n = tree.n + 1
  tree[tree.n] = q.require(q.with_unpublished())
  return tree
end

--- Nil if nothing was left out.
---@param stdout table
---@param catalog table
---@param entity_type string
---@param query string that has been answered
---@param total integer of its response
---@return string? line
function unpublished.note(stdout, catalog, entity_type, query, total)
  local all = has_publisher(catalog:schema(entity_type)) and catalog:query(with_unpublished(query))
  return all and all.total > total and grid.line(stdout, "dim",
    ("%s unpublished left out; withUnpublished() shows them"):format(text.grouped(all.total - total))) or nil
end

return unpublished
