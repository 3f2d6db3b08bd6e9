-- Reads a catalog on a cluster. It takes no lock: each call reads the head, and asks only for what that commit holds.
local core = require "vitrine.core"
local failure = require "vitrine.failure"
local head = require "vitrine.cluster.head"
local indexes = require "vitrine.cluster.indexes"
local scroll = require "vitrine.cluster.scroll"
local view = require "vitrine.cluster.view"

local reader = {}

local MOST_STARTS = 10

---@class vitrine.cluster.Reader
---@field cluster vitrine.Cluster
local Reader = {}
Reader.__index = Reader

local function was_overtaken(cluster, known)
  local latest = head.read(cluster)
  return latest.uuid ~= known.uuid or latest.horizon > known.commit or latest.commit ~= known.commit and "moved"
end

local function fail_as_overtaken(cluster)
  failure.raise(cluster.location .. ": commits keep overtaking this read; open its writers with a longer history",
    "unavailable")
end

--- Gives what `read(view)` does, from a commit that was whole until the end.
local function at_latest(cluster, read, ...)
  for _ = 1, MOST_STARTS do
    local known = head.read(cluster)
    local opened = view.open(cluster, known)
    local succeeded, result = pcall(read, opened, ...)
    opened:close()
    local _, message, code = failure.from_pcall(succeeded, result)
    local overtaken = opened.has_fetched and code ~= "unauthorized" and was_overtaken(cluster, known)
    -- A blob can go while its commit is still readable, but then the read has failed.
    if overtaken ~= true and not (overtaken and code == "storage") then
      return (failure.check(succeeded and result or nil, message, code))
    end
  end
  fail_as_overtaken(cluster)
end

local function ask(opened, method, first, second)
  return (opened:ask(opened.core, method, first, second))
end

for _, method in ipairs { "query", "query_json", "get", "schema", "count" } do
  Reader[method] = function(self, first, second)
    return failure.from_pcall(pcall(at_latest, self.cluster, ask, method, first, second))
  end
end

local function explain(opened, query, parameters)
  local cluster = opened.cluster
  local lines, trips = { (ask(opened, "explain", query, parameters)) }, 0
  local url = cluster.client.hosts.given[1] .. indexes.entities(cluster, opened.head.uuid) .. "/_search?pretty"
  function opened.on_searches(searches)
    trips = trips + 1
    lines[#lines + 1] = ("\n# Round trip %d, at commit %d\n"):format(trips, opened.head.commit)
    for _, search in ipairs(searches) do
      local shown = failure.check(core.indent_json(search)):gsub("'", "\\u0027")
      lines[#lines + 1] = ("curl '%s' -H 'Content-Type: application/json' -d '%s'\n"):format(url, shown)
    end
  end
  ask(opened, "query_json", query, parameters)
  opened.has_fetched = true
  return table.concat(lines)
end

--- The plan, and the searches that answer it. They are run, as later ones depend on the replies to earlier ones.
function Reader:explain(query, parameters)
  return failure.from_pcall(pcall(at_latest, self.cluster, explain, query, parameters))
end

local function info(opened)
  local types = ask(opened, "types")
  for _, entity_type in ipairs(types) do
    entity_type.line = nil
  end
  local size = indexes.size(opened.cluster, opened.head.uuid)
  return { format_version = math.floor(opened.head.format), size = size, commit = opened.head.commit, types = types }
end

function Reader:info()
  return failure.from_pcall(pcall(at_latest, self.cluster, info))
end

---@class vitrine.cluster.Export
---@field scroll vitrine.cluster.Scroll
---@field lines string[]
---@field taken integer
local Export = {}
Export.__index = Export

local function next_line(self)
  while self.taken == #self.lines do
    local page = self.scroll:next_page()
    if not page then
      return false
    end
    self.lines, self.taken = page, 0
  end
  self.taken = self.taken + 1
  return self.lines[self.taken]
end

function Export:next_line()
  return failure.from_pcall(pcall(next_line, self))
end

function Export:close()
  self.scroll:close()
  self.scroll.view:close()
end

local function open_export(cluster)
  for _ = 1, MOST_STARTS do
    local opened, lines = view.open(cluster, head.read(cluster)), {}
    for i, entity_type in ipairs(ask(opened, "types")) do
      lines[i] = entity_type.line
    end
    local entities = scroll.open(opened, "made", 0)
    if entities then
      return setmetatable({ scroll = entities, lines = lines, taken = 0 }, Export)
    end
    opened:close()
  end
  fail_as_overtaken(cluster)
end

function Reader:export()
  return failure.from_pcall(pcall(open_export, self.cluster))
end

---@param cluster vitrine.Cluster
---@return vitrine.cluster.Reader
function reader.new(cluster)
  return setmetatable({ cluster = cluster }, Reader)
end

return reader
