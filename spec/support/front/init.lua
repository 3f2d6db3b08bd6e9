-- A real nginx in front of a real cluster, on loopback: for TLS, credentials, counting requests and injecting faults.
-- The first rule that fits a request applies. It fits by `request` (a pattern over "METHOD /path"), `body` (a part of
-- it), `times` and `chance`, and does one of:
--   status, reply   answers by itself          cut    closes the connection before the cluster hears of it
--   delay           waits that many seconds    lose   closes it after the cluster has answered
--   demand          wants that Authorization   edit   { pattern, replacement } in the reply
-- `afterwards` are the rules from then on.
local client = require "vitrine.cluster.client"
local core = require "vitrine.core"
local settings = require "vitrine.settings"
local vitrine = require "vitrine"
local scratch = require "spec.support.scratch"

local front = {}

local CONFIGURATION = [[
load_module /usr/lib/nginx/modules/ndk_http_module.so;
load_module /usr/lib/nginx/modules/ngx_http_lua_module.so;
master_process off;
pid nginx.pid;
events {}
http {
  access_log off;
  client_max_body_size 100m;
  client_body_buffer_size 100m;
  client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
  lua_package_path "$FOLDER/?.lua;;";
  upstream cluster { server $UPSTREAM; keepalive 8; }
  server {
    listen 127.0.0.1:$PORT;
    listen 127.0.0.1:$TLS_PORT ssl;
    ssl_certificate certificate.pem;
    ssl_certificate_key key.pem;
    location / { content_by_lua_block { require "handler" () } }
    location /_upstream/ {
      internal;
      proxy_pass http://cluster/;
      proxy_http_version 1.1;
      proxy_set_header Connection "";
      proxy_set_header Accept-Encoding "";
    }
  }
}]]

local Front = {}
Front.__index = Front

local function ask(self, method, body)
  return vitrine.decode(self.client:fetch { method = method, path = "/_front", body = body })
end

--- Replaces the rules, and forgets the requests so far.
function Front:rules(...)
  ask(self, "PUT", vitrine.encode(vitrine.array { ... }))
end

--- `{ request, connection, bytes, encoding, accepts }` of each request since the rules were set.
function Front:requests()
  return ask(self, "GET").log
end

--- How often the rules of each `name` have applied.
function Front:counts()
  return ask(self, "GET").counts
end

function Front:start()
  local command = "env -i /usr/sbin/nginx -p %s -c nginx.conf -e error.log 2>&1"
  local output, status = scratch.run(command:format(scratch.quote(self.folder)))
  return status == 0, output
end

--- Its ports then refuse connections.
function Front:stop()
  local command = "cd %s && [ -e nginx.pid ] && kill $(cat nginx.pid) && while [ -e nginx.pid ]; do sleep 0.01; done"
  scratch.run(command:format(scratch.quote(self.folder)))
end

function Front:remove()
  self:stop()
  scratch.remove(self.folder)
end

function front.new(upstream_url)
  local self = setmetatable({ folder = scratch.folder() }, Front)
  self.ca_file = self.folder .. "/certificate.pem"
  scratch.write(self.folder .. "/handler.lua", scratch.read "spec/support/front/handler.lua")
  scratch.run(("cd %s && env -u LD_PRELOAD openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2"
    .. " -subj /CN=spec -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out certificate.pem 2>/dev/null")
    :format(scratch.quote(self.folder)))
  local started, output
  for _ = 1, 5 do -- a port may be taken
    local port = 20000 + tonumber(core.random_token():sub(1, 6), 16) % 12000
    scratch.write(self.folder .. "/nginx.conf", (CONFIGURATION:gsub("%$([%u_]+)", {
      FOLDER = self.folder, UPSTREAM = upstream_url:match("//([^/]+)"), PORT = port, TLS_PORT = port + 1,
    })))
    started, output = self:start()
    if started then
      self.url, self.tls_url = "http://127.0.0.1:" .. port, "https://127.0.0.1:" .. port + 1
      self.client = client.new({ base = self.url }, settings.of())
      return self
    end
  end
  error("nginx did not start: " .. output)
end

return front
