-- Keeps a catalog in today's format, with answers that the oracle has checked, for formats_spec.lua to open for ever.
-- `make keep-format` runs it on a file and on a cluster, once for each new format version.
local vitrine = require "vitrine"
local Dice = require "spec.support.random.dice"
local Searches = require "spec.support.random.searches"
local Trial = require "spec.support.random.trial"
local backend = require "spec.support.backend"
local cluster = require "spec.support.cluster"
local next_numbers = require "spec.formats.next_numbers"
local phrasing = require "spec.support.random.phrasing"
local queries = require "spec.support.random.queries"
local scratch = require "spec.support.scratch"
local tables = require "spec.support.oracle.tables"

-- With that many categories, a file lays its rows out by the tree.
local trial = Trial.new(7, { products = 60, categories = 40 })
trial:stock()
trial:play { rounds = 25, writes = 1, queries = 1 }

local kept = { now = os.date("!%Y-%m-%dT%H:%M:%SZ"), lines = {}, answers = {} }
while #kept.answers < 150 do
  local tree = queries.new(trial.shop, trial.model)
  local text = phrasing.text(tree)
  local response = not text:find("random") and not text:find("freshness") and trial.catalog:query(text)
  if response and response.total > 0 then
    trial:check_query(tree)
    kept.answers[#kept.answers + 1] = { query = text, response = response }
  end
end

--- The trial's types have no texts, so searches get a type of their own. search_property_spec checks such answers.
local function keep_searches()
  local random = Searches.new(Dice.new(7))
  local schema = tables.with(random:product_schema(), { schema = "article" })
  schema.references = { colour = schema.references.colour }
  local records = { random.lender_schemas()[2], schema }
  for pk = 1, 5 do records[#records + 1] = random:lender("colour", pk) end
  for pk = 1, 40 do
    local article = tables.with(random:product(pk), { type = "article" })
    article.references = tables.filter(article.references, function(reference) return reference.name == "colour" end)
    records[#records + 1] = article
  end
  assert(trial.catalog:import(tables.copy(records, vitrine.array)))
  for _ = 1, 30 do
    local request = random:request()
    local text = ("query(entities('article'), filterBy(search('%s'%s)), require(variants(MATCHING), suggestions(3)))")
      :format(request.text, request.prefix and ", PREFIX" or "")
    kept.answers[#kept.answers + 1] = { query = text, response = assert(trial.catalog:query(text)) }
  end
end

keep_searches()
assert(trial.catalog:export(function(line) kept.lines[#kept.lines + 1] = line end))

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
scratch.run("gzip -9n " .. scratch.write(stem .. ".next.json", vitrine.encode(next_numbers(trial.catalog))))
trial:close()
local function keep_file(path, name)
  scratch.run(("gzip -9n <%s >%s.vitrine.gz"):format(scratch.quote(path), name))
end
if backend.IS_FILE then
  keep_file(trial.location, stem)
else
  local folder = scratch.folder()
  assert(vitrine.open(trial.location, { mirror = folder .. "/mirror" })):close()
  keep_file(folder .. "/mirror", (stem:gsub("cluster", "mirror")))
  scratch.remove(folder)
  kept.indexes = {}
  for i, index in ipairs(cluster.indexes(trial.location:match("[^/]*$"))) do
    kept.indexes[i] = documents_of(index)
  end
end
scratch.run("gzip -9n " .. scratch.write(stem .. ".json", vitrine.encode(kept)))
backend.clean()
