-- The back end on Elasticsearch or OpenSearch. Its parts are in vitrine.cluster.
local address = require "vitrine.cluster.address"
local client = require "vitrine.cluster.client"
local context = require "vitrine.cluster.context"
local failure = require "vitrine.failure"
local head = require "vitrine.cluster.head"
local indexes = require "vitrine.cluster.indexes"
local lease = require "vitrine.cluster.lease"
local product = require "vitrine.cluster.product"
local reader = require "vitrine.cluster.reader"
local scripts = require "vitrine.cluster.scripts"
local writer = require "vitrine.cluster.writer"

local cluster = {}

---@class vitrine.Cluster: vitrine.Backend
---@field name string
---@field location string without credentials
---@field settings vitrine.Settings
---@field client vitrine.cluster.Client
---@field cache vitrine.core.Cache
---@field cached_uuid string?
---@field known_head vitrine.cluster.Head? as it was last read or written
---@field head_has_moved boolean? between the last two queries
---@field released_at number
---@field run_began_at number
---@field last_written { uuid: string, commit: integer }? this client's last commit
---@field on_written fun()?
---@field preference string|false|nil for the copies of shards that reads go to; see replication.lua
---@field preference_is_for string|false|nil
---@field untold_rollbacks table<vitrine.cluster.Settled, string> with their catalog's UUID; see sweep.lua
---@field has_seen_to_scripts boolean?
---@field sends_scripts_until number? see scripts.lua
local Cluster = { kind = "cluster" }
Cluster.__index = Cluster

---@param timeout number
function Cluster:begin(timeout)
  return failure.from_pcall(pcall(writer.begin, self, timeout))
end

local function through(self, other_client)
  local derived = setmetatable({ client = other_client }, { __index = self, __newindex = self })
  return rawset(derived, "reader", reader.new(derived))
end

--- The same cluster, but each host gets one try of that many seconds.
---@param seconds number
---@return vitrine.Cluster
function Cluster:in_a_hurry(seconds)
  return through(self, self.client:in_a_hurry(seconds))
end

--- The same cluster, but what is not done by then fails with `timeout`.
---@param deadline number? on `core.clock`
---@return vitrine.Cluster
function Cluster:by(deadline)
  return deadline and through(self, self.client:by(deadline)) or self
end

function Cluster:close()
  context.release_all(self.client)
  self.client:close()
end

--- Checks the server, and makes the catalog if it is missing and may be made. Raises a failure.
---@return vitrine.Cluster
function Cluster:connect()
  product.of(self.client)
  if not head.find(self) then
    indexes.find(self) -- which refuses another program's index
    if self.settings.create then
      head.create(self, indexes.create(self))
      scripts.store_if_missing(self)
    end
    head.read(self)
  end
  return self
end

--- Sends nothing. Raises a failure.
---@param url string
---@param settings vitrine.Settings
---@return vitrine.Cluster
function cluster.new(url, settings)
  local first, name = address.of_catalog(url)
  local self = setmetatable({
    name = name, location = first.base .. "/" .. name, settings = settings, client = client.new(first, settings),
    released_at = -math.huge, run_began_at = 0, untold_rollbacks = {},
  }, Cluster)
  self.reader = reader.new(self)
  return self
end

---@param url string
---@param settings vitrine.Settings
---@return vitrine.Backend? backend, string? message, vitrine.Code? code
function cluster.open(url, settings)
  return failure.from_pcall(pcall(function() return cluster.new(url, settings):connect() end))
end

local function drop(url, settings)
  local self = cluster.new(url, settings)
  local uuid = indexes.find(self) or failure.raise(self.location .. ": there is no such catalog", "not_found")
  local held = head.find(self) and lease.take(self, settings.lock_timeout)
  indexes.drop(self, uuid)
  if held then
    held.head.lease = false
    held:forget()
  end
  self:close()
  return true
end

---@param url string
---@param settings vitrine.Settings
---@return true? dropped, string? message, vitrine.Code? code
function cluster.drop(url, settings)
  return failure.from_pcall(pcall(drop, url, settings))
end

return cluster
