-- vitrine upgrade CATALOG
local vitrine = require "vitrine"
local core = require "vitrine.core"
local failure = require "vitrine.cli.failure"
local output = require "vitrine.cli.output"

local upgrade = {
  summary = "Bring a catalog to today's format.",
  description = [[
Does now what the next write would: builds the catalog anew from its records, as
one commit, which is whole or absent. Older releases refuse the catalog from
then on, and this one answers no query until then.]],
  examples = "  vitrine upgrade shop.vitrine",
}

---@param arguments vitrine.cli.Arguments
function upgrade.run(arguments)
  local catalog = failure.check(vitrine.open(arguments.catalog, { create = false, mirror = arguments.mirror }))
  local upgraded, before = catalog:upgrade()
  failure.check(upgraded, tostring(before))
  output.write(before and ("Upgraded the catalog from format %d to %d.\n"):format(before, core.FORMAT)
    or ("The catalog has format %d already.\n"):format(core.FORMAT))
end

return upgrade
