-- vitrine upgrade CATALOG
local vitrine = require "vitrine"
local failure = require "vitrine.cli.failure"
local output = require "vitrine.cli.output"

local upgrade = {
  summary = "Bring a catalog to today's format.",
  description = [[
Does now what the next write would: one commit, which is whole or absent, and
changes no entity. Older releases refuse the catalog from then on, so upgrade
the programs that read it first.]],
  examples = "  vitrine upgrade shop.vitrine",
}

---@param arguments vitrine.cli.Arguments
function upgrade.run(arguments)
  local catalog = failure.check(vitrine.open(arguments.catalog, { create = false, mirror = arguments.mirror }))
  local before = failure.check(catalog:info()).format_version
  failure.check(catalog:upgrade())
  local after = failure.check(catalog:info()).format_version
  output.write(before == after and ("The catalog has format %d already.\n"):format(after)
    or ("Upgraded the catalog from format %d to %d.\n"):format(before, after))
end

return upgrade
