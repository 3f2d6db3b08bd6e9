-- The records of a page as a table, with a column for each thing that some record has.
-- The variants that a record lists are rows below it.
local vitrine = require "vitrine"
local grid = require "vitrine.cli.render.grid"
local matched = require "vitrine.cli.render.matched"
local text = require "vitrine.cli.render.text"

local records = {}

-- Columns stand in this order, so a narrow screen loses the least telling ones.
local RANK = {
  pk = 1, variant = 2, name = 3, price = 4, discount = 5, code = 6, matched = 7, attribute = 8, place = 9,
  reference = 10, prices = 11, data = 12,
}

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
  if selling and selling.discount then
    put("discount", "discount", ("%s%% off %s"):format(selling.discount, selling.reference[about.amount]), true)
  end
  if record.prices and #record.prices > 0 then
    put("prices", "prices", text.join(record.prices, ", ", function(price)
      return price.list .. " " .. amount(price)
    end))
  end
end

--- Calls `put(kind, title, cell, is_number)` for each cell of a line.
local function put_line(put, about, line)
  local record = line.record or line.variant
  if line.variant then
    put("variant", "variant", (record.matches and "✓ " or "") .. text.integer(record.id), true)
  else
    put("pk", record.pk and "pk" or "id", record.id or text.integer(record.pk), record.pk ~= nil)
  end
  if line.matched then
    put("matched", "matching variants", line.matched)
  end
  put_values(put, about, record, "")
  for locale, localized in pairs(record.localized or {}) do
    put_values(put, about, localized, locale == about.language and "" or " (" .. locale .. ")")
  end
  put_references(put, about, record.references or {})
  put_prices(put, about, record)
  for name, snippet in pairs(record.snippets or {}) do
    put("data", name .. " (snippet)", snippet.text)
  end
  if record.parent then
    put("place", "parent", text.integer(record.parent), true)
  end
end

--- A line has a `record`, with the variants that `matched` if only some did; or one `variant` of the record above.
local function lines_of(about, page)
  local lines, labels = {}, matched.labels(about, page)
  for _, record in ipairs(page) do
    lines[#lines + 1] = { record = record, matched = labels[record.pk] }
    for _, variant in ipairs(record.variants or {}) do
      lines[#lines + 1] = { variant = variant, style = variant.matches == false and "dim" or nil }
    end
  end
  return lines
end

--- The columns in order, each with its `title` and its `cells` by line.
local function columns_of(about, lines)
  local by_key = {}
  for i, line in ipairs(lines) do
    put_line(function(kind, title, cell, is_number)
      local key = ("%02d%s"):format(RANK[kind], title)
      by_key[key] = by_key[key] or { title = title, cells = {}, right = is_number, rigid = is_number,
        optional = RANK[kind] > RANK.price, style = kind == "pk" and "dim" or nil }
      by_key[key].cells[i] = cell
    end, about, line)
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
  local body = lines_of(about, page)
  local columns = columns_of(about, body)
  local rows = { { style = "bold" } }
  for c, column in ipairs(columns) do
    rows[1][c] = column.title
    for i, line in ipairs(body) do
      rows[i + 1] = rows[i + 1] or { style = line.style }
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
