-- A patch is what a sheet says about one product, for the engine to merge (csrc/change/patch.h, which tells more of
-- each field). What it does not name stays. A sheet cannot know the catalog, so it calls brands and the like by their
-- names, and has stock and prices on each variant, whose id is the merge's to give.
local patch = {}

--- A blank cell. In an export it takes the value away, as a null does anywhere; in a feed it does nothing.
patch.BLANK = ""

--- Before a barcode that stands in for a code, as no code can begin so.
patch.BARCODE = "\0"

--- A product's texts, and the parts that they are in.
patch.TEXTS = { name = "attributes", description = "associated_data", short_description = "associated_data" }

---@class vitrine.PricePatch
---@field list string
---@field currency string
---@field amount any
---@field tax_rate any
---@field sellable boolean?
---@field is_gross boolean?
---@field is_dated boolean?
---@field validity table?

---@class vitrine.VariantPatch
---@field row vitrine.csv.Row that it was read from
---@field sku string?
---@field barcode string?
---@field other_barcodes (string[]|string)?
---@field attributes table<string, any>? the rest of them
---@field associated_data table<string, any>?
---@field references table[]? mentions, until the import has found their keys
---@field prices vitrine.PricePatch[]?
---@field quantity any
---@field backorder any
---@field in_stock boolean?
---@field is_enabled boolean?
---@field is_blank boolean?
---@field overrules boolean?

---@class vitrine.Patch
---@field line integer
---@field code string for messages
---@field pk integer? of the stored product, once that is found
---@field attributes table<string, any>
---@field associated_data table<string, any>?
---@field localized table<string, table>?
---@field references table[]?
---@field variants vitrine.VariantPatch[]?
---@field has_name boolean?
---@field is_numbered boolean?
---@field is_orphan boolean? the file has its variants, but no row of its own
---@field lacks_variants boolean?
---@field parts (string[]|string)? the codes of what a grouped product has in it
---@field bundle (vitrine.import.Recipe|string)? without its amounts, which are among the prices

return patch
