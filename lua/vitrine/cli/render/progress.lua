-- The line that an import redraws on standard error, if that is a terminal.
local core = require "vitrine.core"
local screen = require "vitrine.cli.render.screen"
local text = require "vitrine.cli.render.text"

local progress = {}

local SECONDS_BETWEEN_DRAWS = 0.1
local BAR_WIDTH = 24

---@class vitrine.cli.Progress
---@field screen vitrine.cli.Screen
---@field drawn_at number
---@field drawn_width integer
local Progress = {}
Progress.__index = Progress

local function describe(state)
  local done = text.count(state.entities, "entity", "entities") .. ", " .. text.size(state.bytes)
  if not state.total_bytes or state.total_bytes == 0 then
    return "Importing  " .. done
  end
  local share = math.min(state.bytes / state.total_bytes, 1)
  local bar = text.bar(share, BAR_WIDTH)
  bar = bar .. (" "):rep(BAR_WIDTH - core.text_width(bar))
  return ("Importing │%s│ %3d%%  %s"):format(bar, math.floor(share * 100), done)
end

--- Writes over the last line with spaces, which every terminal understands.
---@param line string
function Progress:draw(line)
  local width = core.text_width(line)
  io.stderr:write("\r" .. line .. (" "):rep(self.drawn_width - width) .. "\r")
  self.drawn_width = width
end

---@param state { entities: integer, bytes: integer, total_bytes: integer? }
function Progress:show(state)
  if self.screen.is_terminal and core.clock() - self.drawn_at >= SECONDS_BETWEEN_DRAWS then
    self:draw(text.cut(describe(state), self.screen.width - 1)) -- a full line would wrap
    self.drawn_at = core.clock()
  end
end

function Progress:clear()
  if self.drawn_width > 0 then
    self:draw("")
  end
end

---@return vitrine.cli.Progress
function progress.new()
  return setmetatable({ screen = screen.stderr(), drawn_at = -math.huge, drawn_width = 0 }, Progress)
end

return progress
