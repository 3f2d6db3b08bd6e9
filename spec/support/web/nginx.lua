-- Debian's nginx with its Lua module, on a free loopback port and in a folder of its own.
local http = require "spec.support.web.http"
local process = require "spec.support.web.process"
local scratch = require "spec.support.scratch"

local nginx = {}

local PROJECT = scratch.run("pwd"):gsub("\n$", "")
--- Whichever Lua runs the specs, nginx takes the module that was built for LuaJIT beside it.
local BUILD = (os.getenv("LUA_CPATH") or ""):match("^([^;]*)/[^/;]*/%?%.so") or PROJECT .. "/build"
local FIRST_PORT, PORTS = 20000, 10000

nginx.VITRINE = scratch.quote(BUILD .. "/bin/vitrine")
--- Under `make sanitize`: nginx itself does not free all that it has.
nginx.ASAN_OPTIONS = (os.getenv("ASAN_OPTIONS") or "") .. ":detect_leaks=0"

local Server = {}
Server.__index = Server

function Server:get(path)
  return http.request("GET", self.url .. path)
end

--- Sends a request without waiting. Returns the client's process, whose output is the body.
function Server:begin(path)
  self.clients[#self.clients + 1] = process.start(http.CURL .. " " .. scratch.quote(self.url .. path),
    self.folder .. "/client-" .. #self.clients)
  return self.clients[#self.clients]
end

function Server:log()
  return self.master:output()
end

--- Returns once all workers are new ones.
function Server:reload()
  local old = self.master:children()
  self.master:signal("HUP")
  process.await("the old workers to end", function()
    local now = " " .. table.concat(self.master:children(), " ") .. " "
    for _, pid in ipairs(old) do
      if now:find(" " .. pid .. " ", 1, true) then return false end
    end
    return true
  end)
end

function Server:stop()
  for _, client in ipairs(self.clients) do client:stop() end
  self.master:stop()
  scratch.remove(self.folder)
end

function nginx.unused_port()
  local sockets = process.read("/proc/net/tcp") .. process.read("/proc/net/tcp6")
  while true do
    local port = FIRST_PORT + tonumber((scratch.run("od -An -N2 -tu2 /dev/urandom"))) % PORTS
    if not sockets:find((":%04X "):format(port)) then return port end
  end
end

--- nginx writes its pid once it listens, so no request goes to a port that is not its own.
local function start(launch, environment)
  local port = nginx.unused_port()
  local self = setmetatable({ folder = scratch.folder(), url = "http://127.0.0.1:" .. port, clients = {} }, Server)
  environment.ASAN_OPTIONS = nginx.ASAN_OPTIONS
  self.master = process.start(launch(self.folder, port), self.folder .. "/log", environment)
  process.await("nginx", function()
    return scratch.run(("find %s -name nginx.pid -size +0"):format(scratch.quote(self.folder))) ~= ""
      or not self.master:is_running()
  end)
  if not self.master:is_running() then
    local log = self:log()
    self:stop()
    error("nginx did not start:\n" .. log)
  end
  return self
end

--- `vitrine serve`. `settings` may have CATALOG (the demo by default; a .jsonl is imported first), MIRROR, PROFILE,
--- QUERY_TIMEOUT, WORKERS, and VITRINE for another command than this build's.
function nginx.storefront(settings)
  settings = settings or {}
  local command, environment = settings.VITRINE or nginx.VITRINE, {}
  return start(function(folder, port)
    local catalog = settings.CATALOG or "examples/shop/catalog.jsonl"
    if catalog:find("%.jsonl$") then
      local printed, status = scratch.run(("%s import %s %s 2>&1")
        :format(command, scratch.quote(folder .. "/shop.vitrine"), scratch.quote(catalog)))
      assert(status == 0, printed)
      catalog = folder .. "/shop.vitrine"
    end
    environment.TMPDIR = folder
    scratch.run("chmod 1777 " .. scratch.quote(folder)) -- the command may run as another user
    local words = { command, "serve", scratch.quote(catalog), "--port", port, "--workers", settings.WORKERS or 1 }
    for name, option in pairs { MIRROR = "--mirror ", PROFILE = "--profile ", QUERY_TIMEOUT = "--timeout " } do
      words[#words + 1] = settings[name] and option .. scratch.quote(settings[name])
    end
    return table.concat(words, " ")
  end, environment)
end

local CONFIGURATION = [[
load_module /usr/lib/nginx/modules/ndk_http_module.so;
load_module /usr/lib/nginx/modules/ngx_http_lua_module.so;
daemon off;
pid nginx.pid;
error_log stderr notice;
worker_processes $workers;
$user
events {}
http {
  access_log off;
  client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp; scgi_temp_path temp; uwsgi_temp_path temp;
  $http
  server {
    listen 127.0.0.1:$port $listen;
    $server
  }
}
]]

--- `parts` has directives for the `server` and perhaps for `http`, and perhaps `workers` and more for `listen`.
function nginx.start(parts)
  return start(function(folder, port)
    scratch.write(folder .. "/nginx.conf", (CONFIGURATION:gsub("%$(%a+)", {
      port = port, workers = parts.workers or 1, http = parts.http or "", server = parts.server,
      listen = parts.listen or "", user = scratch.run("id -u") == "0\n" and "user root;" or "",
    })))
    return "/usr/sbin/nginx -e stderr -c nginx.conf -p " .. scratch.quote(folder .. "/")
  end, { LUA_PATH = PROJECT .. "/lua/?.lua;" .. PROJECT .. "/lua/?/init.lua;;", LUA_CPATH = BUILD .. "/luajit/?.so;;" })
end

return nginx
