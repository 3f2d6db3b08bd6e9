-- Any sheet that is no shop's export, and so what a format does unless it says otherwise.
local names = require "vitrine.csv.names"
local BLANK = require("vitrine.import.patch").BLANK

--- The rows of one product.
---@class vitrine.csv.Family
---@field first vitrine.csv.Row for messages
---@field own vitrine.csv.Row[] those that describe the product itself
---@field variants vitrine.csv.Row[] those that may each be a variant
---@field is_numbered boolean? even an only variant is one, with an inner record
---@field is_variant boolean? they have turned out to be about a variant of another product
---@field lacks_variants boolean? it is sold only as variants, and has none
---@field bundle (vitrine.import.Recipe|string)? blank if it is said to be none
---@field parts string[]? the codes of those that it groups
---@field translations table<string, vitrine.csv.Row[]>? by locale
---@field variant_image vitrine.csv.Column? if it is not that of the role
---@field [string|integer] any what its format notes for itself

--- Each is a role, and then its headers, the best first.
---@alias vitrine.csv.Described { [integer]: string, title: string?, separator: string?, is_left_out: boolean? }[]

---@class vitrine.csv.Format
---@field name string? of the shop system
---@field signs string[][] it is told by any one of these sets of headers, or of roles with any of their headers
---@field foreign_header string? unless it has this one
---@field columns vitrine.csv.Described
---@field feed_columns vitrine.csv.Described? more of them, for a sheet without names
---@field words table<string, boolean> for yes and no, beyond the usual
---@field quantities table<string, integer|false> words in place of one; false says nothing
---@field has_variants boolean? its own columns say which product a row is of
---@field has_barcode_lists boolean?
---@field has_preorders boolean? its availability tells of backorders too
---@field has_decimal_points boolean? as long as it has the delimiter that it was exported with
---@field may_lack_parents boolean? a variant's row does not tell that it is one
---@field is_inventory boolean? it only updates, and a variant's rows add up
---@field zone string? of a time that names none, whatever the shop's is
---@field role_of (fun(header: string, index: integer, columns: table): string?)? of a column that no name has given one
---@field prose (fun(cell: string): string)? the text of a description
---@field add_options (fun(cells: table, row: table, family: table, references: table[], variant: table))? of a row,
--- after those of the columns with that role
---@field add_facets (fun(cells: table, family: table, references: table[]))? those that the product's row names
---@field other_price (fun(cells: table, row: table): vitrine.PricePatch?)? that has no column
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
  { "cost", "cost" },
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
  { "availability", "in stock" },
  { "sale_from", "special price from date", "date sale price starts" },
  { "sale_to", "special price to date", "date sale price ends" },
}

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
---@param _first_pass vitrine.csv.FirstPass
---@return vitrine.csv.Family
function plain.family(_, rows, _first_pass) -- luacheck: no unused args
  return { first = rows[1], own = rows, variants = rows }
end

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

--- Each is nil where the cells are blank.
---@param cells vitrine.csv.Cells
---@param rows vitrine.csv.Row[]
---@return boolean? is_published
---@return string? visibility
function plain.published(cells, rows)
  return cells:single(rows, cells.columns.one.published, "flag")
end

--- Whether the variant in a row of its own is published.
---@param cells vitrine.csv.Cells
---@param row vitrine.csv.Row
---@return boolean?
function plain.is_enabled(cells, row)
  return cells:flag(row, cells.columns.one.published)
end

--- What a row says beside a quantity; see vitrine.VariantPatch.
---@param cells vitrine.csv.Cells
---@param row vitrine.csv.Row
---@param _family vitrine.csv.Family?
---@return any backorder
---@return boolean? in_stock
---@return boolean? overrules
function plain.availability(cells, row, _family) -- luacheck: no unused args
  local one = cells.columns.one
  local backorder = cells:flag(row, one.backorder)
  return backorder == nil and one.backorder and BLANK or backorder, cells:flag(row, one.availability)
end

return plain
