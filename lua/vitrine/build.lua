-- Refuses a C module that was not built from the sources that came with this Lua. nginx keeps a module through a
-- reload, and a worker loads some Lua only on its first use: after an upgrade, both pair new Lua with the old module.
-- The build writes one id into the module and into vitrine.build_id.
-- luacheck: read globals package.searchpath package.searchers
local core = require "vitrine.core"

local STAMP, SECONDS_TRUSTED = "vitrine.build_id", 1

local function stamped_id()
  package.loaded[STAMP] = nil
  local is_found, id = pcall(require, STAMP)
  return is_found and id or nil
end

--- Nil unless this is a checkout, where the sources can be newer than the stamp.
local function id_of_sources()
  local root = (package.searchpath("vitrine.build", package.path) or ""):match("^(.-)lua/vitrine/build%.lua$")
  local script = root and io.open(root .. ".scripts/build-id")
  local pipe = script and script:close() and io.popen(("sh '%s.scripts/build-id'"):format((root:gsub("'", [['\'']]))))
  if not pipe then
    return nil
  end
  local id = pipe:read("*l")
  pipe:close()
  return id
end

local checked_at

--- Reading the sources takes too long for each start of a script, which in any case loads the module anew.
local function check()
  local id = stamped_id()
  if not id or rawget(_G, "ngx") then
    id = id_of_sources() or id
  end
  if not id or id ~= core.BUILD_ID then
    error("vitrine's C module and its Lua are of different builds. Build and install both, and then restart nginx, as a"
      .. " reload keeps the old module", 0)
  end
  checked_at = core.clock()
end

check()

-- It finds nothing, and only comes before those that do.
table.insert(package.searchers or rawget(package, "loaders"), 2, function(name)
  if name:find("^vitrine%.") and name ~= STAMP and core.clock() - checked_at > SECONDS_TRUSTED then
    check()
  end
end)
