-- Keeps a catalog in today's format, with answers that the oracle has checked, for formats_spec.lua to open for ever.
-- `make keep-format` runs it on a file and on a cluster, once for each new format version.
local vitrine = require "vitrine"
local Trial = require "spec.support.random.trial"
local backend = require "spec.support.backend"
local cluster = require "spec.support.cluster"
local phrasing = require "spec.support.random.phrasing"
local queries = require "spec.support.random.queries"
local scratch = require "spec.support.scratch"

local trial = Trial.new(7, { products = 60, categories = 14 })
trial:stock()
trial:play { rounds = 25, writes = 1, queries = 1 }

local kept = { now = os.date("!%Y-%m-%dT%H:%M:%SZ"), lines = {}, answers = {} }
assert(trial.catalog:export(function(line) kept.lines[#kept.lines + 1] = line end))
while #kept.answers < 150 do
  local tree = queries.new(trial.shop, trial.model)
  local text = phrasing.text(tree)
  local response = not text:find("random") and trial.catalog:query(text)
  if response and response.total > 0 then
    trial:check_query(tree)
    kept.answers[#kept.answers + 1] = { query = text, response = response }
  end
end

local function documents_of(index)
  cluster.request("POST", "/" .. index .. "/_refresh")
  local definition, documents = cluster.request("GET", "/" .. index)[index], {}
  for i, hit in ipairs(cluster.request("GET", "/" .. index .. "/_search?size=10000").hits.hits) do
    documents[i] = { id = hit._id, source = hit._source }
  end
  return { name = index, mappings = definition.mappings, aliases = definition.aliases, documents = documents }
end

local stem = ("spec/formats/%s-%d"):format(backend.IS_FILE and "file" or "cluster", trial.catalog:info().format_version)
assert(not io.open(stem .. ".json.gz"), stem .. " is kept already, and must never change")
trial:close()
if backend.IS_FILE then
  scratch.run(("gzip -9n <%s >%s.vitrine.gz"):format(scratch.quote(trial.location), stem))
else
  kept.indexes = {}
  for i, index in ipairs(cluster.indexes(trial.location:match("[^/]*$"))) do
    kept.indexes[i] = documents_of(index)
  end
end
scratch.run("gzip -9n " .. scratch.write(stem .. ".json", vitrine.encode(kept)))
backend.clean()
