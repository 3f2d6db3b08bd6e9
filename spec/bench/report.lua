-- Prints Markdown tables, a row as soon as it is measured.
local report = {}

--- Three significant digits, and no exponent.
function report.number(value)
  local places = value > 0 and math.max(2 - math.floor(math.log10(value)), 0) or 0
  return ("%." .. places .. "f"):format(value)
end

function report.ratio(value)
  return report.number(value) .. "×"
end

function report.ms(seconds)
  return report.number(seconds * 1e3)
end

function report.geometric_mean(values)
  local sum = 0
  for _, value in ipairs(values) do sum = sum + math.log(value) end
  return math.exp(sum / #values)
end

--- Prints the head of a table whose first column is `width` wide; gives a function that prints a row.
--- The other columns are figures, aligned right.
function report.table(titles, width)
  local function padding(column, text)
    local characters = select(2, text:gsub("[^\128-\191]", ""))
    return (" "):rep((column == 1 and width or math.max(#titles[column], 9)) - characters)
  end
  local function print_row(cells)
    local padded = {}
    for column = 1, #titles do
      local text = cells[column] or ""
      padded[column] = column == 1 and text .. padding(column, text) or padding(column, text) .. text
    end
    io.stdout:write("| ", table.concat(padded, " | "), " |\n")
    io.stdout:flush()
  end
  local rule = {}
  for column = 1, #titles do
    rule[column] = padding(column, ""):gsub(" ", "-"):gsub("-$", column == 1 and "-" or ":")
  end
  print_row(titles)
  print_row(rule)
  return print_row
end

--- Says what is going on, apart from the report.
function report.progress(text)
  io.stderr:write("bench: ", text, "\n")
end

return report
