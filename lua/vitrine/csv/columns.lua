-- Which column has which role: as the user maps them, or else as the sheet's format names them.
local core = require "vitrine.core"
local failure = require "vitrine.failure"
local formats = require "vitrine.csv.formats"
local names = require "vitrine.csv.names"

local plain = names.plain

local columns = {}

---@alias vitrine.ColumnMap table<string, string|string[]> headers by role

---@class vitrine.csv.Column
---@field index integer
---@field header string
---@field role string
---@field title string what a group of options or facets is called
---@field list string? of a price
---@field locale string? of a translation, whose role is what it translates

---@class vitrine.csv.Columns
---@field format vitrine.csv.Format
---@field one table<string, vitrine.csv.Column?> by role
---@field many table<string, vitrine.csv.Column[]> by role
---@field prices vitrine.csv.Column[]
---@field attributes vitrine.csv.Column[]
---@field translations vitrine.csv.Column[]
---@field unused table<integer, string> headers by position
---@field finds_variants boolean its codes are SKUs or barcodes, which may be those of variants
---@field has_options boolean

local ROLES = {
  "code", "name", "description", "brand", "category", "type", "tags", "published", "image", "sku", "barcode", "stock",
  "backorder", "variant_image", "price", "compare_at", "sale_from", "sale_to", "tax_rate",
}
local ATTRIBUTE_ROLES = { "text", "number", "date", "flag" }
local REPEATED_ROLES = { "option", "facet", "text", "number", "date", "flag" }
local TRANSLATED = { name = true, description = true }

local function keys_sorted(map)
  local keys = {}
  for key in pairs(map) do
    keys[#keys + 1] = key
  end
  table.sort(keys, function(a, b) return tostring(a) < tostring(b) end)
  return keys
end

--- Of a role such as name.de or description.pt_BR.
---@return string? translated
---@return string? locale
local function translation_in(role)
  local translated, locale = role:lower():match("^(%a+)%.(%a%a%f[%A][%a_-]*)$")
  if TRANSLATED[translated] then
    return translated, names.locale(locale)
  end
end

--- The map as a list of `{ role, header }`.
---@param map vitrine.ColumnMap?
---@return string[][]
function columns.check_map(map)
  local is_repeated, known, wanted = {}, { "price.LIST", "name.LANGUAGE", "description.LANGUAGE" }, {}
  for _, roles in ipairs { ROLES, REPEATED_ROLES } do
    for _, role in ipairs(roles) do
      is_repeated[role], known[#known + 1] = roles == REPEATED_ROLES, role
    end
  end
  for _, role in ipairs(keys_sorted(map or {})) do
    local headers = assert(map)[role]
    headers = type(headers) == "table" and headers or { headers }
    if is_repeated[role] == nil and not tostring(role):find("^price%..") and not translation_in(tostring(role)) then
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
---@param wanted string[][]
---@return fun(row: vitrine.csv.Row): integer
function columns.scorer(wanted)
  local known = formats.headers()
  for _, mapped in ipairs(wanted) do
    known[plain(mapped[2])] = true
  end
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

local function take(self, header, role, index, title)
  local column = { index = index, header = header[index], role = role, title = title or header[index] }
  column.list = role == "price" and "basic" or role == "compare_at" and role or role:match("^price%.(.+)")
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
  self.unused[index] = nil
end

local function take_by_name(self, header, find, described)
  for _, role in ipairs(described or {}) do
    for i = 2, #role do
      local index = not self.one[role[1]] and find(role[i])
      if index and self.unused[index] then
        take(self, header, role[1], index, role.title)
      end
    end
  end
end

--- Columns such as price.member and name.de, and those that the format tells by their look or place.
local function take_the_rest(self, header, find)
  for index, name in ipairs(header) do
    local list = name:match("^[Pp][Rr][Ii][Cc][Ee]%.(%S+)$")
    local role = list and "price." .. list or translation_in(name) and name:lower()
      or self.format.role_of(plain(name), index, self)
    if role and self.unused[index] and not self.one[role] and not (list == "basic" and self.one.price) then
      take(self, header, role, find(name, true))
    end
  end
end

local function listed(header)
  return "'" .. table.concat(header, "', '", 1, math.min(#header, 30)):sub(1, 600) .. "'"
end

--- Without a column of codes, SKUs serve as such, or else barcodes.
local function choose_code(self, sheet)
  local one = self.one
  self.finds_variants = not one.code and (not one.family or self.format.may_lack_parents == true)
  one.code = one.code or one.sku or one.id or one.barcode or sheet:reject(sheet.header.line,
    "no column tells the products apart; name it with --map code=COLUMN. There are " .. listed(sheet.header))
  if one.code == one.sku and not self.format.name then
    one.sku = nil
  end
end

---@param sheet vitrine.csv.Sheet
---@param wanted string[][]
---@param has_variants boolean the catalog has real ones, or is to get them
---@return vitrine.csv.Columns
function columns.assign(sheet, wanted, has_variants)
  local header, find, headers = sheet.header, finder(sheet)
  local self = { one = {}, many = { location = {} }, prices = {}, attributes = {}, translations = {}, unused = {} }
  for index, name in ipairs(header) do
    self.unused[index] = name
  end
  for _, role in ipairs(REPEATED_ROLES) do
    self.many[role] = {}
  end
  for _, mapped in ipairs(wanted) do
    take(self, header, mapped[1], find(mapped[2], true)
      or sheet:reject(header.line, ("there is no column '%s'%s"):format(mapped[2], core.hint(mapped[2], header))))
  end
  self.format = formats.of(headers, self.one.code ~= nil)
  take_by_name(self, header, find, self.format.columns)
  take_by_name(self, header, find, not self.one.name and self.format.feed_columns)
  take_by_name(self, header, find, has_variants and self.format.variant_columns)
  take_the_rest(self, header, find)
  choose_code(self, sheet)
  for _, role in ipairs(ATTRIBUTE_ROLES) do
    for _, column in ipairs(self.many[role]) do
      self.attributes[#self.attributes + 1] = column
    end
  end
  self.has_options = (self.many.option[1] or self.one.option1_value or self.one.attributes) ~= nil
  return self
end

return columns
