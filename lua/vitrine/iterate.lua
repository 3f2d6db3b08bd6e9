-- Turns a walk, which gives records in batches, into what a `for` loop takes.
local failure = require "vitrine.failure"

local Closer = { __close = function(self) self.walk:close() end }

--- Lua 5.4 closes the fourth value when a loop is left early. Under LuaJIT that waits for the collector.
---@param walk vitrine.core.Walk
---@return fun(): table? next_record, nil, nil, table closer
return function(walk)
  local records, taken = {}, 0 ---@type table[]|false|nil, integer
  local function next_record()
    while records and taken == #records do
      local batch, message, code = walk:next_records()
      if not batch then
        walk:close()
      end
      records, taken = failure.check(batch, message, code), 0
    end
    taken = taken + 1
    return records and records[taken] or nil
  end
  return next_record, nil, nil, setmetatable({ walk = walk }, Closer)
end
