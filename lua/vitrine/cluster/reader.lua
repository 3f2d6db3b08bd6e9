-- Reads a catalog on a cluster. It takes no lock: each call reads the head, and asks only for what that commit holds.
local core = require "vitrine.core"
local export = require "vitrine.cluster.export"
local failure = require "vitrine.failure"
local head = require "vitrine.cluster.head"
local indexes = require "vitrine.cluster.indexes"
local scroll = require "vitrine.cluster.scroll"
local view = require "vitrine.cluster.view"
local walk = require "vitrine.cluster.walk"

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

for _, method in ipairs { "query", "query_json", "query_lazy", "get", "schema", "count" } do
  Reader[method] = function(self, first, second, deadline)
    return failure.from_pcall(pcall(at_latest, self.cluster:by(deadline), ask, method, first, second))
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
function Reader:explain(query, parameters, deadline)
  return failure.from_pcall(pcall(at_latest, self.cluster:by(deadline), explain, query, parameters))
end

local function info(opened)
  local types = ask(opened, "types")
  for _, entity_type in ipairs(types) do
    entity_type.line, entity_type.last_key = nil, nil
  end
  local size = indexes.size(opened.cluster, opened.head.uuid)
  return { format_version = math.floor(opened.head.format), size = size, commit = opened.head.commit, types = types }
end

function Reader:info()
  return failure.from_pcall(pcall(at_latest, self.cluster, info))
end

--- Gives what `open(view)` does, which is nil if the view was trimmed before it began.
local function from_snapshot(cluster, open)
  for _ = 1, MOST_STARTS do
    local opened = view.open(cluster, head.read(cluster))
    local result = open(opened)
    if result then
      return result
    end
    opened:close()
  end
  fail_as_overtaken(cluster)
end

function Reader:export()
  return failure.from_pcall(pcall(from_snapshot, self.cluster, function(opened) return export.open(opened, 0) end))
end

function Reader:walk(query, parameters)
  return failure.from_pcall(pcall(from_snapshot, self.cluster, function(opened)
    return walk.open(opened, query, parameters)
  end))
end

local function audit(opened)
  local documents = scroll.open(opened, "audit", 0)
  if not documents then
    return nil
  end
  repeat until not documents:next_page()
  documents:close()
  return (ask(opened, "findings"))
end

function Reader:check()
  return failure.from_pcall(pcall(from_snapshot, self.cluster, audit))
end

---@param cluster vitrine.Cluster
---@return vitrine.cluster.Reader
function reader.new(cluster)
  return setmetatable({ cluster = cluster }, Reader)
end

return reader
