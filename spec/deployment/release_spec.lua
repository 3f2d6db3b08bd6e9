-- New Lua never runs on the C module of another build.
local nginx = require "spec.support.web.nginx"
local process = require "spec.support.web.process"
local shell = require "spec.support.shell"
local scratch = require "spec.support.scratch"

local REFUSAL = "different builds.*restart nginx"

local sh

before_each(function()
  sh = shell.new()
  scratch.run("cp -R lua csrc .scripts " .. scratch.quote(sh.folder))
end)
after_each(function() sh:remove() end)

local function install_another_build()
  sh:write("lua/vitrine/build_id.lua", "return '1-1'")
end

describe("the library", function()
  local function load(module, before)
    sh:write("load.lua", ('package.path = "lua/?.lua;lua/?/init.lua" %s print(pcall(require, %q))')
      :format(before or "", module))
    return sh:output(shell.LUA .. " load.lua")
  end

  it("refuses the C module of another build, or of a release that names none", function()
    assert.matches("^true", load("vitrine"))
    assert.matches(REFUSAL, load("vitrine", 'require("vitrine.core").BUILD_ID = nil'))
    install_another_build()
    assert.matches(REFUSAL, load("vitrine"))
    assert.matches(REFUSAL, load("vitrine.resty"))
  end)

  it("goes by the sources in a checkout that has not been built", function()
    sh:output("rm lua/vitrine/build_id.lua")
    assert.matches("^true", load("vitrine"))
    sh:output("echo >>csrc/base/text.h")
    assert.matches(REFUSAL, load("vitrine"))
  end)
end)

describe("an nginx worker", function()
  local function start()
    local server = nginx.start {
      http = ("lua_package_path '%s;%s;;';"):format(sh:path("lua/?.lua"), sh:path("lua/?/init.lua")),
      server = "location / { content_by_lua_block { ngx.print(select(2, pcall(function()"
        .. " return require(ngx.var.args) and 'loaded' end))) } }",
    }
    finally(function() server:stop() end)
    assert.equal("loaded", server:get("/?vitrine").body)
    return server
  end

  it("refuses a checkout whose C sources have changed, even before it is built", function()
    local server = start()
    sh:output("echo >>lua/vitrine/catalog.lua")
    server:reload()
    assert.equal("loaded", server:get("/?vitrine").body)
    sh:output("echo >>csrc/base/text.h")
    server:reload()
    assert.matches(REFUSAL, server:get("/?vitrine").body)
  end)

  it("loads no more Lua once another build is installed, and goes on with what it has", function()
    sh:output("rm -r csrc .scripts")
    local server = start()
    install_another_build()
    process.await("the refusal", function() return server:get("/?vitrine.absent").body:find(REFUSAL) end)
    assert.matches(REFUSAL, server:get("/?vitrine.backend.cluster").body)
    assert.equal("loaded", server:get("/?vitrine").body)
  end)
end)
