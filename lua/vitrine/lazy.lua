-- Reads the response of `query_lazy`. `each` is C, and puts all its values in one list; the functions that a loop
-- takes them from are made here, one for each number of paths, so that LuaJIT can compile that loop.
local core = require "vitrine.core"

--- The first slot has the number of items.
local OF_LIST = [[return function(rows, position)
  if position < rows[1] then
    local at = position * %d + 1
    return position + 1, %s
  end
end]]

--- The first slot tells the last one that was given out. A key stands before its values.
local OF_OBJECT = [[return function(rows)
  local at = rows[1] + 1
  if rows[at] then
    rows[1] = at + %d
    return rows[at], %s
  end
end]]

--- That of an object is under the negative number.
setmetatable(core.row_iterators, { __index = function(iterators, signed_count)
  local count, values = math.abs(signed_count), {}
  for i = 1, count do
    values[i] = ("rows[at + %d]"):format(i)
  end
  local code = (signed_count > 0 and OF_LIST or OF_OBJECT):format(count, table.concat(values, ", "))
  iterators[signed_count] = assert(load(code, "=vitrine.lazy.each"))()
  return iterators[signed_count]
end })

return core.lazy
