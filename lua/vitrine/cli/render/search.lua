-- What a response says of its search: how the text was read, and the suggestions.
local grid = require "vitrine.cli.render.grid"
local text = require "vitrine.cli.render.text"

local search = {}

--- The lines that go under the headline.
---@param screen vitrine.cli.Screen
---@param response table
---@return string[] lines
function search.notes(screen, response)
  local said, lines = response.search or {}, {}
  local function note(line)
    lines[#lines + 1] = grid.line(screen, "dim", line)
  end
  if said.corrected then
    note("Searched for: " .. said.corrected)
  end
  if said.ignored then
    note("Nothing has: " .. table.concat(said.ignored, ", "))
  elseif said.complete and said.complete < response.total then
    note(("With every word: %s"):format(text.grouped(said.complete)))
  end
  for _, condition in ipairs(said.conditions or {}) do
    note("Filtered by: " .. condition.text)
  end
  if said.wider then
    note(("As plain words it finds %s"):format(text.grouped(said.wider)))
  end
  if said.redirect then
    note("A rule redirects to " .. said.redirect)
  end
  if said.outdated then
    note("Its words were indexed by other versions of ICU or Snowball. The next write indexes them anew.")
  end
  return lines
end

---@param screen vitrine.cli.Screen
---@param suggestions { text: string, count: integer }[]
---@return string[] lines
function search.suggestions(screen, suggestions)
  local rows = { { "suggestion", "count", style = "bold" } }
  for i, suggestion in ipairs(suggestions) do
    rows[i + 1] = { suggestion.text, text.grouped(suggestion.count) }
  end
  return (grid.render(screen, { {}, grid.NUMBER }, rows))
end

return search
