-- What an output stream can show: how many columns, and whether colour.
local core = require "vitrine.core"

local screen = {}

---@alias vitrine.cli.Style "bold"|"dim"|"red"|"green"|"cyan"
local STYLES = { bold = 1, dim = 2, red = 31, green = 32, cyan = 36 }
local WIDTH_IF_UNKNOWN = 80

---@class vitrine.cli.Screen
---@field is_terminal boolean
---@field width number infinite for a file or a pipe, where nothing is cut
---@field has_colour boolean
local Screen = {}
Screen.__index = Screen

---@param style? vitrine.cli.Style
---@param shown string
---@return string
function Screen:paint(style, shown)
  if not (self.has_colour and style) or shown == "" then
    return shown
  end
  return ("\27[%dm%s\27[0m"):format(STYLES[style], shown)
end

local function of_descriptor(descriptor)
  local width = core.terminal_width(descriptor)
  return setmetatable({
    is_terminal = width ~= nil,
    width = width == 0 and WIDTH_IF_UNKNOWN or width or math.huge,
    has_colour = width ~= nil and (os.getenv("NO_COLOR") or "") == "" and os.getenv("TERM") ~= "dumb",
  }, Screen)
end

---@return vitrine.cli.Screen
function screen.stdout()
  return of_descriptor(1)
end

---@return vitrine.cli.Screen
function screen.stderr()
  return of_descriptor(2)
end

return screen
