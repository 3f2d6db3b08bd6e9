-- The records of a page as a table, with a column for each thing that some record has.
local vitrine = require "vitrine"
local grid = require "vitrine.cli.render.grid"
local text = require "vitrine.cli.render.text"

local records = {}

-- Columns stand in this order, so a narrow screen loses the least telling ones.
local RANK = { pk = 1, name = 2, price = 3, code = 4, attribute = 5, place = 6, reference = 7, prices = 8, data = 9 }

--- Calls `put` for the attributes and associated data of a record, or of one of its locales.
local function put_values(put, about, holder, suffix)
  for name, value in pairs(holder.attributes or {}) do
    local definition = (about.schema.attributes or {})[name] or {}
    local is_number = (definition.type == "integer" or definition.type == "decimal") and not definition.array
    local kind = (name == "name" or name == "code") and name or "attribute"
    put(kind, name .. suffix, definition.type == "json" and vitrine.encode(value) or text.value(value), is_number)
  end
  for name, value in pairs(holder.associated_data or {}) do
    put("data", name .. suffix, type(value) == "string" and value or vitrine.encode(value))
  end
end

local function put_references(put, about, references)
  local by_name = {}
  for _, reference in ipairs(references) do
    by_name[reference.name] = by_name[reference.name] or {}
    table.insert(by_name[reference.name], about:label(reference.name, reference.pk))
  end
  for name, labels in pairs(by_name) do
    put("reference", name, table.concat(labels, ", "))
  end
end

local function put_prices(put, about, record)
  local function amount(price)
    return price[about.amount] .. " " .. price.currency
  end
  local selling = record.selling_price
  if selling then
    local lowest, highest = selling[about.amount], (selling.highest or selling)[about.amount]
    local range = lowest == highest and lowest or lowest .. "–" .. highest
    put("price", about.amount == "with_tax" and "price" or "without tax", range .. " " .. selling.currency, true)
  end
  if record.prices and #record.prices > 0 then
    put("prices", "prices", text.join(record.prices, ", ", function(price)
      return price.list .. " " .. amount(price)
    end))
  end
end

--- Calls `put(kind, title, cell, is_number)` for each cell of a record.
local function put_record(put, about, record)
  put("pk", record.pk and "pk" or "id", record.id or text.integer(record.pk), record.pk ~= nil)
  put_values(put, about, record, "")
  for locale, localized in pairs(record.localized or {}) do
    put_values(put, about, localized, locale == about.language and "" or " (" .. locale .. ")")
  end
  put_references(put, about, record.references or {})
  put_prices(put, about, record)
  if record.parent then
    put("place", "parent", text.integer(record.parent), true)
  end
end

--- The columns in order, each with its `title` and its `cells` by record.
local function columns_of(about, page)
  local by_key = {}
  for i, record in ipairs(page) do
    put_record(function(kind, title, cell, is_number)
      local key = RANK[kind] .. title
      by_key[key] = by_key[key] or { title = title, cells = {}, right = is_number, rigid = is_number,
        optional = RANK[kind] > RANK.price, style = kind == "pk" and "dim" or nil }
      by_key[key].cells[i] = cell
    end, about, record)
  end
  local columns = {}
  for _, column in text.sorted_pairs(by_key) do
    columns[#columns + 1] = column
  end
  return columns
end

---@param screen vitrine.cli.Screen
---@param about vitrine.cli.Context
---@param page table[] the records
---@return string[] lines
function records.render(screen, about, page)
  local columns = columns_of(about, page)
  local rows = { { style = "bold" } }
  for c, column in ipairs(columns) do
    rows[1][c] = column.title
    for i = 1, #page do
      rows[i + 1] = rows[i + 1] or {}
      rows[i + 1][c] = column.cells[i]
    end
  end
  local lines, shown = grid.render(screen, columns, rows)
  if shown < #columns then
    lines[#lines + 1] = grid.line(screen, "dim", "No room for: " .. table.concat(rows[1], ", ", shown + 1))
  end
  return lines
end

return records
