-- vitrine follow URL PATH [--every SECONDS]
local core = require "vitrine.core"
local vitrine = require "vitrine"
local failure = require "vitrine.cli.failure"
local output = require "vitrine.cli.output"

local follow = {
  summary = "Keep a mirror current, until stopped.",
  description = [[
Follows the commits of a catalog on a cluster into a local file, which any
number of processes can read. It waits while the cluster is away, and while
another process follows for the same file. It prints a line for each change.]],
  examples = "  vitrine follow https://search:9200/shop shop.vitrine",
  has_own_mirror = true,
}

local function seconds(text)
  local number = tonumber(text)
  return number and number > 0 and number <= 3600 and number or nil, "--every takes seconds, up to 3600"
end

---@param parser table
function follow.declare(parser)
  parser:argument("PATH", "The mirror."):target("path")
  parser:option("--every", "Seconds between two looks at the cluster.", "0.25", seconds):argname("SECONDS")
end

local function round(arguments, catalog)
  local followed, message, code
  if not catalog then
    catalog, message, code = vitrine.open(arguments.catalog,
      { mirror = arguments.path, follow = false, create = false })
    failure.check(catalog or code == "unavailable", message)
  end
  if catalog then
    followed, message = catalog:follow()
  end
  local status = followed and catalog and catalog:status()
  return catalog, status and ("at commit %d"):format(status.commit) or message or "another process is following"
end

---@param arguments { catalog: string, path: string, every: number }
function follow.run(arguments)
  local text = require "vitrine.cli.render.text"
  local catalog, state, said
  while true do
    catalog, state = round(arguments, catalog)
    if state:gsub("%d+ m", "") ~= said then -- a failure comes with its duration
      output.lines { os.date("!%Y-%m-%dT%H:%M:%SZ ") .. text.escape(state) }
      output.flush()
      said = state:gsub("%d+ m", "")
    end
    core.sleep(arguments.every)
  end
end

return follow
