-- The nginx.conf of `vitrine serve`.

local TEMPLATE = [[
# nginx keeps its own files in its prefix, which is the folder given with -p.
$modules$user
worker_processes $workers;
pid nginx.pid;
error_log stderr warn;

# nginx hides all other variables from its workers.
env VITRINE_USERNAME;
env VITRINE_PASSWORD;
env VITRINE_API_KEY;
env VITRINE_CA_FILE;
env VITRINE_AWS_REGION;
env AWS_ACCESS_KEY_ID;
env AWS_SECRET_ACCESS_KEY;
env AWS_SESSION_TOKEN;

events {}

http {
  access_log off;
  server_tokens off;
  merge_slashes off; # a product's code may have two
  large_client_header_buffers 4 32k; # for a URL with hundreds of ticks
  client_body_buffer_size 128k;
  client_body_temp_path temp;
  proxy_temp_path temp;
  fastcgi_temp_path temp;
  scgi_temp_path temp;
  uwsgi_temp_path temp;

  lua_package_path $lua_path;
  lua_package_cpath $c_path;

  init_by_lua_block {
    jit.opt.start("maxside=8") -- or rare branches go on adding traces, and memory, for hours
    collectgarbage("setpause", 500) -- the heap is small, and a page is mostly garbage

    local resty = require "vitrine.resty"
    local catalog = resty.shared($catalog, { read_only = true, query_timeout = $timeout$mirror })
    local profile = resty.profile($profile)
    package.loaded.site = {
      catalog = catalog,
      shop = require("vitrine.shop").new(catalog, profile),
      instantsearch = resty.instantsearch(catalog, profile),
    }
  }
  init_worker_by_lua_block { require("site").catalog:start() }

  server {
    listen $listen;

    location /1/ {
      content_by_lua_block { require("site").instantsearch:serve() }
    }

    location / {
      content_by_lua_block { require("site").shop() }
    }
  }
}
]]

local function for_nginx(text)
  return '"' .. text:gsub('["\\]', "\\%0") .. '"'
end

local function for_lua(text)
  return '"' .. text:gsub('[%c"\\]', function(character) return ("\\%03d"):format(character:byte()) end) .. '"'
end

---@class vitrine.cli.Site
---@field catalog string an absolute path, as all are here, or a URL
---@field mirror string?
---@field profile string?
---@field timeout number
---@field address string
---@field shares_port boolean each worker has a socket of its own, so that the kernel spreads the load evenly
---@field workers string
---@field user string?
---@field modules string[] of nginx
---@field lua_folder string
---@field c_folder string

---@param site vitrine.cli.Site
---@return string
return function(site)
  local modules = {}
  for index, path in ipairs(site.modules) do
    modules[index] = ("load_module %s;\n"):format(for_nginx(path))
  end
  return (TEMPLATE:gsub("%$([%a_]+)", {
    modules = table.concat(modules),
    user = site.user and ("user %s; # who can write the catalog's lock file"):format(site.user) or "",
    workers = site.workers,
    lua_path = for_nginx(("%s/?.lua;%s/?/init.lua;;"):format(site.lua_folder, site.lua_folder)),
    c_path = for_nginx(site.c_folder .. "/?.so;;"),
    catalog = for_lua(site.catalog),
    timeout = ("%g"):format(site.timeout),
    mirror = site.mirror and ", mirror = " .. for_lua(site.mirror) or "",
    profile = site.profile and for_lua(site.profile) or "",
    listen = site.address .. (site.shares_port and " reuseport" or ""),
  }))
end
