-- Points at the place in a query that an error message names.
local core = require "vitrine.core"
local screen = require "vitrine.cli.render.screen"
local text = require "vitrine.cli.render.text"

local caret = {}

local INDENT = "  "
local WIDEST = 120 -- a generated query can be one very long line

local function nth_line(query, wanted)
  local number = 0
  for line in (query .. "\n"):gmatch("(.-)\r?\n") do
    number = number + 1
    if number == wanted then
      return line
    end
  end
end

--- The characters of a line as they will be shown.
local function characters_of(line)
  local characters = {}
  for character in line:gsub("\t", " "):gmatch(text.CHARACTER) do
    characters[#characters + 1] = text.escape(character)
  end
  return characters
end

--- Two lines: that of the query, and a caret under the column. Nil if the message names no place.
---@param query string
---@param message string
---@return string?
function caret.under(query, message)
  local line_number, column = message:match("^line (%d+), column (%d+): ")
  local line = line_number and nth_line(query, tonumber(line_number))
  if not line then
    return nil
  end
  local characters = characters_of(line)
  local at = math.min(tonumber(column) or 1, #characters + 1)
  local room = math.min(screen.stderr().width, WIDEST) - #INDENT
  local rest = table.concat(characters, "", at)
  local room_before = room - math.min(core.text_width(rest) + 1, room / 3)

  local before = ""
  for i = at - 1, 1, -1 do
    if core.text_width(characters[i] .. before) + 1 > room_before then
      before = "…" .. before
      break
    end
    before = characters[i] .. before
  end
  return INDENT .. text.cut(before .. rest, room) .. "\n" .. INDENT .. (" "):rep(core.text_width(before)) .. "^"
end

return caret
