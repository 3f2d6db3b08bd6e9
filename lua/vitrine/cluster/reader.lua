-- Reads a catalog on a cluster. It takes no lock: each call asks only for what one commit holds.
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

local function fail_as_overtaken(cluster)
  failure.raise(cluster.location .. ": commits keep overtaking this read; open its writers with a longer history",
    "unavailable")
end

--- Failures that say nothing of the commit that was read.
local OF_THE_CONNECTION = { unavailable = true, unauthorized = true, timeout = true }

--- Gives what `read(view)` does, or else false and the head to start again from. The commit must have been the latest
--- at some time since the call began, which `is_fresh` says of `known`, and whole for as long as it was read.
local function read_at(cluster, known, is_fresh, read, ...)
  local opened, successor = view.open(cluster, known), nil
  local function is_overtaken(must_be_latest)
    local latest = head.read(cluster)
    local is_readable = latest.uuid == known.uuid and latest.horizon <= known.commit
    successor = (not is_readable or must_be_latest and latest.token ~= known.token) and latest or nil
    return successor ~= nil
  end
  function opened.verify(is_confirmed)
    if not is_confirmed and is_overtaken(not is_fresh) then
      fail_as_overtaken(cluster)
    end
    is_fresh = true
  end
  local succeeded, result = pcall(read, opened, ...)
  opened:close()
  local _, message, code = failure.from_pcall(succeeded, result)
  -- A blob can go while its commit is still readable, but then the read has failed.
  local is_in_doubt = not OF_THE_CONNECTION[code] and (not is_fresh or code == "storage")
  if successor or (is_in_doubt and is_overtaken(true)) then
    return false, successor
  end
  return (failure.check(succeeded and result or nil, message, code))
end

--- A read that `searches` begins with the head that the client knows, unless commits come so often that the work would
--- be wasted.
local function at_latest(cluster, searches, read, ...)
  local former = cluster.known_head
  local may_guess = searches and former and former.format == indexes.FORMAT and not cluster.head_has_moved
  local known = may_guess and former or head.read(cluster)
  for start = 1, MOST_STARTS do
    cluster.head_has_moved = former and former.token ~= known.token
    local result, successor = read_at(cluster, known, start > 1 or not may_guess, read, ...)
    if not successor then
      return result
    end
    known = successor
  end
  fail_as_overtaken(cluster)
end

local function ask(opened, method, first, second)
  return (opened:ask(opened.core, method, first, second))
end

for _, method in ipairs { "query", "query_json", "query_lazy", "get", "schema", "count" } do
  local searches = method ~= "schema" and method ~= "count"
  Reader[method] = function(self, first, second, deadline)
    return failure.from_pcall(pcall(at_latest, self.cluster:by(deadline), searches, ask, method, first, second))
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
  return table.concat(lines)
end

--- The plan, and the searches that answer it. They are run, as later ones depend on the replies to earlier ones.
function Reader:explain(query, parameters, deadline)
  return failure.from_pcall(pcall(at_latest, self.cluster:by(deadline), false, explain, query, parameters))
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
  return failure.from_pcall(pcall(at_latest, self.cluster, false, info))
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
