-- A scratch folder to type commands in, as a user would in a checkout: `examples/` is there, and `vitrine` is on the
-- PATH. Every Lua program that it starts runs under the interpreter that runs the specs.
local scratch = require "spec.support.scratch"

local quote = scratch.quote
local PROJECT = scratch.run("pwd"):gsub("\n$", "")

local function interpreter()
  local lowest = 0
  while arg[lowest - 1] do
    lowest = lowest - 1
  end
  return arg[lowest]
end

local shell = { LUA = quote(interpreter()) }

--- nginx takes the module that was built for LuaJIT, and does not free all that it has.
local NGINX = [[
#!/bin/sh
export LUA_CPATH="$(echo "$LUA_CPATH" | sed 's|/lua5.4/|/luajit/|')" ASAN_OPTIONS="$ASAN_OPTIONS:detect_leaks=0"
exec /usr/sbin/nginx "$@"
]]

local Shell = {}
Shell.__index = Shell

function Shell:path(name)
  return self.folder .. "/" .. name
end

function Shell:write(name, text)
  return scratch.write(self:path(name), text)
end

function Shell:read(name)
  return scratch.read(self:path(name))
end

function Shell:has(name)
  return self:run("test -e " .. quote(name)).status == 0
end

--- Runs a command with `input` on its standard input. Returns `{ stdout, stderr, status }`.
function Shell:run(command, input)
  self:write(".stdin", input or "")
  local stdout, status = scratch.run(('cd %s && PATH="$PWD/build/bin:$PATH" && (%s\n) <.stdin 2>.stderr')
    :format(quote(self.folder), command))
  return { stdout = stdout, stderr = self:read(".stderr"), status = status }
end

--- The same for a command that must succeed. Returns its standard output.
function Shell:output(command, input)
  local result = self:run(command, input)
  assert(result.status == 0, ("%s\nexited with %d:\n%s"):format(command, result.status, result.stderr))
  return result.stdout
end

--- Runs a command on a pseudo-terminal that is `columns` wide. Returns all that the terminal received.
function Shell:on_terminal(columns, command)
  local session = ("stty cols %d -onlcr; %s"):format(columns, command)
  return self:run(("env -u NO_COLOR TERM=xterm SHELL=/bin/sh script -qec %s /dev/null"):format(quote(session))).stdout
end

function Shell:remove()
  scratch.remove(self.folder)
end

function shell.new()
  local self = setmetatable({ folder = scratch.folder() }, Shell)
  self:output(("mkdir -p build/bin && cp -R %s ."):format(quote(PROJECT .. "/examples")))
  self:write("build/bin/vitrine",
    ('#!/bin/sh\nexec %s %s "$@"\n'):format(shell.LUA, quote(PROJECT .. "/lua/vitrine/cli/main.lua")))
  for _, tool in ipairs { "curl", "jq" } do -- not ours to sanitize, and curl hangs under ASan's runtime
    self:write("build/bin/" .. tool, ('#!/bin/sh\nunset LD_PRELOAD\nexec /usr/bin/%s "$@"\n'):format(tool))
  end
  self:write("build/bin/nginx", NGINX)
  self:output("chmod +x build/bin/*")
  return self
end

return shell
