-- A feed for Google Merchant Center in RSS or Atom, as a sheet: an item is a row, and its elements are the cells.
local core = require "vitrine.core"
local failure = require "vitrine.failure"
local sheet = require "vitrine.csv.sheet"

local xml = {}

--- By the root element: RSS 2.0, RSS 1.0 and Atom.
local ITEMS = { rss = "item", RDF = "item", feed = "entry" }

local Feed = { reject = sheet.reject, format = "google", delimiter = "\n" }
Feed.__index = Feed

--- An item's place stands for its offset.
function Feed:rows()
  local place = 0
  return function()
    place = place + 1
    return self.items[place], place
  end
end

function Feed:read_again(rows, first, count)
  for place = first, first + count - 1 do
    rows[#rows + 1] = self.items[place]
  end
end

--- An element that is repeated has a line for each value. Google's own comes before the feed's of the same name.
local function row_of(item, header, places)
  local row, is_googles = { line = item.line, size = 1 }, {}
  for i = 1, #item, 3 do
    local is_google, text = item[i]:find("base.google.com", 1, true) ~= nil, item[i + 2]
    local name = item[i + 1] == "summary" and "description" or item[i + 1]
    header[places[name] or #header + 1], places[name] = name, places[name] or #header + 1
    local place = places[name]
    if is_googles[place] == nil or is_google and not is_googles[place] then
      row[place], is_googles[place] = text, is_google
    elseif is_google == is_googles[place] and text ~= "" and text ~= row[place] then
      row[place] = row[place] .. "\n" .. text
    end
    header.is_google = header.is_google or is_google
  end
  for place = 1, #header do
    row[place] = row[place] or ""
  end
  return row
end

---@param bytes string
---@param name string of the file
---@param encoding string?
---@return vitrine.csv.Sheet
function xml.new(bytes, name, encoding)
  local document = bytes:find("^%s") and bytes:match("^%s*(<%?xml.*)") or bytes
  local root, items, code = core.xml_records(document, encoding, ITEMS)
  failure.check(root, code and name .. ":" .. items, code)
  local header, places = { line = items[1] and items[1].line or 1 }, {}
  for i, item in ipairs(items) do
    items[i] = row_of(item, header, places)
  end
  if not header.is_google then
    local cause = "%s: this XML, whose root is <%s>, has no items for Google Merchant Center, and no other is read"
    failure.raise(cause:format(name, root), "invalid_file")
  end
  return setmetatable({ name = name, header = header, items = items }, Feed) --[[@as vitrine.csv.Sheet]]
end

return xml
