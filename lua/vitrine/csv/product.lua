-- Changes a product to what its rows say. Whatever the sheet has no column for stays as it is.
local links_of = require("vitrine.csv.links").new
local schemas = require "vitrine.csv.schemas"
local variants = require "vitrine.csv.variants"

local PARTS = { name = "attributes", description = "associated_data", short_description = "associated_data" }

local function set_text(cells, rows, column, locale, product)
  local holder, part, text = product, PARTS[column.role], cells:single(rows, column, "text")
  if locale then
    product.localized = product.localized or {}
    holder = product.localized[locale] or { attributes = {}, associated_data = {} }
    product.localized[locale] = holder
  end
  holder[part][column.role] = text and (column.role == "name" and text or cells.format.prose(text))
end

local function set_values(job, rows, product)
  local cells, one, attributes = job.cells, job.cells.columns.one, product.attributes
  for _, placed in ipairs(job.shape.texts) do
    set_text(cells, rows, placed.column, placed.locale, product)
  end
  if one.image or one.more_images then
    local images = cells:items(rows, one.more_images, cells:items(rows, one.image))
    product.associated_data.images = images[1] and images
  end
  if one.published or one.status or one.visibility then
    local is_published, visibility = cells.format.published(cells, rows)
    attributes.published = is_published
    if one.visibility and job.shape.holds.visibility then
      attributes.visibility = visibility
    end
  end
  for _, column in ipairs(cells.columns.attributes) do
    attributes[schemas.attribute_name(column)] = cells:single(rows, column, column.role)
  end
end

--- Rows without the name, in a sheet that has names, are only variants: their blank cells take nothing away.
local function has_name(cells, family, product)
  local one = cells.columns.one
  local is_named = one.name and cells:single(family.own, one.name, "text") ~= nil
  if one.name and not is_named and not product.pk then
    local cause = family.own[1] and ("has no %s; if the row is no product, delete it"):format(one.name.header)
      or "is a variant of a product that is neither in the file nor in the catalog"
    cells:reject(family.first, one.code, cause)
  end
  return is_named or false
end

local function has_options(all)
  for _, variant in ipairs(all) do
    if variant.options then
      return true
    end
  end
  return false
end

---@param job vitrine.csv.Job
---@param family vitrine.csv.Family
---@param product table is changed
return function(job, family, product)
  local cells, columns, links = job.cells, job.cells.columns, links_of(job.labels)
  local is_named, had_variants = has_name(cells, family, product), product.variants ~= nil
  job.labels.line = family.first.line
  if family.own[1] and (is_named or not columns.one.name) then
    set_values(job, family.own, product)
    links:add_columns(cells, family)
  end
  local current, former
  if job.shape.tells_of_variants then
    current, former = variants.update(job, family, product, is_named)
  end
  if current then
    local has_become_real = product.variants and not had_variants
    local may_differ = (former[1] or columns.has_options) and not cells.format.is_inventory
    if may_differ or has_become_real and has_options(current) then
      links:add_variants(current, former)
    end
    job.has_seen_variants = job.has_seen_variants or is_named and #current > 1
  end
  product.references = links:merged_with(product.references)
end
