-- Builds a catalog anew from its own records, as one ordinary commit.
local copy = require "vitrine.copy"
local failure = require "vitrine.failure"
local finally = require "vitrine.finally"

local check = failure.check

--- Closes the writer. Raises a failure.
---@param writer any that has the write lock, and has begun from nothing if the catalog has an older format
---@param open_export fun(): vitrine.migration.Export|false false if it has today's
---@param place string what messages call the catalog
---@return integer? format that it had, if that was an older one
return function(writer, open_export, place)
  local closing = { writer }
  local succeeded, outcome = finally.pcall(closing, function()
    local export = open_export()
    if export then
      closing[2] = export
      copy(export, writer, place)
      check(writer:commit(export.facts.note))
      return export.facts.format
    end
  end)
  if not succeeded then
    error(outcome, 0)
  end
  return outcome
end
