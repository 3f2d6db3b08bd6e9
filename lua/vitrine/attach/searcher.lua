-- Sends the searches of one call, and lets no partial reply through. Failures are raised.
local core = require "vitrine.core"
local client_module = require "vitrine.cluster.client"
local failure = require "vitrine.failure"
local snapshot = require "vitrine.cluster.snapshot"

local searcher = {}

local SEARCH = "/_search?allow_partial_search_results=false"

---@class vitrine.attach.Searcher
---@field client vitrine.cluster.Client
---@field type vitrine.attach.Type
---@field preference string sends all pages of a query to the same copies, whose orders of storage differ
---@field snapshot vitrine.cluster.Snapshot?
---@field log string[]? each search, as a command
local Searcher = {}
Searcher.__index = Searcher

--- Makes the searches that follow see the same documents, if the server can.
function Searcher:pin()
  self.snapshot = self.snapshot or snapshot.take(self.client, self.type.path, self.preference)
end

function Searcher:close()
  if self.snapshot then
    self.snapshot:close()
  end
  self.snapshot = nil
end

--- A document may have half of a character, as "\ud83d". It becomes U+FFFD, as it has in the index.
local function mend_halves(body)
  return (body:gsub("\\\\", "\\u005c"):gsub("\\(u[dD][89abAB]%x%x)\\(u[dD][c-fC-F]%x%x)", "\1%1\1%2")
    :gsub("\\u[dD][89a-fA-F]%x%x", "\\ufffd"):gsub("\1", "\\"))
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
  if code == "invalid_file" then
    reply, message, code = core.decode(mend_halves(body))
  end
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

---@return string
function Searcher:path()
  return self.type.path .. SEARCH .. self.preference
end

--- Also logs it.
---@param search table
---@return string
function Searcher:encode(search)
  local text = failure.check(core.encode(search))
  if self.log then
    local shown = failure.check(core.indent_json(text)):gsub("'", "\\u0027")
    local url = self.client.hosts.given[1] .. self.type.path .. "/_search?pretty"
    self.log[#self.log + 1] = ("curl '%s' -H 'Content-Type: application/json' -d '%s'\n"):format(url, shown)
  end
  return text
end

---@param search table
---@return table reply
function Searcher:run(search)
  local text = self:encode(search)
  if self.snapshot then
    return self:send { method = "POST", path = SEARCH, body = self.snapshot:pin(text) }
  end
  return self:send { method = "POST", path = self:path(), body = text }
end

---@param hits table[]
---@param count integer
function Searcher:expect_hits(hits, count)
  if #hits ~= count then
    self.client:fail("the reply lacks some of its hits")
  end
end

---@param client vitrine.cluster.Client
---@param entity_type vitrine.attach.Type
---@param query table? that its searches are about
---@return vitrine.attach.Searcher
function searcher.new(client, entity_type, query)
  local preference = query and "&preference=" .. core.digest((failure.check(core.encode(query)))) or ""
  return setmetatable({ client = client, type = entity_type, preference = preference }, Searcher)
end

return searcher
