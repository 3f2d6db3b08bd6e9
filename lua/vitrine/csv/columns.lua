-- Which column has which role: as the user maps them, or else as the sheet's format names them.
local core = require "vitrine.core"
local failure = require "vitrine.failure"
local formats = require "vitrine.csv.formats"
local names = require "vitrine.csv.names"
local sorted_keys = require "vitrine.sorted_keys"

local plain = names.header

local columns = {}

---@alias vitrine.ColumnMap table<string, string|string[]> headers by role

---@class vitrine.csv.Column
---@field index integer
---@field header string
---@field role string
---@field title string what a group of options or facets is called
---@field separator string? between an option's values, if it may have several
---@field attribute string? the name of a text, number, date or flag
---@field list string? of a price
---@field currency string?
---@field sellable boolean?
---@field known_prices table<string, vitrine.PricePatch> by cell
---@field known_count integer
---@field locale string? of a translation, whose role is what it translates

---@class vitrine.csv.Columns
---@field format vitrine.csv.Format
---@field one table<string, vitrine.csv.Column?> by role
---@field many table<string, vitrine.csv.Column[]> by role
---@field prices vitrine.csv.Column[]
---@field attributes vitrine.csv.Column[]
---@field texts vitrine.csv.Column[] names and descriptions
---@field translations vitrine.csv.Column[]
---@field of_labels vitrine.csv.Column[] those whose cells name several brands, tags or facets
---@field of_products vitrine.csv.Column[] those that a variant has no place for
---@field of_variants vitrine.csv.Column[] those in which a cell makes its row a variant
---@field header vitrine.csv.Row
---@field unused table<integer, string> headers by position
---@field untranslated string[] the headers of translations that have to be left out
---@field untranslatable vitrine.csv.Column[] those that a second language cannot have
---@field stores table<string, string> the locales of Magento's store views
---@field is_shown table<string, boolean> the attributes that --map has made facets, in their plain form
---@field sought string[] those of them that are no column, and may be named in the rows
---@field goes_by_sku boolean its codes are SKUs or barcodes, which may be those of variants
---@field may_name_variants boolean? a row may be about a variant without saying so
---@field are_by_variant boolean its attributes are those of variants
---@field has_names boolean
---@field has_options boolean
---@field has_special_prices boolean its sale prices are Magento's, so that of a bundle is a percentage

local ROLES = {
  "code", "name", "description", "brand", "category", "type", "tags", "published", "image", "sku", "barcode", "stock",
  "backorder", "variant_image", "price", "compare_at", "cost", "sale_from", "sale_to", "tax_rate",
}
local ATTRIBUTE_ROLES = { "text", "number", "date", "flag" }
local REPEATED_ROLES = { "option", "facet", "text", "number", "date", "flag" }
local USUAL_LISTS = { basic = true, sale = true, compare_at = true, cost = true }
local TRANSLATED = { name = true, description = true }
local OF_PRODUCTS = {
  "name", "description", "short_description", "brand", "brands", "category", "type", "tags", "visibility", "facet",
}
local OF_VARIANTS = {
  "prices", "barcode", "stock", "availability", "backorder", "option1_value", "variant_image", "sku", "option",
}

--- Of a role such as name.de or description.pt_BR.
---@return string? translated
---@return string? locale
local function translation_in(role)
  local translated, locale = role:lower():match("^(%a+)%.(%a%a%f[%A][%a_-]*)$")
  if TRANSLATED[translated] then
    return translated, names.locale(locale)
  end
end

--- Whether a map gives some column or store view a language.
---@param map vitrine.ColumnMap
---@return boolean
function columns.maps_languages(map)
  for role in pairs(map) do
    if tostring(role):find("^store%..") or translation_in(tostring(role)) then
      return true
    end
  end
  return false
end

--- The map as a list of `{ role, header }`.
local function mapped_columns(map)
  local is_repeated, known, wanted = {}, { "price.LIST", "name.LANGUAGE", "description.LANGUAGE", "store.CODE" }, {}
  for _, roles in ipairs { ROLES, REPEATED_ROLES } do
    for _, role in ipairs(roles) do
      is_repeated[role], known[#known + 1] = roles == REPEATED_ROLES, role
    end
  end
  for _, role in ipairs(sorted_keys(map)) do
    local headers = map[role]
    headers = type(headers) == "table" and headers or { headers }
    local prefix = tostring(role):match("^(%a+)%..")
    if is_repeated[role] == nil and prefix ~= "price" and prefix ~= "store" and not translation_in(tostring(role)) then
      local cause = "'%s' is none of the roles %s%s"
      failure.raise(cause:format(role, table.concat(known, ", "), core.hint(tostring(role), known)), "invalid_file")
    elseif #headers > 1 and not is_repeated[role] then
      failure.raise(("only one column can be the %s"):format(role), "invalid_file")
    end
    for _, header in ipairs(headers) do
      wanted[#wanted + 1] = { role, tostring(header) }
    end
  end
  return wanted
end

--- How much a row looks like the header.
local function scorer(wanted)
  local known = formats.headers(wanted)
  return function(row)
    local seen, score = {}, 0
    for _, cell in ipairs(row) do
      local name = #cell < 256 and plain(cell) or ""
      if known[name] and not seen[name] then
        seen[name], score = true, score + 1
      end
    end
    return score
  end
end

--- Gives a function from a header to its position, and the set of headers in their plain form. Only a column that is
--- used may not be there twice.
---@param sheet vitrine.csv.Sheet
local function finder(sheet)
  local exact, similar = {}, {}
  for index, header in ipairs(sheet.header) do
    local name = plain(header)
    exact[header], similar[name] = exact[header] == nil and index, similar[name] == nil and index
  end
  return function(header, prefers_exact)
    local index = prefers_exact and exact[header] or similar[plain(header)]
    if index == false then
      sheet:reject(sheet.header.line, ("there are two columns '%s'; rename one"):format(header))
    end
    return index
  end, similar
end

local function take(self, role, index, described)
  local header = self.header[index]
  local column = {
    index = index, header = header, role = role, separator = described.separator,
    title = described.title or header:match("^(.+) %(product%.metafields%..*%)$") or header,
  }
  local list, currency = role:match("^price%.(.+)%.(%u%u%u)$")
  column.list = list or role == "price" and "basic" or (role == "compare_at" or role == "cost") and role
    or role:match("^price%.(.+)")
  column.currency, column.sellable = currency, role ~= "cost" and column.list ~= "compare_at"
  if self.many[role] then
    table.insert(self.many[role], column)
  else
    self.one[role] = column
  end
  if column.list then
    self.prices[#self.prices + 1] = column
  elseif translation_in(role) then
    column.role, column.locale = translation_in(role)
    self.translations[#self.translations + 1] = column
  end
  self.unused[index] = described.is_left_out and header or nil
end

local function take_mapped(self, sheet, find, wanted)
  for _, mapped in ipairs(wanted) do
    local role, header = mapped[1], mapped[2]
    local view = role:match("^store%.(.+)")
    local index = not view and find(header, true)
    if view and self.format.name ~= "Magento" then
      sheet:reject(self.header.line, "only Magento's export has store views, and this is none")
    elseif view then
      self.stores[view] = names.locale(header)
    elseif index then
      take(self, role, index, {})
    elseif role == "facet" and self.format.name then
      self.sought[#self.sought + 1] = header
    else
      sheet:reject(self.header.line, ("there is no column '%s'%s"):format(header, core.hint(header, self.header)))
    end
  end
end

local function take_by_name(self, find, described)
  for _, role in ipairs(described or {}) do
    for i = 2, #role do
      local index = not self.one[role[1]] and find(role[i])
      if index and self.unused[index] then
        take(self, role[1], index, role)
      end
    end
  end
end

--- Columns such as price.member and name.de, those that the format tells by their look or place, and those that an
--- earlier --map has made facets. A translation needs to know which language it is beside.
local function take_the_rest(self, find, language)
  for index, name in ipairs(self.header) do
    local list = name:match("^[Pp][Rr][Ii][Cc][Ee]%.(%S+)$")
    list = list and USUAL_LISTS[list:lower()] and list:lower() or list
    local role = self.unused[index] and (list and "price." .. list or translation_in(name) and name:lower()
      or self.format.role_of and self.format.role_of(plain(name), index, self)
      or self.is_shown[names.plain(name)] and "facet")
    local translated = role and translation_in(role)
    if translated and not language.first and (self.one[translated] or self.one.name) then
      self.untranslated[#self.untranslated + 1], self.unused[index] = name, nil
    elseif role and not self.one[role] and not (list == "basic" and self.one.price) then
      take(self, role, find(name, true), {})
    end
  end
end

--- Without a column of codes, SKUs serve as such, or else barcodes.
local function choose_code(self, sheet)
  local one = self.one
  local listed = "'" .. table.concat(sheet.header, "', '", 1, math.min(#sheet.header, 30)):sub(1, 600) .. "'"
  self.goes_by_sku = not one.code and not one.family
  self.may_name_variants = self.goes_by_sku or self.format.may_lack_parents
  one.code = one.code or one.sku or one.id or one.barcode or sheet:reject(sheet.header.line,
    "no column tells the products apart; name it with --map code=COLUMN. There are " .. listed)
end

local function with_roles(self, roles)
  local found = {}
  for _, role in ipairs(roles) do
    for _, column in ipairs(role == "prices" and self.prices or self.many[role] or { self.one[role] }) do
      found[#found + 1] = column
    end
  end
  return found
end

--- A shop's own texts have one value for all languages, which a second one must not overwrite.
local function sort_by_use(self, language)
  local one, many = self.one, self.many
  self.untranslatable = with_roles(self, language.is_second and { "type", "tags", "text" } or {})
  self.attributes = with_roles(self, language.is_second and { "number", "date", "flag" } or ATTRIBUTE_ROLES)
  for _, column in ipairs(self.attributes) do
    column.attribute = names.plain(column.header, "_")
  end
  self.texts = with_roles(self, { "name", "description", "short_description" })
  self.of_labels = with_roles(self, { "brands", "tags", "facet" })
  self.of_products, self.of_variants = with_roles(self, OF_PRODUCTS), with_roles(self, OF_VARIANTS)
  self.has_names = one.name ~= nil
  for _, column in ipairs(self.translations) do
    self.has_names = self.has_names or column.role == "name"
  end
  self.has_options = (many.option[1] or one.option1_value or one.attributes
    or self.format.may_lack_parents and one.family or nil) ~= nil
  self.has_special_prices = plain((one["price.sale"] or {}).header or "") == "special price"
  self.are_by_variant = not self.has_names and (one.sku or one.barcode or many.option[1] or one.option1_value) ~= nil
end

---@param sheet vitrine.csv.Sheet
---@param map vitrine.ColumnMap
---@param facets string[] that an earlier --map has shown
---@param language vitrine.import.Language
---@return vitrine.csv.Columns
function columns.assign(sheet, map, facets, language)
  local wanted = mapped_columns(map)
  if not sheet.header then
    sheet:find_header(scorer(wanted))
  end
  local find, headers = finder(sheet)
  local self = {
    header = sheet.header, one = {}, many = { location = {} }, prices = {}, translations = {},
    unused = {}, untranslated = {}, stores = {}, is_shown = {}, sought = {},
  }
  for index, name in ipairs(sheet.header) do
    self.unused[index] = name
  end
  for _, role in ipairs(REPEATED_ROLES) do
    self.many[role] = {}
  end
  for _, name in ipairs(facets) do
    self.is_shown[name] = true
  end
  self.format = formats[sheet.format] or formats.of(headers, map.code ~= nil)
  take_mapped(self, sheet, find, wanted)
  take_by_name(self, find, self.format.columns)
  take_by_name(self, find, not self.one.name and self.format.feed_columns)
  take_the_rest(self, find, language)
  choose_code(self, sheet)
  sort_by_use(self, language)
  return self
end

return columns
