-- Walks many entities of a view, from a snapshot that trimming cannot touch. Failures are raised.
local context = require "vitrine.cluster.context"
local head = require "vitrine.cluster.head"
local indexes = require "vitrine.cluster.indexes"
local json = require "vitrine.cluster.json"
local replication = require "vitrine.cluster.replication"

local scroll = {}

local KEPT_FOR = context.KEPT_FOR
local OPEN = "/_search?allow_partial_search_results=false&scroll=" .. KEPT_FOR

---@class vitrine.cluster.Scroll
---@field view vitrine.cluster.View
---@field kind string
---@field id string?
---@field context vitrine.cluster.Context?
---@field left integer entities that have not been fetched
---@field waiting any[]? the first page
local Scroll = {}
Scroll.__index = Scroll

---@param request vitrine.cluster.Request
function Scroll:fetch(request)
  local view = self.view
  local page = view:ask(view.core, "scroll_page", self.kind, view.cluster.client:fetch(request))
  self.id, self.left = page.scroll, (self.left or page.total) - #page.entities
  self.context = context.of_scroll(view.cluster.client, self.id, self.context)
  if #page.entities == 0 and self.left > 0 then
    view.cluster.client:fail("the cluster's snapshot ended early")
  end
  return page.entities
end

--- The next entities, or nil at the end.
---@return any[]?
function Scroll:next_page()
  local page = self.waiting
  self.waiting = nil
  if page or self.left == 0 then
    return page
  end
  -- A repeat would skip the page whose reply was lost.
  local body = json.encode { scroll = KEPT_FOR, scroll_id = self.id }
  return self:fetch { method = "POST", path = "/_search/scroll", body = body, once = true }
end

function Scroll:close()
  if self.context then
    self.context:release()
  end
end

--- Nil if the commits that it needs were trimmed before it began.
---@param view vitrine.cluster.View
---@param kind "made"|"ended"|"audit"
---@param since integer a commit, or 0 for all entities
---@return vitrine.cluster.Scroll?
function scroll.open(view, kind, since)
  local cluster, self = view.cluster, setmetatable({ view = view, kind = kind }, Scroll)
  self.waiting = self:fetch {
    method = "POST", body = view:ask(view.core, "scroll_search", kind, since),
    path = indexes.entities(cluster, view.head.uuid) .. OPEN .. replication.option(cluster, "&"),
  }
  if self.left == 0 then
    self:close()
  end
  local latest = head.read(cluster)
  if latest.uuid == view.head.uuid and latest.horizon <= (since > 0 and since or view.head.commit) then
    return self
  end
  self:close()
end

return scroll
