-- What a server keeps for a client: a scroll, or a point in time. One that is abandoned is freed when it is collected.
-- In nginx a finalizer cannot wait, so there that is left to the client's next context, or its closing.
local core = require "vitrine.core"
local curl = require "vitrine.curl"
local json = require "vitrine.cluster.json"

local context = { KEPT_FOR = "10m" }

local FREEING_SECONDS = 2

---@class vitrine.cluster.Context
---@field client vitrine.cluster.Client
---@field request vitrine.cluster.Request that frees it
---@field ballast userdata as a node has room for only a few hundred
---@field sentinel userdata? LuaJIT finalizes no tables
local Context = {}
Context.__index = Context

--- If the server cannot be told, it forgets by itself in time.
local function free(client, request, session)
  if client.contexts[request] then
    local hurried = client:in_a_hurry(FREEING_SECONDS)
    client.contexts[request], hurried.session = nil, session
    pcall(hurried.send, hurried, request)
  end
end

function Context:release()
  free(self.client, self.request)
end

--- A finalizer can run within a call of the client's own session, so it takes another.
local function free_abandoned(client, request)
  if not ngx and client.contexts[request] then
    local session = curl.session()
    free(client, request, session)
    session:close()
  end
end

function Context:__gc()
  free_abandoned(self.client, self.request)
end

local function requests_of(client, only_abandoned)
  local requests = {}
  for request, weak in pairs(client.contexts) do
    requests[#requests + 1] = not (only_abandoned and weak.owner) and request or nil
  end
  return requests
end

---@param client vitrine.cluster.Client
---@param only_abandoned boolean?
function context.release_all(client, only_abandoned)
  for _, request in ipairs(requests_of(client, only_abandoned)) do
    free(client, request)
  end
end

---@param client vitrine.cluster.Client
---@param path string
---@param body table of the DELETE that frees it
---@return vitrine.cluster.Context
function context.hold(client, path, body)
  context.release_all(client, true)
  local request = { method = "DELETE", path = path, body = json.encode(body) }
  local self = setmetatable({ client = client, request = request, ballast = core.ballast() }, Context)
  client.contexts[request] = setmetatable({ owner = self }, { __mode = "v" })
  local newproxy = rawget(_G, "newproxy")
  if newproxy then
    self.sentinel = newproxy(true)
    getmetatable(self.sentinel).__gc = function() free_abandoned(client, request) end
  end
  return self
end

--- A scroll's id may change with each page.
---@param client vitrine.cluster.Client
---@param id string
---@param held vitrine.cluster.Context?
---@return vitrine.cluster.Context
function context.of_scroll(client, id, held)
  held = held or context.hold(client, "/_search/scroll", {})
  held.request.body = json.encode { scroll_id = id }
  return held
end

return context
