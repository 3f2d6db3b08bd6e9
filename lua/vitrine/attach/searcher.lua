-- Sends the searches of one call, and lets no partial reply through. Failures are raised.
local core = require "vitrine.core"
local client_module = require "vitrine.cluster.client"
local failure = require "vitrine.failure"
local snapshot = require "vitrine.cluster.snapshot"

local searcher = { OPTIONS = "allow_partial_search_results=false" }

---@class vitrine.attach.Searcher
---@field client vitrine.cluster.Client
---@field type vitrine.attach.Type
---@field snapshot vitrine.cluster.Snapshot?
---@field log string[]? each search, as a command
local Searcher = {}
Searcher.__index = Searcher

--- Makes the searches that follow see the same documents, if the server can.
function Searcher:pin()
  self.snapshot = self.snapshot or snapshot.take(self.client, self.type.path)
end

function Searcher:close()
  if self.snapshot then
    self.snapshot:close()
  end
  self.snapshot = nil
end

---@param request vitrine.cluster.Request
---@return table reply with exact numbers
function Searcher:send(request)
  local client = self.client
  local status, body = client:send(request)
  if status == 400 then
    local problem = client:decode(body).error
    local cause = type(problem) == "table" and ((problem.failed_shards or {})[1] or {}).reason or problem
    failure.raise("the cluster refuses the query: " .. client_module.cause(cause), "invalid_query")
  elseif status ~= 200 then
    client:refuse(status, body)
  end
  local reply, message, code = core.decode(body)
  local shards = type(reply) == "table" and reply._shards
  if code == "limit" then
    failure.raise("the reply is too large; ask for a smaller page, or fewer attributes: " .. message, code)
  elseif not shards then
    client:fail("the reply is not that of a search")
  elseif shards.failed > 0 or shards.successful < shards.total or reply.timed_out then
    client:fail(reply.timed_out and "a search timed out" or ("only %d of %d shards answered")
      :format(shards.successful, shards.total))
  end
  return reply
end

---@param search table
---@return table reply
function Searcher:run(search)
  local text, path = failure.check(core.encode(search)), self.type.path .. "/_search?"
  if self.log then
    local shown = failure.check(core.indent_json(text)):gsub("'", "\\u0027")
    local url = self.client.hosts.given[1] .. path .. "pretty"
    self.log[#self.log + 1] = ("curl '%s' -H 'Content-Type: application/json' -d '%s'\n"):format(url, shown)
  end
  if self.snapshot then
    text, path = self.snapshot:pin(text), "/_search?"
  end
  return self:send { method = "POST", path = path .. searcher.OPTIONS, body = text }
end

---@param client vitrine.cluster.Client
---@param entity_type vitrine.attach.Type
---@return vitrine.attach.Searcher
function searcher.new(client, entity_type)
  return setmetatable({ client = client, type = entity_type }, Searcher)
end

return searcher
