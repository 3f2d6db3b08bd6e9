-- vitrine run [--dry-run] CATALOG SCRIPT [ARG...]
local vitrine = require "vitrine"
local failure = require "vitrine.cli.failure"

local unpack = rawget(table, "unpack") or rawget(_G, "unpack")

local run = {
  summary = "Run a Lua script on a catalog.",
  description = [[
Runs a maintenance script. Its ... is the open catalog, then the arguments:

  local shop, type_name = ...
  print(shop:count(type_name))

The command fails if the script raises an error or returns nil and a message.
Options go before SCRIPT.]],
  examples = [[
  vitrine run shop.vitrine examples/shop/sold-out.lua ridge-2 ember-solo
  vitrine run --dry-run shop.vitrine examples/maintenance/reprice.lua tents 5]],
}

---@param parser table
function run.declare(parser)
  parser:argument("SCRIPT", "A Lua file."):target("script")
  parser:argument("ARG", "Given to the script as it is, even if it starts with a dash."):args("*")
  parser:flag("--dry-run", "Run it on a copy, and list what it would change.")
end

--- An error of the script is its author's to mend, not a bug of ours.
local function blame_script(raised)
  local problem = failure.from_error(raised)
  problem.advice = nil
  return problem
end

---@param arguments vitrine.cli.Arguments|{ script: string, script_arguments: string[], dry_run: boolean? }
function run.run(arguments)
  local script = failure.check(loadfile(arguments.script))
  for _, word in ipairs(arguments.script_arguments) do
    if word == "--dry-run" and not arguments.dry_run then
      failure.raise_wrong_usage("--dry-run after SCRIPT would go to the script, and it would write",
        "Put it before SCRIPT.")
    end
  end
  local report = arguments.dry_run and require("vitrine.cli.dry_run").begin()
  local catalog = failure.check(vitrine.open(arguments.catalog, { create = false, mirror = arguments.mirror }))
  local succeeded, result, message = xpcall(script, blame_script, catalog, unpack(arguments.script_arguments))
  if not succeeded then
    error(result)
  elseif not result and message then
    failure.raise(tostring(message))
  elseif report then
    report()
  end
end

return run
