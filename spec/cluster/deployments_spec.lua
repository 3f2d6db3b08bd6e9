-- Clusters that are not set up the plain way. The front stands in for what one node of the specs' cannot be made to
-- say; its replies are those of real nodes.
local cluster = require "spec.support.cluster"
local fixture = require "spec.cluster.fixture"
local painless = require "vitrine.cluster.painless"
local scratch = require "spec.support.scratch"
local vitrine = require "vitrine"

local ok, fails = fixture.ok, fixture.fails

local FORBIDDEN = '{"error":{"type":"security_exception","reason":"no permissions"}}'
local SCRIPTED = "query(entities('bin'), orderBy(random(1)))"

local function refusal(reason)
  return vitrine.encode { error = { type = "illegal_argument_exception", reason = reason } }
end

local function setting(name)
  local index = cluster.indexes(fixture.name)[2]
  return cluster.request("GET", "/" .. index .. "/_settings?flat_settings")[index].settings["index." .. name]
end

cluster.describe("a cluster", function()
  fixture.install()

  describe("whose default is segment replication", function()
    before_each(function()
      local default = { index_patterns = { fixture.name .. "*" },
        template = { settings = { ["index.replication.type"] = "SEGMENT" } } }
      assert.is_true(cluster.request("PUT", "/_index_template/" .. fixture.name, default).acknowledged)
    end)
    after_each(function() cluster.request("DELETE", "/_index_template/" .. fixture.name) end)

    --- With `rule` in force, and once it knows the catalog, the reads of a client that could go to a replica.
    local function reads_of_replicas(rule)
      local shop = fixture.open(fixture.proxied)
      fixture.front:rules({ request = "_msearch", body = '{"preference":"_primary"}', name = fixture.name }, rule)
      ok(shop:import(fixture.BINS))
      ok(fixture.move(shop))
      ok(shop:export(function() end))
      local others, searches = {}, 0
      for _, logged in ipairs(fixture.front:requests()) do
        local request = logged.request
        searches = searches + (request:find("_msearch") and 1 or 0)
        local is_read = request:find("^GET .*/_doc/") or request:find("/_search%?")
        others[#others + 1] = is_read and not request:find("preference=_primary") and request or nil
      end
      return #others + searches - (fixture.front:counts()[fixture.name] or 0)
    end

    it("is asked for the other kind, and then read on any copy", function()
      assert.is_true(reads_of_replicas() > 0)
      assert.equal("DOCUMENT", setting "replication.type")
    end)

    it("is read on its primaries if it insists", function()
      fixture.front:rules { request = "^PUT", body = "DOCUMENT", status = 400, reply = refusal(
        "Validation Failed: 1: index setting [index.replication.type] is not allowed to be set") }
      assert.equal(0, reads_of_replicas())
      assert.equal("SEGMENT", setting "replication.type")
    end)

    it("or if the user may learn neither its version nor its settings", function()
      fixture.front:rules({ request = "^GET /$", status = 403, reply = FORBIDDEN },
        { request = "/_settings", status = 403, reply = FORBIDDEN })
      assert.equal(0, reads_of_replicas())
      local keys = {}
      for bin in fixture.open(fixture.url):each "query(entities('bin'))" do keys[#keys + 1] = bin.pk end
      assert.same({ "SEGMENT", { 1, 2 } }, { setting "replication.type", keys })
    end)
  end)

  it("in three zones gets a copy for each", function()
    fixture.front:rules { request = "^PUT", body = '"0-1"', status = 400, reply = refusal(
      "Validation Failed: 1: expected max cap on auto expand to be a multiple of total awareness attributes [3];") }
    assert.same({ 10, 0 }, fixture.stocks(fixture.bins(fixture.proxied)))
    assert.equal("0-2", setting "auto_expand_replicas")
  end)

  it("that forbids expensive queries is named as the cause", function()
    local shop = fixture.bins(fixture.proxied)
    fixture.front:rules { request = "_msearch", status = 200, reply = '{"responses":[' .. refusal(
      "[script] queries cannot be executed when 'search.allow_expensive_queries' is set to false.") .. "]}" }
    fails("unavailable", "search.allow_expensive_queries is false", shop:query(SCRIPTED))
  end)

  describe("of Amazon's", function()
    local process, base

    lazy_setup(function()
      local printed = scratch.run("env -i /usr/bin/python3 spec/support/front/amazon.py " .. cluster.URL
        .. " eu-west-1 KEY se/cr+et t/ok=")
      process, base = printed:match("^%d+"), "http://127.0.0.1:" .. printed:match(" (%d+)") .. "/"
    end)
    lazy_teardown(function() scratch.run("kill " .. process) end)

    local function signed_with(secret)
      return { aws_region = "eu-west-1", history = 1, aws_credentials = function()
        return { access_key_id = "KEY", secret_access_key = secret, session_token = "t/ok=" }
      end }
    end

    it("takes the signature of every kind of request", function()
      local url, options = base .. fixture.name, signed_with "se/cr+et"
      local shop = fixture.bins(url, options)
      ok(shop:import(fixture.many(300, function(i) return { type = "bin", attributes = { stock = i } } end)))
      for _ = 1, 3 do ok(fixture.move(shop)) end
      assert.equal(302, fixture.documents() - 2) -- the last commit's old versions are not yet trimmed
      local walked = 0
      for _ in shop:each "query(entities('bin'))" do walked = walked + 1 end
      assert.same({ 302, 302 }, { walked, ok(shop:query(SCRIPTED)).total })
      assert.is_true(ok(shop:info()).size > 0)
      ok(shop:check())
      ok(vitrine.drop(url, options))
      assert.same({}, cluster.indexes(fixture.name))
    end)

    it("says why it refuses one", function()
      fails("unauthorized", "signature does not match", vitrine.open(base .. fixture.name, signed_with "wrong"))
      fails("unauthorized", "aws_credentials", vitrine.open(base .. fixture.name, signed_with "two words"))
    end)
  end)

  describe("that lacks today's scripts", function()
    local prefix = painless.prefix

    local function forget_scripts()
      for name in pairs(painless.sources) do cluster.request("DELETE", "/_scripts/" .. painless.prefix .. name) end
    end

    before_each(function() painless.prefix = "vitrine-" .. fixture.name .. "-" end)
    after_each(function()
      forget_scripts()
      painless.prefix = prefix
    end)

    local function assert_reader_finds_them()
      fixture.front:rules { request = "^PUT", status = 403, reply = FORBIDDEN, name = fixture.name }
      assert.equal(2, ok(fixture.open(fixture.proxied, { read_only = true }):query(SCRIPTED)).total)
      assert.is_nil(fixture.front:counts()[fixture.name])
    end

    it("is given them by whoever makes a catalog, or first writes to one", function()
      fixture.bins(fixture.url)
      assert_reader_finds_them()
      forget_scripts()
      ok(fixture.move(fixture.open(fixture.url)))
      assert_reader_finds_them()
    end)

    it("still serves users who may not store them", function()
      fixture.front:rules { request = " /_scripts", status = 403, reply = FORBIDDEN }
      assert.equal(2, ok(fixture.bins(fixture.proxied):query(SCRIPTED)).total)
    end)
  end)
end)
