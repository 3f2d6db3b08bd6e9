-- The benchmark's settings, from the environment; run.lua describes them.
local SMALL_CATALOG = 1000

local function variable(name)
  local value = os.getenv(name)
  return value ~= "" and value or nil
end

local function whole_number(name, default, least)
  local value = tonumber(variable(name) or default)
  if not (value and value >= least and value % 1 == 0) then
    error(("%s must be a whole number of at least %d"):format(name, least), 0)
  end
  return value
end

--- `options.without_workload` is for a benchmark that makes its queries from the catalog.
return function(options)
  local settings = {
    products = whole_number("PRODUCTS", 100000, SMALL_CATALOG),
    small_catalog = SMALL_CATALOG,
    seconds = whole_number("SCENARIO_SECONDS", 10, 1),
    catalog = variable "CATALOG",
    workload = variable "WORKLOAD",
    only = variable "ONLY",
    folder = variable "BENCH_DIR" or "build/bench",
  }
  if not (options or {}).without_workload and (settings.catalog == nil) ~= (settings.workload == nil) then
    error("give both CATALOG and WORKLOAD, or neither: queries fit only the catalog that they were made for", 0)
  elseif settings.catalog and variable "PRODUCTS" then
    error("PRODUCTS is the size of the generated catalog, so it does not go with CATALOG", 0)
  end
  return settings
end
