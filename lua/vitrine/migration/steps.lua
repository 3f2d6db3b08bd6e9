-- What changes in the schemas and entities of an older catalog, on their way to today's format. The steps run in this
-- order for an upgrade, a backup and an export. One that finds nothing to do in the schemas should return at once.

---@type fun(old: vitrine.migration.Contents)[]
return { (require "vitrine.migration.imported_variants"), (require "vitrine.migration.imported_kinds") }
