-- The references that a product's rows give. They replace the stored ones of the same name, or for parameters of the
-- same group.
local links = {}

--- Shopify's name for the option of a product whose variants have nothing but titles, which would be no use as facets.
local UNLISTED_OPTION = "Title"

--- Role, type, and whether a cell has several.
local LABELS = {
  { "brand", "brand" }, { "brands", "brand", true }, { "type", "product_type" }, { "tags", "tag", true },
}

local NONE = {}

---@class vitrine.csv.Links
---@field [integer] table
---@field package labels vitrine.csv.Labels
---@field package replaced table<string|integer, boolean> by name, and by group
---@field package is_added table<table, boolean>
---@field package sizes table<integer, integer> how many parameters of each group there are
local Links = {}
Links.__index = Links

local function add(self, link)
  if not self.is_added[link] then
    self[#self + 1], self.is_added[link] = link, true
    if link.group then
      self.sizes[link.group] = (self.sizes[link.group] or 0) + 1
    end
  end
  return link
end

local function add_parameter(self, group_name, value)
  local labels = self.labels
  local group = labels:need("parameter_group", group_name).pk
  self.replaced[group] = true
  return value and add(self, labels:need("parameter", value, group, group_name).link)
end

local function add_facet(self, group_name, values)
  for i = 1, math.max(#values, 1) do
    add_parameter(self, group_name, values[i])
  end
end

---@param cells vitrine.csv.Cells
---@param family vitrine.csv.Family
function Links:add_columns(cells, family)
  local one, rows = cells.columns.one, family.own
  self.replaced.category = one.category ~= nil
  for _, path in ipairs(cells:items(rows, one.category)) do
    local node = self.labels:category(path, cells.format.levels)
    if node then
      add(self, node.link)
    end
  end
  for _, label in ipairs(LABELS) do
    local column, name = one[label[1]], label[2]
    self.replaced[name] = self.replaced[name] or column ~= nil
    for _, item in ipairs(label[3] and cells:items(rows, column) or { cells:single(rows, column, "text") }) do
      add(self, self.labels:need(name, item).link)
    end
  end
  for _, column in ipairs(cells.columns.many.facet) do
    add_facet(self, column.title, cells:items(rows, column))
  end
  self.replaced.parameter = one.attributes ~= nil
  for _, facet in ipairs(one.attributes and cells.format.facets(cells, family) or NONE) do
    add_facet(self, facet[1], facet[2])
  end
end

--- In the order of their names, so that new parameters get the same keys in every run.
local function add_options(self, options)
  local names = { nil, nil }
  for name in pairs(options) do
    names[#names + 1] = name ~= UNLISTED_OPTION and name or nil
  end
  if names[3] then
    table.sort(names)
  elseif names[2] and names[2] < names[1] then
    names[1], names[2] = names[2], names[1]
  end
  for i = 1, #names do
    names[i] = add_parameter(self, names[i], options[names[i]])
  end
  return names
end

local function is_replaced(self, reference)
  return self.replaced[reference.name] or reference.name == "parameter" and self.replaced[reference.group or 0]
end

--- A variant needs no reference of its own where its product has only that one in the group.
local function link_variant(self, variant, references)
  local real = variant.real
  for i = #references, 1, -1 do
    if self.sizes[references[i].group] == 1 then
      table.remove(references, i)
    end
  end
  for i = 1, real.references and #real.references or 0 do
    local reference = real.references[i]
    local goes = reference.name == "parameter" and is_replaced(self, reference)
    references[#references + 1] = not goes and reference or nil
  end
  real.references = references[1] and references
  local title = variant.options and variant.options[UNLISTED_OPTION]
  if title then
    real.associated_data = real.associated_data or {}
    real.associated_data.title = title
  end
end

--- The product has the options of all its variants.
---@param variants vitrine.csv.Variant[]
---@param former table<string, string>[] options that variants had before
function Links:add_variants(variants, former)
  local own = {}
  local is_seen = {}
  for _, options in ipairs(former) do
    for name in pairs(options) do
      local group = not is_seen[name] and self.labels:find("parameter_group", name)
      is_seen[name] = true
      if group then
        self.replaced[group.pk] = true
      end
    end
  end
  for i, variant in ipairs(variants) do
    own[i] = variant.options and add_options(self, variant.options) or {}
  end
  for i, variant in ipairs(variants) do
    if variant.real and (variant.options or variant.row) then
      link_variant(self, variant, own[i])
    end
  end
end

--- A reference that is given again keeps its attributes.
---@param stored table[]
---@return table[]
function Links:merged_with(stored)
  local references, given = {}, {}
  for i, link in ipairs(self) do
    references[i] = link
    if stored[1] then
      given[link.name] = given[link.name] or {}
      given[link.name][link.pk] = i
    end
  end
  for _, reference in ipairs(stored) do
    local place = (given[reference.name] or NONE)[reference.pk]
    if place or not is_replaced(self, reference) then
      references[place or #references + 1] = reference
    end
  end
  return references
end

---@param labels vitrine.csv.Labels
---@return vitrine.csv.Links
function links.new(labels)
  return setmetatable({ labels = labels, replaced = {}, is_added = {}, sizes = {} }, Links)
end

return links
