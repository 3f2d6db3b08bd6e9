-- Which column has which role: as the user maps them, or else by the role's own name or Shopify's.
local core = require "vitrine.core"
local failure = require "vitrine.failure"

local columns = {}

---@alias vitrine.ColumnMap table<string, string|string[]> headers by role

---@class vitrine.csv.Column
---@field index integer
---@field header string
---@field role string
---@field list string? of a price

---@class vitrine.csv.Columns
---@field one table<string, vitrine.csv.Column?> by role
---@field many table<string, vitrine.csv.Column[]> by role
---@field prices vitrine.csv.Column[]
---@field attributes vitrine.csv.Column[]
---@field unused table<integer, string> headers by position
---@field is_shopify boolean

--- The roles that one column has, and the headers that give each without a map. The first that is there counts.
local ROLES = {
  { "code", "url handle", "handle" },
  { "name", "title" },
  { "description", "body html" },
  { "brand", "vendor" },
  { "category", "product category", "standardized product type", "google shopping google product category" },
  { "type", "custom product type" },
  { "tags" },
  { "published", "published on online store" },
  { "image", "image src", "product image url" },
  { "sku", "variant sku" },
  { "barcode", "variant barcode", "variant barcodes" },
  { "stock", "variant inventory qty", "inventory quantity" },
  { "price", "variant price" },
  { "compare_at", "variant compare at price", "compare at price" },
  { "tax_rate" },
}

local SHOPIFY_ROLES = {
  { "status" },
  { "tracker", "variant inventory tracker", "inventory tracker" },
  { "policy", "variant inventory policy", "continue selling when out of stock" },
  { "option1_name" }, { "option1_value" }, { "option2_name" }, { "option2_value" },
  { "option3_name" }, { "option3_value" },
}

local ATTRIBUTE_ROLES = { "text", "number", "date", "flag" }
local REPEATED_ROLES = { "option", "facet", "text", "number", "date", "flag" }

--- Without letter case and punctuation.
---@param header string
---@param separator string?
function columns.plain(header, separator)
  local words = {}
  for word in core.fold(header):gmatch("[%w\128-\255]+") do
    words[#words + 1] = word
  end
  return table.concat(words, separator or " ")
end

local function keys_sorted(map)
  local keys = {}
  for key in pairs(map) do
    keys[#keys + 1] = key
  end
  table.sort(keys, function(a, b) return tostring(a) < tostring(b) end)
  return keys
end

--- The map as a list of `{ role, header }`.
---@param map vitrine.ColumnMap?
---@return string[][]
function columns.check_map(map)
  local is_repeated, names, wanted = {}, { "price.LIST" }, {}
  for _, role in ipairs(ROLES) do
    is_repeated[role[1]], names[#names + 1] = false, role[1]
  end
  for _, role in ipairs(REPEATED_ROLES) do
    is_repeated[role], names[#names + 1] = true, role
  end
  for _, role in ipairs(keys_sorted(map or {})) do
    local headers = assert(map)[role]
    headers = type(headers) == "table" and headers or { headers }
    if is_repeated[role] == nil and not tostring(role):find("^price%..") then
      local cause = "'%s' is none of the roles %s%s"
      failure.raise(cause:format(role, table.concat(names, ", "), core.hint(tostring(role), names)), "invalid_file")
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
  local known = {}
  for _, role in ipairs(ROLES) do
    for _, header in ipairs(role) do
      known[columns.plain(header)] = true
    end
  end
  for _, mapped in ipairs(wanted) do
    known[columns.plain(mapped[2])] = true
  end
  return function(row)
    local seen, score = {}, 0
    for _, cell in ipairs(row) do
      local name = #cell < 256 and columns.plain(cell) or ""
      if known[name] and not seen[name] then
        seen[name], score = true, score + 1
      end
    end
    return score
  end
end

--- Gives a function from a header to its position. Only a column that is used may not be there twice.
---@param sheet vitrine.csv.Sheet
local function finder(sheet)
  local exact, similar = {}, {}
  for index, header in ipairs(sheet.header) do
    local name = columns.plain(header)
    exact[header], similar[name] = exact[header] == nil and index, similar[name] == nil and index
  end
  return function(header, prefers_exact)
    local index = prefers_exact and exact[header] or similar[columns.plain(header)]
    if index == false then
      sheet:reject(sheet.header.line, ("there are two columns '%s'; rename one"):format(header))
    end
    return index
  end
end

local function take(self, sheet, role, index)
  local column = { index = index, header = sheet.header[index], role = role }
  column.list = role == "price" and "basic" or role == "compare_at" and role or role:match("^price%.(.+)")
  if column.list then
    self.prices[#self.prices + 1] = column
  end
  if self.many[role] then
    table.insert(self.many[role], column)
  else
    self.one[role] = column
  end
  self.unused[index] = nil
end

local function take_by_name(self, sheet, find, roles)
  for _, role in ipairs(roles) do
    for _, header in ipairs(role) do
      local index = not self.one[role[1]] and find(header)
      if index and self.unused[index] then
        take(self, sheet, role[1], index)
      end
    end
  end
end

local function listed(header)
  return "'" .. table.concat(header, "', '", 1, math.min(#header, 30)):sub(1, 600) .. "'"
end

---@param sheet vitrine.csv.Sheet
---@param wanted string[][]
---@return vitrine.csv.Columns
function columns.assign(sheet, wanted)
  local header, find = sheet.header, finder(sheet)
  local self = { one = {}, many = {}, prices = {}, attributes = {}, unused = {} }
  for index, name in ipairs(header) do
    self.unused[index] = name
  end
  for _, role in ipairs(REPEATED_ROLES) do
    self.many[role] = {}
  end
  for _, mapped in ipairs(wanted) do
    take(self, sheet, mapped[1], find(mapped[2], true)
      or sheet:reject(header.line, ("there is no column '%s'%s"):format(mapped[2], core.hint(mapped[2], header))))
  end
  take_by_name(self, sheet, find, ROLES)
  self.is_shopify = (find("handle") or find("url handle")) ~= nil
  take_by_name(self, sheet, find, self.is_shopify and SHOPIFY_ROLES or {})
  if not self.one.code then
    self.one.code, self.one.sku = self.one.sku or sheet:reject(header.line,
      "no column tells the products apart; name it with --map code=COLUMN. There are " .. listed(header)), nil
  end
  for _, role in ipairs(ATTRIBUTE_ROLES) do
    for _, column in ipairs(self.many[role]) do
      self.attributes[#self.attributes + 1] = column
    end
  end
  return self
end

return columns
