-- A histogram as bars, one for each bucket.
local grid = require "vitrine.cli.render.grid"
local text = require "vitrine.cli.render.text"

local histogram = {}

local LONGEST_BAR = 40

---@param screen vitrine.cli.Screen
---@param subject string
---@param values { min: string|integer, max: string|integer, count: integer, buckets: table[] }
---@return string[] lines
function histogram.render(screen, subject, values)
  local min, max = text.value(values.min), text.value(values.max)
  local fullest = 1
  for _, bucket in ipairs(values.buckets) do
    fullest = math.max(fullest, bucket.count)
  end
  local numbers_width = math.max(#min, #max) + #text.grouped(fullest) + 2 * #grid.GAP
  local bar_width = math.floor(math.max(1, math.min(LONGEST_BAR, screen.width - numbers_width)))

  local rows = {}
  for i, bucket in ipairs(values.buckets) do
    rows[i] = { text.value(bucket.threshold), text.grouped(bucket.count), text.bar(bucket.count / fullest, bar_width) }
  end
  local lines = grid.render(screen, { grid.NUMBER, grid.NUMBER, { style = "cyan" } }, rows)
  local title = ("Histogram: %s, %s from %s to %s"):format(subject, text.count(values.count, "value"), min, max)
  table.insert(lines, 1, grid.line(screen, "bold", title))
  return lines
end

return histogram
