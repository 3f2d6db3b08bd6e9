-- Gets the Painless scripts to a cluster. They are stored there once; a user who may not store them sends them along
-- with each search, until somebody else has. Failures are raised.
local core = require "vitrine.core"
local failure = require "vitrine.failure"
local json = require "vitrine.cluster.json"
local painless = require "vitrine.cluster.painless"

local scripts = {}

local SECONDS_BETWEEN_LOOKS = 60

local NAMES = {}
for name in pairs(painless.sources) do
  NAMES[#NAMES + 1] = name
end
table.sort(NAMES)

local function path_of(name)
  return "/_scripts/" .. painless.prefix .. name
end

local function store_all(client)
  for _, name in ipairs(NAMES) do
    client:call("PUT", path_of(name), { script = { lang = "painless", source = painless.sources[name] } })
  end
  return true
end

--- For a cluster that lacks them.
---@param cluster vitrine.Cluster
function scripts.provide(cluster)
  local stored, message, code = failure.from_pcall(pcall(store_all, cluster.client))
  if code == "unauthorized" then
    cluster.sends_scripts_until = core.clock() + SECONDS_BETWEEN_LOOKS
  else
    failure.check(stored, message, code)
  end
end

--- So that readers find them. A client looks once, and only for the last, as they are stored in order.
---@param cluster vitrine.Cluster
function scripts.store_if_missing(cluster)
  if cluster.has_seen_to_scripts then
    return
  end
  if cluster.client:send { method = "GET", path = path_of(NAMES[#NAMES]) } == 404 then
    scripts.provide(cluster)
  end
  cluster.has_seen_to_scripts = true
end

--- Puts each script in place of its id, if they are not stored. Users' text cannot look like an id, as its quotes are
--- escaped.
---@param cluster vitrine.Cluster
---@param searches string
---@return string
function scripts.fit(cluster, searches)
  if core.clock() >= (cluster.sends_scripts_until or -math.huge) then
    return searches
  end
  return (searches:gsub('{"id":"' .. painless.prefix:gsub("%-", "%%-") .. '([%l-]+)"', function(name)
    return json.encode({ source = painless.sources[name] }):sub(1, -2)
  end))
end

return scripts
