-- The options of `vitrine.open`: their types and defaults. Those of a cluster mean nothing to a file.
local settings = {}

---@class vitrine.OpenOptions
---@field create boolean? false: fail with `not_found` if there is no catalog
---@field read_only boolean?
---@field lock_timeout number? seconds that a write waits for another
---@field query_timeout number? seconds after which a query fails, unless it is given its own
---@field on_query fun(event: vitrine.QueryEvent)?
---@field shards integer? of a new catalog
---@field replicas integer? of a new catalog
---@field lease number? seconds of silence after which a writer may be taken over
---@field locking vitrine.Locking?
---@field history integer? commits that stay readable, at the least
---@field bulk_bytes integer?
---@field hosts string[]? more URLs of the same cluster
---@field discover boolean? also use the nodes that the cluster lists
---@field timeout number? seconds for a request
---@field gzip boolean?
---@field username string?
---@field password string?
---@field api_key string?
---@field ca_file string?
---@field aws_region string? requests are signed for Amazon OpenSearch Service there
---@field aws_credentials (fun(): vitrine.AwsCredentials)? in place of the environment's
---@field mirror string? the path of a local copy to read from
---@field max_lag number? seconds that the mirror may be behind while the cluster answers
---@field max_stale number? seconds that it may be behind while the cluster is away
---@field follow boolean? false: only `follow` and `sync` catch up, and no read or write does

---@class vitrine.Settings: vitrine.OpenOptions
---@field create boolean
---@field lock_timeout number
---@field shards integer
---@field lease number
---@field history integer
---@field bulk_bytes integer
---@field timeout number
---@field max_lag number

settings.TRANSPORT_KINDS = {
  hosts = "list of strings", discover = "boolean", timeout = "positive number", gzip = "boolean",
  username = "string", password = "string", api_key = "string", ca_file = "string",
  aws_region = "string", aws_credentials = "function",
}

settings.KINDS = {
  create = "boolean", read_only = "boolean", lock_timeout = "number",
  query_timeout = "positive number", on_query = "function",
  shards = "positive integer", replicas = "integer", lease = "positive number", locking = "function",
  history = "positive integer", bulk_bytes = "positive integer",
  mirror = "string", max_lag = "number", max_stale = "number", follow = "boolean",
}
for name, kind in pairs(settings.TRANSPORT_KINDS) do
  settings.KINDS[name] = kind
end

local DEFAULTS = {
  create = true, read_only = false, lock_timeout = 30,
  shards = 1, lease = 15, history = 1000, bulk_bytes = 5 * 1024 * 1024, timeout = 30, gzip = true,
  max_lag = 1, follow = true,
}

local FROM_ENVIRONMENT = { "username", "password", "api_key", "ca_file", "aws_region" }

---@param options vitrine.OpenOptions?
---@return vitrine.Settings
function settings.of(options)
  options = options or {}
  local merged = {}
  for _, name in ipairs(FROM_ENVIRONMENT) do
    local value = os.getenv("VITRINE_" .. name:upper())
    merged[name] = value ~= "" and value or nil
  end
  merged.api_key = not options.username and merged.api_key or nil
  for _, layer in ipairs { DEFAULTS, options } do
    for name, value in pairs(layer) do
      merged[name] = value
    end
  end
  merged.create = merged.create and not merged.read_only
  -- A waiter must be able to outlast a dead writer's lease.
  merged.lock_timeout = options.lock_timeout or math.max(merged.lock_timeout, 2 * merged.lease)
  return merged
end

return settings
