-- The embedded catalog as an engine of the benchmark; see init.lua for the interface.
local vitrine = require "vitrine"

local engine = { name = "vitrine", version = vitrine._VERSION, extension = "vitrine" }

function engine.remove(path)
  os.remove(path)
  os.remove(path .. "-lock")
end

function engine.import(path, catalog_file)
  local catalog = assert(vitrine.open(path))
  assert(catalog:import(catalog_file))
  catalog:close()
end

local Store = {}
Store.__index = Store

function engine.open(path)
  return setmetatable({ catalog = assert(vitrine.open(path, { create = false })) }, Store)
end

--- Nothing is done ahead: parsing and planning are part of the time.
function Store:prepare(query)
  return function()
    return assert(self.catalog:query(query))
  end
end

function Store:commit(change)
  assert(self.catalog:update("product", change.product.pk, function(product)
    product.attributes[change.attribute] = change.value
    product.prices[1].with_tax, product.prices[1].without_tax = change.with_tax, change.without_tax
  end))
end

function Store:close()
  self.catalog:close()
end

return engine
