-- The cluster at VITRINE_TEST_URL, which `make test` starts unless it is given.
local client = require "vitrine.cluster.client"
local core = require "vitrine.core"
local settings = require "vitrine.settings"
local vitrine = require "vitrine"

local cluster = { URL = os.getenv("VITRINE_TEST_URL") }

local given = {}

--- `describe`, unless there is no cluster. Then one pending example says so.
function cluster.describe(name, examples)
  local busted = require "busted"
  if cluster.URL then
    busted.describe(name, examples)
  else
    busted.pending(name .. ": SKIPPED, as there is no cluster; set VITRINE_TEST_URL or run `make test`")
  end
end

--- A name that no catalog or index has yet.
function cluster.name()
  given[#given + 1] = "spec-" .. core.random_token()
  return given[#given]
end

function cluster.location()
  return cluster.URL .. "/" .. cluster.name()
end

local raw

--- A request of the spec's own. Returns the decoded reply and the status.
function cluster.request(method, path, body)
  raw = raw or client.new({ base = cluster.URL }, settings.of { timeout = 120, gzip = false })
  local is_text = type(body) == "string"
  local status, reply = raw:send {
    method = method, path = path, lines = is_text, body = is_text and body or body and vitrine.encode(body),
  }
  return vitrine.decode(reply), status
end

--- The names of the indexes that begin with `prefix`, sorted.
function cluster.indexes(prefix)
  local names = {}
  for name in pairs((cluster.request("GET", "/" .. prefix .. "*/_alias"))) do
    names[#names + 1] = name
  end
  table.sort(names)
  return names
end

--- Deletes the indexes under all names given out so far.
function cluster.clean()
  while cluster.URL and #given > 0 do
    local names = cluster.indexes(table.remove(given))
    if #names > 0 then cluster.request("DELETE", "/" .. table.concat(names, ",")) end
  end
end

return cluster
