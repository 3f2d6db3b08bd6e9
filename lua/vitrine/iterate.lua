-- Turns a walk, which gives records in batches, into what a `for` loop takes.
--
-- An open walk keeps a commit from being overwritten, and LuaJIT does not tell when a loop is left early. So a walk is
-- read ahead, which ends a short one at once. A file watches over the longer ones (binding/file_walk.c).
-- A walk holds one batch, and on a file a bit for each entity; with `distinct` or a page, it holds their keys.
local failure = require "vitrine.failure"

local iterate = {}

local READ_AHEAD = 500

---@class vitrine.Iteration
---@field package walk vitrine.core.Walk? nil once all is read
---@field package batches table[][] read, and not yet given out whole
---@field package taken integer of the first batch
---@field package left integer records in hand
---@field package problem { [1]: string, [2]: vitrine.Code }? raised after those
local Iteration = {}
Iteration.__index = Iteration

local function end_walk(self)
  local walk = self.walk
  self.walk = nil
  if walk then
    walk:close()
  end
end

local function read_ahead(self)
  while self.walk and self.left <= READ_AHEAD do
    local batch, message, code = self.walk:next_records()
    if not batch then
      self.problem = code and { message, code }
      end_walk(self)
    elseif #batch > 0 then
      self.batches[#self.batches + 1], self.left = batch, self.left + #batch
    end
  end
end

--- Ends the loop, and lets go of its commit.
function Iteration:close()
  self.batches, self.left, self.problem = {}, 0, nil
  end_walk(self)
end

Iteration.__close = Iteration.close

local function next_record(self)
  if self.left <= READ_AHEAD then
    read_ahead(self)
  end
  if self.left == 0 then
    return self.problem and failure.raise(self.problem[1], self.problem[2]) or nil
  end
  local batch, taken = self.batches[1], self.taken + 1
  self.taken, self.left = taken % #batch, self.left - 1
  if taken == #batch then
    table.remove(self.batches, 1)
  end
  return batch[taken]
end

--- Lua 5.4 closes the fourth value when a loop is left early.
---@param walk vitrine.core.Walk
---@return fun(): table? next_record, nil, nil, vitrine.Iteration
function iterate.over(walk)
  local self = setmetatable({ walk = walk, batches = {}, taken = 0, left = 0 }, Iteration)
  read_ahead(self)
  if self.walk and walk.watch then
    walk:watch()
  end
  return function() return next_record(self) end, nil, nil, self
end

return iterate
