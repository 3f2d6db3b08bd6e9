-- Finds an nginx that has Lua, and the modules that it is to load, and hands this process over to it.
-- luacheck: read globals package.searchpath
local core = require "vitrine.core"
local failure = require "vitrine.cli.failure"

local nginx = {}

local USUAL_FOLDERS = ":/usr/sbin:/usr/local/sbin:/usr/local/openresty/bin"
local LUA_MODULE = "ngx_http_lua_module.so"

local function quoted(word)
  return "'" .. word:gsub("'", [['\'']]) .. "'"
end

local function output_of(command)
  local pipe = failure.check(io.popen(command))
  local text = pipe:read("*a")
  pipe:close()
  return (text:gsub("\n$", ""))
end

local function contents(path)
  local file = io.open(path, "rb")
  return file and (file:read("*a") or ""), file and file:close()
end

local function exists(path)
  local file = io.open(path)
  return file and file:close()
end

---@param path string
---@return string
function nginx.absolute(path)
  return path:find("^/") and path or output_of("pwd") .. "/" .. path:gsub("^%./", "")
end

--- The modules that give that program Lua; nil if it cannot have it.
local function lua_modules(program)
  local built = output_of(quoted(program) .. " -V 2>&1")
  if built:find("%-%-add%-module=%S*ngx_lua") or built:find("%-%-add%-module=%S*lua%-nginx") then
    return {}
  end
  local folder = built:match("%-%-modules%-path=(%S+)") or (built:match("%-%-prefix=(%S+)") or "") .. "/modules"
  local modules = {}
  for _, name in ipairs { "ndk_http_module.so", LUA_MODULE } do
    modules[#modules + 1] = exists(folder .. "/" .. name) and folder .. "/" .. name or nil
  end
  return exists(folder .. "/" .. LUA_MODULE) and modules
end

---@return string program, string[] modules
function nginx.find()
  local given, without_lua = os.getenv("VITRINE_NGINX"), nil
  for _, name in ipairs(given and given ~= "" and { given } or { "openresty", "nginx" }) do
    local program = output_of(("PATH=$PATH%s; command -v %s"):format(USUAL_FOLDERS, quoted(name)))
    local modules = program ~= "" and lua_modules(program)
    if modules then
      return program, modules
    end
    without_lua = program ~= "" and program or without_lua
  end
  error(failure.new(without_lua and without_lua .. " has no Lua module" or "cannot find nginx",
    "Install the packages nginx and libnginx-mod-http-lua (on Debian or Ubuntu), or OpenResty.\n"
    .. "VITRINE_NGINX names one that is in an unusual place."))
end

--- The folders of vitrine's Lua and of its C modules for nginx, whose LuaJIT need not be what runs this command.
---@return string lua, string c
function nginx.module_folders()
  local function folder_of(name, path)
    return nginx.absolute((assert(package.searchpath(name, path)):gsub("/?vitrine/%a+%.%a+$", "")))
  end
  local lua, c = folder_of("vitrine.build", package.path), folder_of("vitrine.core", package.cpath)
  if jit then
    return lua, c
  end
  local for_luajit = c:gsub("/lua5%.4$", "/luajit"):gsub("/5%.4$", "/5.1")
  if for_luajit == c or not exists(for_luajit .. "/vitrine/core.so") then
    error(failure.new("nginx runs LuaJIT, and vitrine is installed only for Lua 5.4",
      "With make, build it after `make deps`. For LuaRocks, see serve in docs/command-line.md."))
  end
  return (lua:gsub("/5%.4$", "/5.1")), for_luajit
end

--- The user and the group of this process, and whether that is root.
---@return string names, boolean is_root
function nginx.user()
  local names, id = output_of('echo "$(id -un 2>/dev/null) $(id -gn 2>/dev/null) $(id -u)"'):match("^(.*) (%d+)$")
  return names, id == "0"
end

---@param port integer
---@return boolean
function nginx.is_port_in_use(port)
  local sockets = (contents("/proc/net/tcp") or "") .. (contents("/proc/net/tcp6") or "")
  return sockets:find((":%04X 0+:0000 0A "):format(port)) ~= nil
end

--- nginx and its workers hold a pipe open. Its reader, which is nobody's child, then removes their folder.
local SCRIPT = [[
set -e
folder=$(mktemp -d "${TMPDIR:-/tmp}/vitrine-serve.XXXXXX")
mv %s "$folder/nginx.conf"
mkfifo "$folder/running"
( (trap '' HUP INT QUIT TERM; cat "$folder/running"; rm -rf "$folder") >/dev/null 2>&1 & )
exec %s -p "$folder/" -c nginx.conf -e stderr -g 'daemon off;' 9>"$folder/running"
]]

--- Becomes nginx's master process, so each signal means what it does to nginx. It does not return.
---@param program string
---@param configuration string
function nginx.become(program, configuration)
  -- A URL may have a password, so the text goes by a private file and not by a command line.
  local path = output_of("mktemp")
  local file = failure.check(io.open(path, "w"))
  failure.check(file:write(configuration))
  failure.check(file:close())
  failure.check(core.exec(SCRIPT:format(quoted(path), quoted(program))))
end

return nginx
