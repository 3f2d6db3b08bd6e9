-- Gives the settings and the scenarios, after generating the catalog and the workload if none were given.
local generate_catalog = require "spec.bench.generate.catalog"
local generate_workload = require "spec.bench.generate.workload"
local read_settings = require "spec.bench.settings"
local report = require "spec.bench.report"
local scratch = require "spec.support.scratch"
local workload = require "spec.bench.workload"

return function()
  local settings = read_settings()
  local generated = settings.folder .. "/generated-workload"
  scratch.run("mkdir -p -- " .. scratch.quote(generated))
  if not settings.workload then
    settings.workload = generated
    generate_workload(settings.workload, settings.products)
  end
  local scenarios = workload.read(settings.workload, settings.only)
  if not settings.catalog then
    report.progress(("generating %d products"):format(settings.products))
    settings.catalog = settings.folder .. "/generated.jsonl"
    generate_catalog(settings.catalog, settings.products)
  end
  return settings, scenarios
end
