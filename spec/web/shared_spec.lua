-- vitrine.resty in a real nginx with one worker.
local cluster = require "spec.support.cluster"
local core = require "vitrine.core"
local fixture = require "spec.catalog.fixture"
local nginx = require "spec.support.web.nginx"
local process = require "spec.support.web.process"
local scratch = require "spec.support.scratch"
local vitrine = require "vitrine"

local ok = fixture.ok

local LOCATIONS = [[
  location = /which { content_by_lua_block { ngx.print(tostring(rawequal(shop:get(), shop:get()))) } }
  location = /total { content_by_lua_block { answer(function(catalog)
    local response, message = catalog:query "query(entities('product'))"
    return response and response.total, message
  end) } }
  location = /write { content_by_lua_block { answer(function(catalog)
    writes_begun = writes_begun + 1
    return catalog:upsert { type = "product" }
  end) } }
  location = /write-slowly { content_by_lua_block {
    shop:get():transaction(function(tx)
      tx:upsert { type = "product" }
      writes_begun = writes_begun + 1
      if ngx.var.arg_exit then ngx.exit(403) end
      ngx.sleep(60)
    end)
  } }
  location = /stop-collector { content_by_lua_block { collectgarbage "stop" } }
  location = /require { content_by_lua_block {
    function package.preload.catalog() return select(2, require("vitrine").open(shop.location)) end
    ngx.print((require "catalog"))
  } }
  location = /writes-begun { content_by_lua_block { ngx.print(writes_begun) } }
  location = /collect { content_by_lua_block { collectgarbage() collectgarbage() } }
]]

local SETUP = [[
  lua_check_client_abort on;
  init_by_lua_block {
    shop = require("vitrine.resty").shared(%q, %s)
    writes_begun = 0
    function answer(ask)
      local catalog, message, code = shop:get()
      local result
      if catalog then result, message = ask(catalog) end
      ngx.print(result or code or message)
    end
  }
  init_worker_by_lua_block { shop:start() }
]]

local servers = {}

local function serve(location, options)
  servers[#servers + 1] = nginx.start { http = SETUP:format(location, options or "nil"), server = LOCATIONS }
  return servers[#servers]
end

local function clean_up()
  while #servers > 0 do table.remove(servers):stop() end
  fixture.clean_up()
end

local function open_files(server)
  return tonumber((scratch.run("ls /proc/" .. server.master:children()[1] .. "/fd | wc -l")))
end

local function await_body(server, path, body)
  process.await(path .. " to be " .. body, function() return server:get(path).body == body end)
end

describe("a shared catalog", function()
  local path
  before_each(function() path = fixture.folder() .. "/shop.vitrine" end)
  after_each(clean_up)

  it("is opened once, and sees each commit", function()
    local catalog, server = fixture.example_shop(path), serve(path)
    assert.equal("60", server:get("/total").body)
    assert.equal("true", server:get("/which").body)
    ok(catalog:delete("product", 1))
    assert.equal("59", server:get("/total").body)
  end)

  it("is not created by mistake, and is found once it is there", function()
    local server = serve(path)
    assert.equal("not_found", server:get("/total").body)
    fixture.example_shop(path)
    assert.equal("60", server:get("/total").body)
  end)

  it("answers while another process writes, and while a request waits for that one's lock", function()
    local server, writing
    ok(fixture.example_shop(path):transaction(function(tx)
      tx:delete("product", 1)
      server = serve(path)
      writing = server:begin("/write")
      await_body(server, "/writes-begun", "1")
      assert.equal("60", server:get("/total").body)
      assert.is_true(writing:is_running())
    end))
    writing:await_end()
    assert.equal("61", writing:output())
  end)

  it("keeps no file and no lock for clients that hang up", function()
    local catalog, server = fixture.example_shop(path), serve(path)
    server:get("/total")
    local before = open_files(server)
    ok(catalog:transaction(function()
      for count = 1, 10 do
        local client = server:begin("/write")
        await_body(server, "/writes-begun", tostring(count))
        client:stop()
      end
      process.await("their files to close", function() return open_files(server) <= before end)
    end))
    assert.equal("61", server:get("/write").body)
  end)

  it("is unlocked, without the collector, when nginx ends a handler within a transaction", function()
    local catalog, server = fixture.example_shop(path), serve(path)
    server:get("/stop-collector")
    local client = server:begin("/write-slowly")
    await_body(server, "/writes-begun", "1")
    client:stop()
    assert.equal(61, ok(catalog:upsert { type = "product" }))
    assert.equal(403, server:get("/write-slowly?exit=1").status)
    assert.equal("62", server:get("/write").body)
  end)
end)

--- Passes requests on to the cluster. /hold?count=N makes the next N wait until /release, and /refuse
--- turns all away until then.
local PROXY = [[
  location = /hold { content_by_lua_block { to_hold, held = tonumber(ngx.var.arg_count), 0 } }
  location = /held { content_by_lua_block { ngx.print(held) } }
  location = /release { content_by_lua_block { to_hold, refusing = 0, false } }
  location = /refuse { content_by_lua_block { refusing = true } }
  location / {
    access_by_lua_block {
      if refusing then return ngx.exit(403) end
      if held >= to_hold then return end
      held = held + 1
      while to_hold > 0 do ngx.sleep(0.01) end
    }
    proxy_pass %s;
  }
]]

cluster.describe("a shared catalog on a slow cluster", function()
  local proxy, catalog, location
  before_each(function()
    local name = cluster.name()
    catalog = fixture.example_shop(cluster.URL .. "/" .. name)
    proxy = nginx.start { http = "init_by_lua_block { to_hold, held = 0, 0 }", server = PROXY:format(cluster.URL) }
    servers[1], location = proxy, proxy.url .. "/" .. name
  end)
  after_each(clean_up)

  it("is recommended to a module that opens the cluster as it is required", function()
    local server = serve(location)
    assert.matches("within `require`.*vitrine.resty", server:get("/require").body)
  end)

  it("is unlocked before its lease has run out, when nginx ends a handler within a transaction", function()
    local server = serve(location, "{ lease = 600 }")
    server:get("/stop-collector")
    assert.equal(403, server:get("/write-slowly?exit=1").status)
    assert.equal(61, ok(catalog:upsert { type = "product" }))
  end)

  it("answers others while one request waits for two seconds", function()
    local server = serve(location)
    assert.equal("60", server:get("/total").body)
    proxy:get("/hold?count=1")
    local waiting = server:begin("/total")
    await_body(proxy, "/held", "1")
    for _ = 1, 10 do
      assert.equal("60", server:get("/total").body)
      core.sleep(0.2)
    end
    assert.is_true(waiting:is_running())
    proxy:get("/release")
    waiting:await_end()
    assert.equal("60", waiting:output())
  end)

  it("ends up with one catalog when two requests open it at once", function()
    local server = serve(location)
    proxy:get("/hold?count=1")
    local first = server:begin("/which")
    await_body(proxy, "/held", "1")
    ok(catalog:delete("product", 1))
    assert.equal("59", server:get("/total").body)
    proxy:get("/release")
    first:await_end()
    assert.equal("true", first:output())
  end)

  it("keeps no connection for clients that hang up", function()
    local server = serve(location)
    server:get("/total")
    local before = open_files(server)
    proxy:get("/hold?count=10")
    for count = 1, 10 do
      local client = server:begin("/total")
      await_body(proxy, "/held", tostring(count))
      client:stop()
    end
    process.await("their connections to close", function()
      server:get("/collect")
      return open_files(server) <= before
    end)
    assert.equal("60", server:get("/total").body)
  end)

  describe("with a mirror", function()
    local mirror
    before_each(function() mirror = fixture.folder() .. "/mirror.vitrine" end)

    local function serve_mirror(max_lag)
      return serve(location, ("{ mirror = %q, max_lag = %s, read_only = true }"):format(mirror, max_lag))
    end

    local function await_mirrored(count)
      process.await(count .. " products in the mirror", function()
        local file = vitrine.open(mirror, { read_only = true })
        local found = file and file:count("product")
        if file then file:close() end
        return found == count
      end)
    end

    it("fills and follows it with no request, after a reload too", function()
      local server = serve_mirror(0.2)
      await_mirrored(60)
      ok(catalog:delete("product", 1))
      await_mirrored(59)
      server:reload()
      ok(catalog:delete("product", 2))
      await_mirrored(58)
      assert.equal("58", server:get("/total").body)
      assert.not_matches("%[error%]", server:log())
    end)

    it("answers from it without the cluster", function()
      local server = serve_mirror(3600)
      process.await("the first round", function() return process.read(mirror .. "-follower") ~= "" end)
      proxy:get("/hold?count=100")
      assert.equal("60", server:get("/total").body)
      assert.equal("0", proxy:get("/held").body)
    end)

    it("logs an outage once, and catches up after it", function()
      local server = serve_mirror(0.1)
      await_mirrored(60)
      proxy:get("/refuse")
      process.await("the complaint", function() return server:log():find("cannot update the mirror") end)
      ok(catalog:delete("product", 1))
      core.sleep(0.3) -- room for more rounds
      proxy:get("/release")
      await_mirrored(59)
      process.await("the all-clear", function() return server:log():find("can be updated again") end)
      assert.equal(1, select(2, server:log():gsub("cannot update the mirror", "")))
    end)
  end)
end)
