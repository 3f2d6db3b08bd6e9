-- Draws each scenario's ratio to SQLite as an SVG bar, on a logarithmic scale.
local report = require "spec.bench.report"
local scratch = require "spec.support.scratch"

local LEFT, DECADE, DECADES, TOP, ROW = 330, 120, 3, 56, 22

local function x_of(ratio)
  return LEFT + DECADE * math.min(math.max(math.log10(ratio), 0), DECADES + 0.3)
end

--- `bars` are `{ name, ratio }`.
return function(path, title, bars)
  table.sort(bars, function(a, b) return a.ratio > b.ratio end)
  local width, bottom = LEFT + DECADE * DECADES + 90, TOP + ROW * #bars
  local parts = {
    ('<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-family="sans-serif" font-size="12">')
      :format(width, bottom + 12),
    '<rect width="100%" height="100%" fill="#fff"/>',
    ('<text x="12" y="22" font-size="15" font-weight="bold">%s</text>'):format(title),
  }
  local function add(...) parts[#parts + 1] = string.format(...) end
  for decade = 0, DECADES do
    add('<path d="M%d %dV%d" stroke="#ddd"/>', x_of(10 ^ decade), TOP - 4, bottom)
    add('<text x="%d" y="%d" text-anchor="middle" fill="#666">%d×</text>', x_of(10 ^ decade), TOP - 9, 10 ^ decade)
  end
  for i, bar in ipairs(bars) do
    local y = TOP + ROW * (i - 1)
    add('<text x="%d" y="%d" text-anchor="end">%s</text>', LEFT - 8, y + 14, (bar.name:gsub("[<&]", "?")))
    add('<rect x="%d" y="%d" width="%.1f" height="15" fill="#2a6f97"/>', LEFT, y + 2, x_of(bar.ratio) - LEFT)
    add('<text x="%.1f" y="%d">%s</text>', x_of(bar.ratio) + 5, y + 14, report.ratio(bar.ratio))
  end
  scratch.write(path, table.concat(parts, "\n") .. "\n</svg>\n")
end
