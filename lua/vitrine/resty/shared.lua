-- One open catalog for all requests of an nginx worker.
local expect = require "vitrine.expect"
local follower = require "vitrine.resty.follower"
local vitrine = require "vitrine"

local shared = {}

---@class vitrine.resty.Shared
---@field package location string
---@field package options table
---@field package catalog vitrine.Catalog?
---@field package started boolean?
local Shared = {}
Shared.__index = Shared

--- The worker's catalog. After a failure, the next call tries again.
---@return vitrine.Catalog? catalog, string? message, vitrine.Code? code
function Shared:get()
  if self.catalog then
    return self.catalog
  end
  self:start()
  local catalog, message, code = vitrine.open(self.location, self.options)
  if not catalog then
    return nil, message, code
  end
  -- Opening a cluster yields, so another request may have been quicker.
  if self.catalog then
    catalog:close()
  end
  self.catalog = self.catalog or catalog
  return self.catalog
end

--- Begins to follow the mirror, if there is one, without waiting for the first request. For init_worker_by_lua.
function Shared:start()
  if not ngx or ngx.get_phase() == "init" then
    error("a shared catalog belongs to an nginx worker; use it in init_worker_by_lua or later", 2)
  end
  if self.options.mirror and not self.started then
    self.started = follower.start(self.location, self.options)
  end
end

expect.no_more_arguments(Shared)

---@param location string
---@param given table
---@return vitrine.resty.Shared
function shared.new(location, given)
  local options = { create = false }
  for name, value in pairs(given) do
    options[name] = value
  end
  if options.mirror then
    options.follow = false -- no request stops to catch up
  end
  return setmetatable({ location = location, options = options }, Shared)
end

return shared
