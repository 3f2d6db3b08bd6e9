-- Rows of text in aligned columns that fit the screen. Every cell is escaped here, so callers pass catalog text as is.
local core = require "vitrine.core"
local text = require "vitrine.cli.render.text"

local grid = {}

---@class vitrine.cli.Column
---@field right? boolean aligned to the right
---@field rigid? boolean never cut
---@field optional? boolean left out, the last one first, when the screen is too narrow
---@field style? vitrine.cli.Style

---@class vitrine.cli.Row
---@field [integer] string? a cell for each column
---@field style? vitrine.cli.Style in place of the columns' styles

---@type vitrine.cli.Column
grid.NUMBER = { right = true, rigid = true }
---@type vitrine.cli.Column
grid.FAINT_NUMBER = { right = true, rigid = true, style = "dim" }

grid.GAP = "  "

local READABLE_WIDTH = 28 -- rather than cut text shorter than this, leave out an optional column
local LEAST_WIDTH = 4

local function measure(columns, rows)
  local cells, widths = {}, {}
  for c = 1, #columns do
    widths[c] = 0
  end
  for r, row in ipairs(rows) do
    cells[r] = {}
    for c = 1, #columns do
      cells[r][c] = text.escape(row[c] or "")
      widths[c] = math.max(widths[c], core.text_width(cells[r][c]))
    end
  end
  return cells, widths
end

--- The width of a line, if no column that may be cut is wider than `limit`.
local function line_width(columns, widths, limit)
  local total = #grid.GAP * (#widths - 1)
  for c, width in ipairs(widths) do
    total = total + (columns[c].rigid and width or math.min(width, limit))
  end
  return total
end

--- Drops the last of `widths`, then narrows the widest, until a line fits in `room`.
local function fit(columns, widths, room)
  while columns[#widths].optional and line_width(columns, widths, READABLE_WIDTH) > room do
    widths[#widths] = nil
  end
  local limit = room
  while limit > LEAST_WIDTH and line_width(columns, widths, limit) > room do
    limit = limit - 1
  end
  for c, width in ipairs(widths) do
    widths[c] = columns[c].rigid and width or math.min(width, limit)
  end
end

---@param screen vitrine.cli.Screen
---@param columns vitrine.cli.Column[] the first is not optional
---@param rows vitrine.cli.Row[]
---@return string[] lines
---@return integer shown how many of the columns found room
function grid.render(screen, columns, rows)
  local cells, widths = measure(columns, rows)
  fit(columns, widths, screen.width)
  local lines = {}
  for r, row in ipairs(rows) do
    local parts = {}
    for c, width in ipairs(widths) do
      local cell = text.cut(cells[r][c], width)
      local padding = (" "):rep(width - core.text_width(cell))
      cell = screen:paint(row.style or columns[c].style, cell)
      parts[c] = columns[c].right and padding .. cell or cell .. padding
    end
    lines[r] = table.concat(parts, grid.GAP):match("^.*[^ ]") or ""
  end
  return lines, #widths
end

--- One line of text, escaped and cut like a cell.
---@param screen vitrine.cli.Screen
---@param style vitrine.cli.Style
---@param raw string
---@return string
function grid.line(screen, style, raw)
  return screen:paint(style, text.cut(text.escape(raw), screen.width))
end

return grid
