local http = require "spec.support.web.http"
local nginx = require "spec.support.web.nginx"
local process = require "spec.support.web.process"
local scratch = require "spec.support.scratch"

local quote = scratch.quote

describe("vitrine serve", function()
  local folder, catalog

  local function serve(words)
    return scratch.run(("%s serve %s 2>&1"):format(nginx.VITRINE, words))
  end

  setup(function()
    folder = scratch.folder()
    catalog = folder .. [[/it's "a} $shop\.vitrine]]
    scratch.run(("%s import %s examples/shop/catalog.jsonl"):format(nginx.VITRINE, quote(catalog)))
  end)
  teardown(function() scratch.remove(folder) end)

  it("serves a path of any characters on loopback, and leaves no process or file when it is stopped", function()
    local server = nginx.storefront { CATALOG = catalog }
    finally(function() server:stop() end)
    assert.matches("Ridge 1 tent", server:get("/").body, 1, true)
    assert.equal(("Serving %s/ until Ctrl-C.\n"):format(server.url), server:log())
    local listening = ("0100007F:%04X 00000000:0000 0A"):format(tonumber(server.url:match("%d+$")))
    assert.matches(listening, process.read("/proc/net/tcp"), 1, true)
    assert.matches("vitrine%-serve", (scratch.run("ls " .. quote(server.folder))))
    server.master:signal("INT")
    server.master:await_end()
    assert.not_matches(listening, process.read("/proc/net/tcp"), 1, true)
    process.await("its folder to go", function() return scratch.run("ls " .. quote(server.folder)) == "log\n" end)
  end)

  it("does not share the port of a server that is running", function()
    local server = nginx.storefront { CATALOG = catalog }
    local second = process.start(("%s serve %s --port %s"):format(nginx.VITRINE, quote(catalog),
      server.url:match("%d+$")), folder .. "/second.log", { ASAN_OPTIONS = nginx.ASAN_OPTIONS })
    finally(function() second:stop() server:stop() end)
    process.await("the refusal", function() return second:output():find("Address already in use", 1, true) end)
  end)

  it("prints a configuration that nginx runs as it is", function()
    local port = nginx.unused_port()
    scratch.write(folder .. "/nginx.conf",
      (serve(("%s --port %d --workers 1 --timeout 0.5 --print-config"):format(quote(catalog), port))))
    assert.matches("query_timeout = 0.5 ", scratch.read(folder .. "/nginx.conf"), 1, true)
    local master = process.start(("/usr/sbin/nginx -p %s/ -c nginx.conf -e stderr -g 'daemon off;'")
      :format(quote(folder)), folder .. "/log", { ASAN_OPTIONS = nginx.ASAN_OPTIONS })
    finally(function() master:stop() end)
    process.await("nginx", function() return process.read(folder .. "/nginx.pid") ~= "" or not master:is_running() end)
    assert.equal(200, http.request("GET", ("http://127.0.0.1:%d/"):format(port)).status, master:output())
  end)

  it("says what is wrong before it starts anything", function()
    scratch.write(folder .. "/profile.lua", 'return { facets = { "brnad" } }')
    scratch.run(("echo '{\"schema\": \"brand\"}' | %s import %s/brands -"):format(nginx.VITRINE, quote(folder)))
    for words, message in pairs {
      [quote(folder .. "/none")] = "/none: ",
      [quote(folder .. "/brands")] = "no type 'product'",
      [quote(catalog) .. " --port 65536"] = "--port takes a number from 1 to 65535",
      [quote(catalog) .. " --host '127.0.0.1; root /'"] = "--host takes an address",
      [quote(catalog) .. " --profile " .. quote(folder .. "/profile.lua")] = "profile.lua: 'facets' has 'brnad'",
    } do
      local printed, status = serve(words .. " --print-config")
      assert.matches(message, printed, 1, true)
      assert.not_equal(0, status)
    end
  end)

  it("names the packages to install if there is no nginx, or it has no Lua", function()
    scratch.write(folder .. "/plain", "#!/bin/sh\necho 'configure arguments: --modules-path=/nowhere' >&2\n")
    scratch.run("chmod +x " .. quote(folder .. "/plain"))
    for program, message in pairs { none = "cannot find nginx", plain = "plain has no Lua module" } do
      local printed = scratch.run(("VITRINE_NGINX=%s/%s %s serve %s --print-config 2>&1")
        :format(quote(folder), program, nginx.VITRINE, quote(catalog)))
      assert.matches(message .. "\nInstall the packages nginx and libnginx-mod-http-lua", printed, 1, true)
    end
  end)
end)
