-- A failure is returned as `nil, message, code`. Within a transaction it is raised, and caught again at its end.
local failure = {}

---@alias vitrine.Code
---| "invalid_query"
---| "invalid_entity"
---| "invalid_schema"
---| "invalid_file"
---| "not_found"
---| "conflict"
---| "lock_timeout"
---| "timeout"
---| "outcome_unknown"
---| "read_only"
---| "limit"
---| "unavailable"
---| "unauthorized"
---| "storage"
---| "unsupported_format"

---@class vitrine.Failure
---@field message string
---@field code vitrine.Code
local Failure = {}

function Failure:__tostring()
  return self.message
end

---@param message string
---@param code vitrine.Code
---@return any never
function failure.raise(message, code)
  error(setmetatable({ message = message, code = code }, Failure))
end

--- Passes on the results of a call, unless it has failed.
---@param result any
---@param message any
---@param code any
---@return any result
---@return any second_result
function failure.check(result, message, code)
  if result == nil and code then
    failure.raise(message, code)
  end
  return result, message
end

--- Passes on the results of a `pcall`: a raised failure is returned, and any other error is raised on.
---@param succeeded boolean
---@param ... any
---@return any ...
function failure.from_pcall(succeeded, ...)
  if succeeded then
    return ...
  end
  local problem = ...
  if getmetatable(problem) ~= Failure then
    error(problem, 0)
  end
  return nil, problem.message, problem.code
end

return failure
