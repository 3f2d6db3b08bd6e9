-- WooCommerce's product export. A variation is a row of its own, which names its parent by SKU or as "id:44".
local names = require "vitrine.csv.names"
local HEADERS = require "vitrine.csv.formats.woocommerce_headers"
local plain = require "vitrine.csv.formats.plain"
local sorted_keys = require "vitrine.sorted_keys"

local woocommerce = {
  name = "WooCommerce",
  columns = {},
  words = { ["-1"] = false, ["2"] = false, notify = true }, -- -1 is a draft, and 2 is pending
  quantities = { parent = false },
  has_variants = true,
}

local VISIBILITIES = { visible = true, catalog = true, search = true, hidden = true }

local NUMBERED, ROLES = {}, {}
for _, role in ipairs(sorted_keys(HEADERS)) do
  local described = { role }
  for _, header in ipairs(names.split(HEADERS[role], "|")) do
    described[#described + 1] = names.header((header:gsub("#", "0")))
    NUMBERED[described[#described]] = role:find("#") and role or nil
  end
  ROLES[role] = described
  woocommerce.columns[#woocommerce.columns + 1] = not role:find("#") and described or nil
end
woocommerce.signs = {
  { ROLES.price, ROLES.family }, { ROLES.price, ROLES.availability, ROLES.kind }, { ROLES.visibility },
}

--- An export of all columns has them in one order, which tells those whose wording is not known here.
local AFTER_NAME = { "published", [3] = "visibility", [4] = "short_description", [5] = "description", [6] = "sale_from",
  [7] = "sale_to", [10] = "availability", [11] = "stock" }
local AFTER_PRICE = { "category", "tags", [4] = "image", [7] = "family", [8] = "parts", [-1] = "price.sale",
  [-9] = "backorder" }

function woocommerce.role_of(header, index, columns)
  local one, number = columns.one, header:match("%d+")
  local numbered = number and NUMBERED[header:gsub("%d+", "0")]
  if numbered then
    return (numbered:gsub("#", number):gsub("^attribute 1 values$", "attributes"))
  end
  local distance = one.name and one.price and one.price.index - one.name.index
  return (distance == 21 or distance == 22)
    and (AFTER_NAME[index - one.name.index] or AFTER_PRICE[index - one.price.index])
    or nil
end

local function kind_of(cells, row)
  return cells:word(row, cells.columns.one.kind) or cells:text(row, cells.columns.one.family) and "variation" or ""
end

local function is_variation(cells, row)
  return cells.columns.one.family and kind_of(cells, row):find("variation") ~= nil
end

local function by_id(cells, row)
  local id = cells:digits(row, cells.columns.one.id)
  return id and "id:" .. id
end

--- A variation that names no parent stands alone, to be reported.
function woocommerce.code(cells, row)
  local sku, id = cells:identifier(row, cells.columns.one.sku), by_id(cells, row)
  if is_variation(cells, row) then
    return cells:identifier(row, cells.columns.one.family) or ("variation " .. (sku or id or row.line))
  end
  return sku or id, sku and id and { id }
end

function woocommerce.family(cells, rows)
  local one, family = cells.columns.one, { first = rows[1], own = {}, variants = {} }
  for _, row in ipairs(rows) do
    table.insert(is_variation(cells, row) and family.variants or family.own, row)
  end
  local parent = family.own[1]
  for _, row in ipairs(parent and cells:text(parent, one.sku) and cells:rows(by_id(cells, parent) or "") or {}) do
    table.insert(family.variants, row)
  end
  if family.variants[1] then
    family.is_numbered, family.variant_image = true, one.image
  else
    family.variants, family.parts = family.own, cells:text(parent, one.parts) and cells:items(family.own, one.parts)
    family.lacks_variants = one.family and one.name and kind_of(cells, parent):find("variable") ~= nil
  end
  return family
end

function woocommerce.items(text)
  return names.split(text, ",", true)
end

--- Each attribute that a row names, with the columns of its values and of whether it is visible.
local function attributes_in(cells, row)
  local one, attributes = cells.columns.one, {}
  for number = 1, #cells.sheet.header do
    local values = number == 1 and one.attributes or one[("attribute %d values"):format(number)]
    local name = values and cells:text(row, one[("attribute %d name"):format(number)])
    if not values then
      break
    elseif not name and cells:text(row, values) then
      cells:reject(row, values, "is the value of an attribute that has no name")
    end
    attributes[#attributes + 1] = name
      and { name = name, values = values, visible = one[("attribute %d visible"):format(number)] }
  end
  return attributes
end

--- A variation that leaves one blank comes in any of its parent's values, which it then inherits.
function woocommerce.add_options(cells, row, family, references)
  if family.is_numbered and cells.columns.one.attributes then
    table.insert(references, cells.mentions.any_parameter)
    for _, attribute in ipairs(attributes_in(cells, row)) do
      local value = cells:text(row, attribute.values)
      references[#references + 1] = value and cells.mentions:parameter(attribute.name, (value:gsub("\\,", ",")))
    end
  end
end

--- Of the parent's attributes, those that shoppers see, unless every variation has its own value.
function woocommerce.add_facets(cells, family, references)
  local row, holders = family.own[1], {}
  for _, variation in ipairs(family.is_numbered and family.variants or {}) do
    for _, attribute in ipairs(attributes_in(cells, variation)) do
      holders[attribute.name] = (holders[attribute.name] or 0) + (cells:text(variation, attribute.values) and 1 or 0)
    end
  end
  for _, attribute in ipairs(attributes_in(cells, row)) do
    local name = attribute.name
    local is_visible = holders[name] or cells:flag(row, attribute.visible) ~= false
    if cells:shows(name, is_visible) and holders[name] ~= #family.variants then
      for _, value in ipairs(cells:items({ row }, attribute.values)) do
        references[#references + 1] = cells.mentions:parameter(name, value)
      end
    end
  end
end

--- A line break is written \n, and those two characters \\n.
function woocommerce.prose(text)
  return (text:gsub("\\?\\n", { ["\\n"] = "\n", ["\\\\n"] = "\\n" }))
end

function woocommerce.published(cells, rows)
  local column = cells.columns.one.visibility
  local visibility = cells:single(rows, column, "word")
  if visibility and not VISIBILITIES[visibility] then
    cells:reject(rows[1], column, "is none of visible, catalog, search and hidden")
  end
  return plain.published(cells, rows), visibility
end

--- The variations of a draft are written as drafts, whether or not they are enabled.
function woocommerce.is_enabled(cells, row)
  return cells:word(row, cells.columns.one.published) == "-1" or plain.is_enabled(cells, row)
end

function woocommerce.availability(cells, row)
  if cells:word(row, cells.columns.one.availability) == "backorder" then
    return true, true
  end
  return plain.availability(cells, row)
end

return woocommerce
