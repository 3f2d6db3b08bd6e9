-- Any sheet that is no shop's export, and so what a format does unless it says otherwise.
local names = require "vitrine.csv.names"

--- The rows of one product.
---@class vitrine.csv.Family
---@field first vitrine.csv.Row for messages
---@field own vitrine.csv.Row[] those that describe the product itself
---@field variants vitrine.csv.Row[] those that may each be a variant
---@field is_numbered boolean? even an only variant is one, with an inner record
---@field sku vitrine.csv.Column? where its SKUs are, if the sheet's codes have turned out to be such
---@field variant_image vitrine.csv.Column? if it is not that of the role
---@field [string|integer] any what its format notes for itself

--- Each is a role, and then its headers, the best first.
---@alias vitrine.csv.Described { [integer]: string, title: string? }[]

---@class vitrine.csv.Format
---@field name string? of the shop system
---@field signs string[][] it is told by any one of these sets of headers
---@field foreign_header string? unless it has this one
---@field columns vitrine.csv.Described
---@field feed_columns vitrine.csv.Described? more of them, for a sheet without names
---@field variant_columns vitrine.csv.Described? and for a catalog with real variants
---@field words table<string, boolean> for yes and no, beyond the usual
---@field quantities table<string, integer|false> words in place of one; false says nothing
---@field has_variants boolean? real ones, with no flag
---@field has_decimal_points boolean? as long as it has the delimiter that it was exported with
---@field may_lack_parents boolean? a variant's row does not tell that it is one
---@field is_inventory boolean? it only updates, and a variant's rows add up
---@field zone string? of a time that names none; otherwise it is local
---@field facets (fun(cells: vitrine.csv.Cells, family: vitrine.csv.Family): { [1]: string, [2]: string[] }[])?
local plain = { signs = {}, words = {}, quantities = {} }

plain.columns = {
  { "code", "code", "url handle", "handle" },
  { "name", "name", "title" },
  { "description", "description", "body html" },
  { "brand", "brand", "vendor" },
  { "category", "category", "product category", "standardized product type",
    "google shopping google product category" },
  { "type", "type", "custom product type" },
  { "tags", "tags" },
  { "published", "published", "published on online store" },
  { "image", "image", "image src", "product image url" },
  { "sku", "sku", "variant sku" },
  { "barcode", "barcode", "variant barcode", "variant barcodes" },
  { "stock", "stock", "variant inventory qty", "inventory quantity" },
  { "price", "price", "variant price" },
  { "compare_at", "compare at", "variant compare at price", "compare at price" },
  { "tax_rate", "tax rate" },
  { "sale_from", "sale from" },
  { "sale_to", "sale to" },
}

-- Next to a name, a quantity may as well be that in a pack.
plain.feed_columns = {
  { "stock", "qty", "quantity" },
  { "barcode", "ean", "gtin", "upc" },
  { "price", "regular price" },
  { "price.sale", "sale price", "special price" },
}

--- The role of a column that no name has given one.
---@param _ string its header in plain form
---@param _index integer
---@param _columns vitrine.csv.Columns
---@return string?
function plain.role_of(_, _index, _columns) -- luacheck: no unused args
  return nil
end

--- The code of the product that a row belongs to.
---@param cells vitrine.csv.Cells
---@param row vitrine.csv.Row
---@return string? code
---@return string[]? members other codes, whose rows are this product's variants
function plain.code(cells, row)
  return cells:identifier(row, cells.columns.one.code)
end

---@param _ vitrine.csv.Cells
---@param rows vitrine.csv.Row[] those with its code
---@param _rows_of fun(code: string): vitrine.csv.Row[] those of a member
---@return vitrine.csv.Family
function plain.family(_, rows, _rows_of) -- luacheck: no unused args
  return { first = rows[1], own = rows, variants = rows }
end

--- Adds a row's options to those of the columns with that role.
---@type fun(cells: vitrine.csv.Cells, row: vitrine.csv.Row, family: vitrine.csv.Family, options: table<string, string>)
function plain.add_options() end

local SEPARATORS = { tags = ",", facet = "|;\n" }

--- The items of a cell that holds a list.
---@param text string
---@param role string
---@return string[]
function plain.items(text, role)
  return names.split(text, SEPARATORS[role] or "|\n")
end

--- The names on a category's path, from the top.
---@param path string
---@return string[]
function plain.levels(path)
  return names.split(path, ">")
end

--- The text of a description.
---@param text string
---@return string
function plain.prose(text)
  return text
end

---@param cells vitrine.csv.Cells
---@param rows vitrine.csv.Row[]
---@return boolean is_published
---@return string? visibility
function plain.published(cells, rows)
  return cells:single(rows, cells.columns.one.published, "flag") ~= false
end

--- What a row says beside a quantity. Each is nil where it does not say.
---@param cells vitrine.csv.Cells
---@param row vitrine.csv.Row
---@param _is_new boolean the variant is
---@return boolean? backorder it is sold whatever its quantity
---@return boolean? is_available
function plain.availability(cells, row, _is_new) -- luacheck: no unused args
  local one = cells.columns.one
  return cells:flag(row, one.backorder), cells:flag(row, one.availability)
end

return plain
