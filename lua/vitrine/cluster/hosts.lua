-- The nodes that a client may talk to. They take turns, and one that has failed sits out for a while.
local core = require "vitrine.core"

local hosts = {}

local REST_SECONDS = 10

---@class vitrine.cluster.Hosts
---@field given string[]
---@field all string[]
---@field failed_at table<string, number>
---@field turn integer
local Hosts = {}
Hosts.__index = Hosts

--- The next that has not failed lately, or else the one that failed longest ago.
---@return string base
function Hosts:next()
  local rested, oldest = core.clock() - REST_SECONDS, self.all[1]
  for _ = 1, #self.all do
    self.turn = self.turn % #self.all + 1
    local host = self.all[self.turn]
    if (self.failed_at[host] or rested) <= rested then
      return host
    end
    oldest = self.failed_at[host] < (self.failed_at[oldest] or math.huge) and host or oldest
  end
  return oldest
end

---@param host string
---@param has_failed boolean
function Hosts:report(host, has_failed)
  self.failed_at[host] = has_failed and core.clock() or nil
end

local function only_manages(node)
  local role = node.roles and #node.roles == 1 and node.roles[1]
  return role == "master" or role == "cluster_manager"
end

--- Adds the nodes of a reply to `/_nodes/http` to those that were given.
---@param nodes table<string, { roles: string[]?, http: { publish_address: string }? }>
function Hosts:discover(nodes)
  local scheme, all, seen = self.given[1]:match("^%a+"), {}, {}
  local function add(base)
    all[#all + 1] = not seen[base] and base or nil
    seen[base] = true
  end
  for _, base in ipairs(self.given) do
    add(base)
  end
  for _, node in pairs(nodes) do
    if node.http and not only_manages(node) then
      -- "name/ip:port" where the node has a name, which is what its certificate is for.
      add(scheme .. "://" .. node.http.publish_address:gsub("^/", ""):gsub("/.*:", ":"))
    end
  end
  self.all = all
end

---@param bases string[]
---@return vitrine.cluster.Hosts
function hosts.new(bases)
  return setmetatable({ given = bases, all = bases, failed_at = {}, turn = 0 }, Hosts)
end

return hosts
