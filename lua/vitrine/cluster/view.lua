-- One commit of a catalog. The C module says what it wants to know, and this fetches it.
local core = require "vitrine.core"
local failure = require "vitrine.failure"
local indexes = require "vitrine.cluster.indexes"
local notice = require "vitrine.cluster.notice"
local painless = require "vitrine.cluster.painless"
local product = require "vitrine.cluster.product"
local replication = require "vitrine.cluster.replication"
local scripts = require "vitrine.cluster.scripts"

local view = {}

local TRIES_FOR_A_SEARCH, LONGEST_TOLD_TIMEOUT = 4, 86400

---@class vitrine.cluster.View
---@field cluster vitrine.Cluster
---@field head vitrine.cluster.Head
---@field core vitrine.core.View
---@field snapshot vitrine.cluster.Snapshot? that its searches go to
---@field has_fetched boolean?
---@field on_searches fun(searches: string[])?
---@field verify fun(is_confirmed: boolean)? is told whether the notice vouches for replies, before they are used
---@field after_fetch fun()?
local View = {}
View.__index = View

--- One round trip for all of them. A search can fail on a shard that is moving or busy, and is then tried again.
---@param searches string[]
function View:fetch_replies(searches)
  local cluster = self.cluster
  local snapshot, lines, left = self.snapshot, {}, cluster.client:seconds_left()
  local header = not snapshot and cluster.preference and ('{"preference":"%s"}\n'):format(cluster.preference) or "{}\n"
  for i, search in ipairs(searches) do
    if left < LONGEST_TOLD_TIMEOUT then
      search = ('{"timeout":"%dms",'):format(math.ceil(math.max(left, 0) * 1000) + 1) .. search:sub(2)
    end
    lines[i] = header .. (snapshot and snapshot:pin(search) or search) .. "\n"
  end
  lines[#lines + 1] = self.verify and notice.search(self.head, cluster.preference)
  local path = (snapshot and "" or indexes.entities(cluster, self.head.uuid)) .. "/_msearch"
  local text = table.concat(lines)
  local pause, tries = cluster.client:backoff(), 0
  while true do
    local body = cluster.client:fetch { method = "POST", path = path, lines = true, body = scripts.fit(cluster, text) }
    local supplied, message, code = self.core:supply_replies(body)
    tries = tries + 1
    if self.verify then
      self.verify(supplied and notice.confirms(self.core:notices()) or false)
    end
    if supplied then
      return
    elseif body:find("index_not_found_exception", 1, true) then
      failure.raise(cluster.location .. ": the index of its entities is gone", "not_found")
    elseif body:find("'search.allow_expensive_queries' is set to false", 1, true) then
      cluster.client:fail("the cluster's setting search.allow_expensive_queries is false, which forbids the scripts and"
        .. " ranges of terms that this query needs; set it to true, or read from a mirror")
    elseif tries == 1 and body:find("unable to find script", 1, true) then
      scripts.provide(cluster)
    elseif (tries >= TRIES_FOR_A_SEARCH and not body:find("rejected_execution", 1, true)) or not pause() then
      cluster.client:fail(message --[[@as string]], code == "limit" and code or nil)
    end
  end
end

---@param id string
function View:fetch_blob(id)
  local cluster = self.cluster
  local path = indexes.side_alias(cluster, self.head.uuid) .. "/_doc/" .. id .. replication.option(cluster, "?")
  local blob = cluster.client:call("GET", path, nil, 404)._source
  if not blob then
    failure.raise(("%s is damaged: the document %s is missing"):format(cluster.location, id), "storage")
  end
  failure.check(self.core:supply_blob(blob.text))
end

function View:fetch_wanted()
  local searches, blob = self.core:wanted()
  self.has_fetched = true
  if blob then
    self:fetch_blob(blob)
  else
    if self.on_searches then
      self.on_searches(searches)
    end
    self:fetch_replies(searches)
  end
  if self.after_fetch then
    self.after_fetch()
  end
end

--- Calls a method of the C view or of its transaction, again and again until it has all that it needs.
--- Raises a failure.
---@param object table|userdata
---@param method string
---@return any result, any second_result
function View:ask(object, method, first, second)
  if self.has_fetched then
    self.core:forget()
    self.has_fetched = false
  end
  while true do
    local result, message, code = object[method](object, first, second, self.cluster.client.deadline or nil)
    if code ~= "pending" then
      return failure.check(result, message, code)
    end
    self:fetch_wanted()
    first = method == "import_text" and "" or first -- it has kept the text
  end
end

function View:close()
  self.core:close()
end

---@param cluster vitrine.Cluster
---@param head vitrine.cluster.Head
---@return vitrine.cluster.View
function view.open(cluster, head)
  indexes.refuse_older(cluster, head.format)
  if cluster.cached_uuid ~= head.uuid then
    cluster.cache, cluster.cached_uuid = failure.check(core.cluster_cache()), head.uuid
  end
  local bitmaps = product.of(cluster.client).takes_bitmaps
  local opened = failure.check(
    cluster.cache:view(head.commit, head.aborted, head.state, painless.prefix, bitmaps, head.token))
  return setmetatable({ cluster = cluster, head = head, core = opened }, View)
end

return view
