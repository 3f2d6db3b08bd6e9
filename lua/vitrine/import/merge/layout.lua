-- How a product that sheets keep up shares its values with its variants:
--   - one that has a single variant without an id is that variant itself, and has no `variants`;
--   - it is in stock if any variant is, and a variant has an `in_stock` of its own only where that differs;
--   - it has all the options of its variants, in each group in which every one of them has its own.
-- The merge takes these apart, works on plain variants, and puts them together again.
local layout = {}

local NONE = {}

--- The attributes that belong to one variant, and never to all.
local OWN = { "sku", "barcode", "other_barcodes", "quantity", "backorder" }

--- A variant's value, its own or inherited.
---@param product table
---@param variant table
---@param name string
---@return any
function layout.value(product, variant, name)
  local own = (variant.attributes or NONE)[name]
  if own == nil then
    return product.attributes[name]
  end
  return own
end

--- Removes the product's parameters in those groups, and gives them.
local function take_parameters(product, groups)
  local kept, taken = {}, {}
  for _, reference in ipairs(product.references or NONE) do
    local list = reference.name == "parameter" and groups[reference.group or 0] and taken or kept
    list[#list + 1] = reference
  end
  product.references = kept
  return taken
end

--- The groups of parameters in which every variant has its own.
---@param variants table[]
---@return table<integer, boolean>
function layout.option_groups(variants)
  local counts, groups = {}, {}
  for i = 1, #variants do
    local references = variants[i].references or NONE
    for place = 1, #references do
      local group = references[place].name == "parameter" and references[place].group
      if group and (counts[group] or 0) == i - 1 then
        counts[group], groups[group] = i, i == #variants or nil
      end
    end
  end
  return groups
end

--- The variants of a product that has none: those that its prices tell of, or else itself.
---@param product table is changed
---@param example vitrine.VariantPatch tells which groups are options
---@param scope vitrine.import.Scope
---@return table[]
function layout.implied_variants(product, example, scope)
  local variants, is_listed = {}, {}
  for _, price in ipairs(product.price_handling == "FIRST_OCCURRENCE" and product.prices or NONE) do
    local id = price.inner_record
    variants[#variants + 1], is_listed[id or NONE] = id and not is_listed[id] and { id = id } or nil, true
  end
  if variants[1] then
    return variants
  end
  local own, groups = {}, {}
  for _, name in ipairs(OWN) do
    if not scope.omitted[name] then
      own[name], product.attributes[name] = product.attributes[name], nil
    end
  end
  for _, reference in ipairs(example.references or NONE) do
    groups[reference.group or NONE] = true
  end
  return { { attributes = own, references = take_parameters(product, groups) } }
end

--- Takes from a product the options that it has only through its variants, and not from the patch itself.
---@param product table is changed
---@param variants table[]
---@param patch vitrine.Patch
function layout.drop_options(product, variants, patch)
  local groups = layout.option_groups(variants)
  for _, reference in ipairs(patch.references or NONE) do
    groups[type(reference.pk) == "number" and reference.group or NONE] = nil
  end
  take_parameters(product, groups)
end

---@param product table is changed
---@param variants table[]
function layout.gather_options(product, variants)
  local groups, is_added = layout.option_groups(variants), {}
  take_parameters(product, groups)
  local references = product.references
  for _, variant in ipairs(next(groups) and variants or NONE) do
    for _, reference in ipairs(variant.references) do
      if reference.name == "parameter" and groups[reference.group] and not is_added[reference.pk] then
        references[#references + 1], is_added[reference.pk] = reference, true
      end
    end
  end
end

---@param product table is changed
---@param variants table[]
function layout.gather_stock(product, variants)
  local any
  for _, variant in ipairs(variants) do
    local in_stock = layout.value(product, variant, "in_stock")
    variant.attributes = variant.attributes or {}
    variant.attributes.in_stock = in_stock
    if in_stock ~= nil then
      any = any or in_stock
    end
  end
  for _, variant in ipairs(variants) do
    if variant.attributes.in_stock == any then
      variant.attributes.in_stock = nil
    end
  end
  product.attributes.in_stock = any
end

--- Makes the product its own only variant.
---@param product table is changed
---@param variant table
function layout.absorb(product, variant)
  for name, value in pairs(variant.attributes or NONE) do
    product.attributes[name] = value
  end
  layout.gather_options(product, { variant })
  product.variants = nil
end

return layout
