-- Writes to a file, and tells of each failure.
-- Where a compiled `write` or `flush` fails, LuaJIT makes the call again in its interpreter. The C library has dropped
-- its buffer by then, so that call succeeds, and the loss goes unnoticed.
local stream = {}

if jit then
  jit.off(true, true)
end

---@param file file*
---@param text string
---@return any written, string? problem
function stream.write(file, text)
  return file:write(text)
end

---@param file file*
---@return any flushed, string? problem
function stream.flush(file)
  return file:flush()
end

return stream
