-- For a shop's own specs. Here a failure raises, so that a spec stops where its set-up is wrong.
local core = require "vitrine.core"
local expect = require "vitrine.expect"
local temporary = require "vitrine.temporary"

require "vitrine"

local testing = {}

local fixed_now ---@type string?

--- A catalog of its own, which is gone once it is closed or collected, or the process ends.
---@param source vitrine.ImportSource|table|nil what `catalog:import` takes: a path, or a list of records
---@param options vitrine.ImportOptions?
---@return vitrine.Catalog
function testing.catalog(source, options)
  expect.argument("catalog", 1, source or {}, "path, file, iterator or list")
  expect.options("catalog", 2, options, require("vitrine.import").TRANSACTION_OPTIONS)
  local shop, problem = temporary("a test's catalog")
  if not shop then
    error(problem, 2)
  end
  local counts, message = shop:import(source or {}, options)
  if not counts then
    shop:close()
    error(message, 2)
  end
  return shop
end

--- Makes queries take that moment for now, in every catalog. Nil goes back to the clock.
---@param datetime string? such as "2030-01-31T12:00:00Z"
function testing.fix_now(datetime)
  expect.argument("fix_now", 1, datetime or "", "string")
  local fixed, message = core.fix_now(datetime)
  if not fixed then
    error(message, 2)
  end
  fixed_now = datetime
end

local function restore(former, succeeded, ...)
  testing.fix_now(former)
  if not succeeded then
    error((...), 0)
  end
  return ...
end

--- Calls `work` with now fixed, and gives its results.
---@param datetime string
---@param work fun(): ...
---@return any ...
function testing.at(datetime, work)
  expect.argument("at", 2, work, "function")
  local former = fixed_now
  testing.fix_now(datetime)
  return restore(former, pcall(work))
end

return expect.no_more_arguments(testing)
