-- How a command gives up. What the user can mend is raised as a failure; any other error is a bug, and keeps its trace.
local failure = {}

---@class vitrine.cli.Failure
---@field message string
---@field status integer the exit status
---@field advice? string lines to show under the message
local Failure = {}

local FAILED, WRONG_USAGE, INTERRUPTED = 1, 2, 130

---@param message string
---@param advice? string
---@return vitrine.cli.Failure
function failure.new(message, advice)
  return setmetatable({ message = message, advice = advice, status = FAILED }, Failure)
end

---@param message string
function failure.raise(message)
  error(failure.new(message))
end

---@param message string
---@param advice string
function failure.raise_wrong_usage(message, advice)
  local problem = failure.new(message, advice)
  problem.status = WRONG_USAGE
  error(problem)
end

--- `assert` for calls that return `nil, message`.
---@generic T
---@param result T?
---@param message? string
---@return T
function failure.check(result, message)
  if not result then
    failure.raise(tostring(message))
  end
  return result
end

--- A message handler for `xpcall`.
---@param raised any
---@return vitrine.cli.Failure
function failure.from_error(raised)
  if getmetatable(raised) == Failure then
    return raised
  end
  local problem = failure.new(tostring(raised))
  if problem.message:find("interrupted!$") then -- how the interpreter delivers Ctrl-C
    problem.message, problem.status = "interrupted", INTERRUPTED
  elseif not problem.message:find("not enough memory$") then
    problem.advice = debug.traceback("This is a bug in vitrine.", 2):gsub("\t", "  ")
  end
  return problem
end

---@param problem vitrine.cli.Failure
function failure.report(problem)
  local text = require "vitrine.cli.render.text"
  local screen = require("vitrine.cli.render.screen").stderr()
  local lines = problem.message .. (problem.advice and "\n" .. problem.advice or "")
  io.stderr:write(screen:paint("red", "vitrine:"), " ", text.escape_lines(lines), "\n")
end

return failure
