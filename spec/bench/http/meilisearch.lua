-- Meilisearch on loopback: the newest that conda-forge has.
local cjson = require "cjson"
local client = require "vitrine.cluster.client"
local core = require "vitrine.core"
local nginx = require "spec.support.web.nginx"
local process = require "spec.support.web.process"
local scratch = require "spec.support.scratch"
local settings = require "vitrine.settings"

local meilisearch = {}

local Server = {}
Server.__index = Server

function Server:call(method, path, body)
  return self.client:call(method, path, body)
end

function Server:finish(task)
  repeat
    core.sleep(0.2)
    task = self:call("GET", "/tasks/" .. (task.taskUid or task.uid))
  until task.status ~= "enqueued" and task.status ~= "processing"
  assert(task.status == "succeeded", cjson.encode(task))
end

--- Makes the index `products`.
function Server:create(index_settings)
  index_settings.faceting = index_settings.faceting or { maxValuesPerFacet = 1000 }
  self:finish(self:call("POST", "/indexes", { uid = "products", primaryKey = "pk" }))
  self:finish(self:call("PATCH", "/indexes/products/settings", index_settings))
end

function Server:add(lines)
  local _, reply = self.client:send { method = "POST", path = "/indexes/products/documents", lines = true,
    body = lines }
  self:finish(cjson.decode(reply))
end

function Server:stop()
  self.process:stop()
  scratch.remove(self.folder)
end

function meilisearch.start(tools)
  local binary = tools .. "/bin/meilisearch"
  scratch.run(("[ -x %s ] || micromamba create -y -q -p %s -c conda-forge meilisearch >&2")
    :format(scratch.quote(binary), scratch.quote(tools)))
  local address = "127.0.0.1:" .. nginx.unused_port()
  local self = setmetatable({ folder = scratch.folder(), url = "http://" .. address }, Server)
  self.version = scratch.run(scratch.quote(binary) .. " --version"):match "[%d.]+"
  local command = "%s --no-analytics --log-level WARN --http-payload-size-limit 2GB"
    .. " --http-addr %s --db-path %s/data --dump-dir %s/dumps"
  self.process = process.start(command:format(scratch.quote(binary), address, self.folder, self.folder),
    self.folder .. "/log")
  self.client = client.new({ base = self.url }, settings.of { gzip = false })
  process.await("Meilisearch", function() return pcall(self.call, self, "GET", "/health") end)
  return self
end

return meilisearch
