-- Turns a walk, which gives records in batches, into what a `for` loop takes.
--
-- An open walk keeps a commit from being overwritten, and takes one of a file's places for readers. LuaJIT does not
-- tell when a loop is left early, and its collector does not know what that costs. So a walk is read ahead, which ends
-- a short one at once, and the collector is run when the open ones are many, or have seen many commits.
local failure = require "vitrine.failure"

local iterate = {}

local READ_AHEAD, MANY_WALKS, MANY_COMMITS = 500, 64, 16

---@class vitrine.Iteration
---@field package walk vitrine.core.Walk? nil once all is read
---@field package batches table[][] read, and not yet given out whole
---@field package taken integer of the first batch
---@field package left integer records in hand
---@field package problem { [1]: string, [2]: vitrine.Code }? raised after those
local Iteration = {}
Iteration.__index = Iteration

local open = setmetatable({}, { __mode = "k" })
local walks_until_collection, commits, collect_at = MANY_WALKS, 0, MANY_COMMITS

local function end_walk(self)
  local walk = self.walk
  self.walk, open[self] = nil, nil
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

local function count_open()
  local count = 0
  for _ in pairs(open) do
    count = count + 1
  end
  return count
end

local function note_open(self)
  if not next(open) then
    walks_until_collection, commits, collect_at = MANY_WALKS, 0, MANY_COMMITS
  end
  open[self], walks_until_collection = true, walks_until_collection - 1
  if walks_until_collection == 0 then
    collectgarbage()
    walks_until_collection = MANY_WALKS + count_open()
  end
end

--- To be called before each write. A walk that outlives a collection is in use, so the next comes twice as late.
function iterate.note_commit()
  commits = commits + 1
  if commits >= collect_at and next(open) then
    collect_at = 2 * commits
    collectgarbage()
  end
end

--- After a failure: whether it may pass now, as abandoned walks have given up their places.
---@param message string?
---@return boolean
function iterate.makes_room(message)
  local is_full = message ~= nil and message:find("MDB_READERS_FULL", 1, true) ~= nil
  if is_full then
    collectgarbage()
  end
  return is_full
end

--- Lua 5.4 closes the fourth value when a loop is left early.
---@param walk vitrine.core.Walk
---@return fun(): table? next_record, nil, nil, vitrine.Iteration
function iterate.over(walk)
  local self = setmetatable({ walk = walk, batches = {}, taken = 0, left = 0 }, Iteration)
  read_ahead(self)
  if self.walk then
    note_open(self)
  end
  return function() return next_record(self) end, nil, nil, self
end

return iterate
