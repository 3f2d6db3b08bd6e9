-- How the oracle says no: with the code that the library must give.
local refusal = {}

--- Returns `value`, or refuses if it is nil or false.
function refusal.unless(value, code, reason)
  return value or error({ code = code, reason = reason })
end

--- What `action` returns, or `nil, reason, code` if it refuses. A fault in the oracle still raises.
function refusal.catch(action, ...)
  local done, result = xpcall(action, debug.traceback, ...)
  if done then return result end
  if type(result) ~= "table" then error(result, 0) end
  return nil, result.reason, result.code
end

return refusal
