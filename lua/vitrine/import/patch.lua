-- A patch is what a source says about one entity, in the shape of a record of JSON Lines. What it does not name stays.
-- A sheet's patch differs from a record where a sheet cannot know the catalog: it calls brands and the like by their
-- names, and has stock and prices on each variant, whose id is the merge's to give.
local patch = {}

--- Stands for a blank cell. In an export it takes the value away, as a null does anywhere; in a feed it does nothing.
patch.BLANK = setmetatable({}, { __tostring = function() return "blank" end })

--- As the `group` of a reference that takes others away, it means those of all groups.
patch.ANY_GROUP = -1

--- A product's texts, and the parts that they are in.
patch.TEXTS = { name = "attributes", description = "associated_data", short_description = "associated_data" }

--- A brand, a category or an option as one file spells it. There is one table for each spelling.
---@class vitrine.Mention
---@field name string of the reference, and of the type
---@field text string? nil for a blank cell
---@field owner vitrine.Mention? a category's parent, or a parameter's group
---@field children table<string, vitrine.Mention>
---@field serial integer counts up through the file
---@field count integer how often it has been used
---@field label vitrine.import.Label? the entity that it stands for, once that is known
---@field blank table? or else the reference that takes others away

---@class vitrine.PricePatch
---@field list string
---@field currency string
---@field amount any with or without tax, as the catalog takes that currency
---@field places integer that the amount needs
---@field tax_rate any
---@field is_net boolean? overrules the catalog
---@field is_special boolean? it is Magento's, from a row that does not say if it is a bundle's, and so a percentage
---@field sellable boolean
---@field is_dated boolean? it is the only price of its list, at `validity`; otherwise it is today's
---@field validity table?

---@class vitrine.VariantPatch
---@field id integer?
---@field line integer?
---@field row vitrine.csv.Row? that it was read from
---@field attributes table<string, any>
---@field associated_data table<string, any>?
---@field references table[]?
---@field prices vitrine.PricePatch[]?
---@field quantity any
---@field backorder any it is sold whatever its quantity
---@field in_stock boolean? where the quantity does not decide
---@field is_enabled boolean? on a platform that switches each variant on and off
---@field is_blank boolean? its row has none of a variant's cells
---@field overrules boolean? as a product's row, which comes last, it sells out even variants with rows of their own

---@class vitrine.Patch
---@field line integer
---@field attributes table<string, any>
---@field associated_data table<string, any>?
---@field localized table<string, table>?
---@field references table[]?
---@field prices table[]?
---@field variants vitrine.VariantPatch[]?
---@field has_name boolean?
---@field is_numbered boolean? even an only variant is a real one, with an id
---@field is_orphan boolean? the file has its variants, but no row of its own
---@field lacks_variants boolean? it is of a kind that is sold only as variants, and has none
---@field parts string[]? the codes of what a grouped product has in it

--- What a patch may do, which depends on the kind of its file. See docs/current.md.
---@class vitrine.import.Scope
---@field clears boolean? a blank takes a value away
---@field lists_variants boolean? those that it does not list go
---@field adds_variants boolean?
---@field keeps_options boolean? those of a stored variant only serve to find it
---@field miss fun(variant: vitrine.VariantPatch) is told of one that was neither found nor added
---@field market vitrine.import.Market? of a sheet
---@field omitted table<string, boolean>? the usual attributes that the schema has no place for
---@field own_attributes table<string, any>? those of a sheet that have columns of their own
---@field is_number table<string, boolean>? by attribute

return patch
