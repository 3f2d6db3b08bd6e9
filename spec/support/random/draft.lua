-- A query in the making: its type and context, which decide what its other parts may name.
local tables = require "spec.support.oracle.tables"
local values = require "spec.support.random.values"

local Draft = {}
Draft.__index = Draft

function Draft.new(shop, catalog, type_name)
  local dice = shop.dice
  local has_locales = tables.any(tables.values(catalog[type_name].schema.attributes), function(definition)
    return definition.localized
  end)
  local priced = dice:chance(type_name == "product" and 0.45 or 0.1)
  return setmetatable({
    shop = shop,
    dice = dice,
    catalog = catalog,
    type = type_name,
    collection = catalog[type_name],
    schema = catalog[type_name].schema,
    language = dice:maybe(has_locales and 0.4 or 0.02, dice:pick(values.LOCALES)),
    priced = priced,
    discounted = priced and dice:chance(0.4),
  }, Draft)
end

--- The names of the attributes of `owner` (the schema or a reference) that pass `test` and that the query may use.
function Draft:attributes(owner, test)
  return tables.filter(tables.keys(owner.attributes), function(name)
    local definition = owner.attributes[name]
    return (self.language or owner.default_locale or not definition.localized) and test(definition)
  end)
end

--- The attributes that histograms and `distinct` take; if `numeric`, only the numbers.
function Draft:single_valued(numeric)
  return self:attributes(self.schema, function(definition)
    return (definition.filterable or definition.sortable) and not definition.array
      and (not numeric or definition.type == "integer" or definition.type == "decimal")
  end)
end

function Draft:references(test)
  local definitions = self.schema.references
  return tables.filter(tables.keys(definitions), function(name) return test(definitions[name]) end)
end

function Draft:faceted_references()
  return self:references(function(definition) return definition.faceted end)
end

function Draft:tree_references()
  return self:references(function(definition)
    return self.catalog[definition.target] and self.catalog[definition.target].schema.hierarchy
  end)
end

function Draft:target(reference)
  return reference and self.schema.references[reference].target or self.type
end

return Draft
