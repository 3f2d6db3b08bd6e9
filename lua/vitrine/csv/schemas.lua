-- The schemas that a sheet's columns call for. What the catalog has defined already stays as it is.
local columns = require "vitrine.csv.columns"
local failure = require "vitrine.failure"
local notation = require "vitrine.csv.notation"

local check = failure.check

local schemas = {}

local CODE, NAME = { type = "string", unique = true }, { type = "string", filterable = true, sortable = true }
local FLAG, SKUS = { type = "boolean", filterable = true }, { type = "string", array = true, filterable = true }
local TYPES = { text = "string", date = "date", flag = "boolean" }

--- The attribute of a column that is mapped as a text, number, date or flag.
---@param column vitrine.csv.Column
function schemas.attribute_name(column)
  return columns.plain(column.header, "_")
end

local function definition_of(cells, column)
  local definition = { type = TYPES[column.role], filterable = true, sortable = true }
  if not definition.type then
    local places = 0
    for row in cells.sheet:rows() do
      places = math.max(places, notation.places(cells:number(row, column) or ""))
    end
    definition.type, definition.places = places > 0 and "decimal" or "integer", places > 0 and places or nil
  end
  return definition
end

---@param cells vitrine.csv.Cells
local function product_schema(cells)
  local one, many = cells.columns.one, cells.columns.many
  local function faceted(column, target)
    return column and { target = target, faceted = true }
  end
  local attributes = {
    code = CODE,
    name = one.name and NAME,
    published = (one.published or one.status) and FLAG,
    in_stock = one.stock and FLAG,
    skus = one.sku and SKUS,
  }
  for _, column in ipairs(cells.columns.attributes) do
    local name = schemas.attribute_name(column)
    if attributes[name] or name == "" then
      local cause = "the column '%s' cannot be an attribute of its own, as that name is taken; rename it"
      cells.sheet:reject(cells.sheet.header.line, cause:format(column.header))
    end
    attributes[name] = definition_of(cells, column)
  end
  return {
    schema = "product",
    price_places = cells.price_places,
    attributes = attributes,
    references = {
      category = one.category and { target = "category" },
      brand = faceted(one.brand, "brand"),
      product_type = faceted(one.type, "product_type"),
      tag = faceted(one.tags, "tag"),
      parameter = (one.option1_value or many.option[1] or many.facet[1])
        and { target = "parameter", group = "parameter_group", faceted = true },
    },
  }
end

local function label_schema(name)
  return {
    schema = name,
    hierarchy = name == "category",
    attributes = { code = CODE, name = NAME },
    references = { parameter_group = name == "parameter" and { target = "parameter_group" } or nil },
  }
end

local function check_fit(sheet, stored, wanted)
  local code = stored.attributes.code or CODE
  if code.type ~= "string" or not code.unique or code.localized or code.array then
    failure.raise(("%s: a sheet needs the attribute 'code' of '%s' to be a unique string; define it so")
      :format(sheet.name, stored.schema), "invalid_schema")
  end
  for name, reference in pairs(wanted.references) do
    if (stored.references[name] or reference).target ~= reference.target then
      failure.raise(("%s: a sheet needs the reference '%s' of '%s' to have the target '%s'")
        :format(sheet.name, name, stored.schema, reference.target), "invalid_schema")
    end
  end
end

--- A schema that lists what may evolve is left to do so.
local function extend(writer, sheet, wanted)
  local stored = check(writer:schema(wanted.schema))
  if stored then
    check_fit(sheet, stored, wanted)
    for _, part in ipairs(stored.evolve and {} or { "attributes", "references" }) do
      for name, definition in pairs(wanted[part]) do
        stored[part][name] = stored[part][name] or definition
      end
    end
  end
  check(writer:define(stored or wanted))
  return stored or wanted
end

--- Returns how many there are, and tells `cells` the places of a price.
---@param writer vitrine.core.Writer
---@param cells vitrine.csv.Cells
---@return integer
function schemas.define(writer, cells)
  local product, count = product_schema(cells), 1
  for _, name in ipairs { "category", "brand", "product_type", "tag", "parameter_group", "parameter" } do
    if product.references[name == "parameter_group" and "parameter" or name] then
      extend(writer, cells.sheet, label_schema(name))
      count = count + 1
    end
  end
  cells.price_places = extend(writer, cells.sheet, product).price_places
  return count
end

return schemas
