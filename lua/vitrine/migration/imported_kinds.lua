-- Earlier imports of sheets made categories and product types searchable, and today's also have them say what a product
-- is. A reference counts as an import's if its target has the code and the name that imports define.
local NONE = {}

local function is_imported(schema)
  local attributes = (schema or NONE).attributes or NONE
  local code, name = attributes.code or NONE, attributes.name or NONE
  return code.unique and name.natural and name.filterable and name.searchable == "name"
end

---@param old vitrine.migration.Contents
return function(old)
  local references = is_imported(old.schemas.product) and old.schemas.product.references or NONE
  for _, name in ipairs { "category", "product_type" } do
    if (references[name] or NONE).searchable and is_imported(old.schemas[references[name].target]) then
      references[name].searchable = "kind"
    end
  end
end
