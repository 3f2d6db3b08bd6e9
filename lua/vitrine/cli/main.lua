#!/usr/bin/env lua
-- The `vitrine` command: runs the subcommand that its arguments name, and turns the outcome into an exit status.
local failure = require "vitrine.cli.failure"
local output = require "vitrine.cli.output"
local usage = require "vitrine.cli.usage"

local function main()
  local command, arguments = usage.parse(arg)
  local status = command.run(arguments)
  output.flush()
  return status or 0
end

local succeeded, outcome = xpcall(main, failure.from_error)
if not succeeded then
  local problem = outcome --[[@as vitrine.cli.Failure]]
  failure.report(problem)
  outcome = problem.status
end
-- Closing the Lua state closes the catalog, and any file that a script left open.
os.exit(outcome, true)
