-- One catalog file under several names, mounts and users. Containers are real namespaces, made by `unshare`.
local vitrine = require "vitrine"
local fixture = require "spec.catalog.fixture"
local process = require "spec.support.web.process"
local scratch = require "spec.support.scratch"
local shell = require "spec.support.shell"

local ok, fails, quote = fixture.ok, fixture.fails, scratch.quote

local folder, path, shop, started
before_each(function()
  folder, started = fixture.folder(), {}
  path = folder .. "/shop"
  shop = fixture.example_shop(path)
  ok(shop:define { schema = "note" })
  scratch.run(("mkdir %s/other"):format(quote(folder)))
end)
after_each(function()
  for _, one in ipairs(started) do
    one:signal "KILL"
    one:await_end()
  end
  fixture.clean_up()
end)

--- The command that runs `code` with `shop` open, and `folder` set.
local function lua(location, code)
  local opening = "io.stdout:setvbuf 'no' local folder, sleep = %q, require('vitrine.core').sleep "
    .. "local shop = assert(require('vitrine').open(%q))\n"
  return shell.LUA .. " -e " .. quote(opening:format(folder, location) .. code)
end

local function output_of(command)
  return (scratch.run(command .. " 2>&1"))
end

--- Only the last command gets the sanitizers' runtime, if there is one.
local function contained(namespaces, preparation, command)
  local script = ("cd %s && %s && cd - >/dev/null && LD_PRELOAD=%s exec %s")
    :format(quote(folder), preparation, quote(os.getenv "LD_PRELOAD" or ""), command)
  return ("env -u LD_PRELOAD unshare --map-root-user %s sh -c %s"):format(namespaces, quote(script))
end

local function start(command, awaited)
  local one = process.start(command, folder .. "/log" .. #started)
  started[#started + 1] = one
  process.await(awaited, function() return one:output():find(awaited) or not one:is_running() end)
  return one
end

local ADD = [[print(shop:upsert { type = "note" })]]
local IDLE = [[print "open" sleep(100)]]

describe("a catalog file that is shared without its lock file", function()
  it("is read, and not written, through a hard link in another folder, until the first is closed", function()
    output_of(("ln %s %s/other/shop"):format(quote(path), quote(folder)))
    local printed = output_of(lua(folder .. "/other/shop", [[print(shop:count "brand") ]] .. ADD))
    assert.matches("^6\nnil\t.*another lock file.*\tstorage\n$", printed)
    shop:close()
    assert.equal("1\n", output_of(lua(folder .. "/other/shop", ADD)))
  end)

  it("is written by a handle that was refused, once the other process is gone", function()
    shop:close()
    output_of(("ln %s %s/other/shop"):format(quote(path), quote(folder)))
    local first = start(lua(folder .. "/other/shop", ADD .. IDLE), "open")
    local second = fixture.open(path)
    fails("storage", "another lock file", second:upsert { type = "note" })
    first:stop()
    assert.equal(2, second:upsert { type = "note" })
  end)

  it("keeps both commits through a hard link in the same folder", function()
    output_of(("ln %s %s/link"):format(quote(path), quote(folder)))
    assert.equal("1\n", output_of(lua(folder .. "/link", ADD)))
    assert.equal(2, shop:upsert { type = "note" })
  end)

  it("is read, and not written, where only the file is mounted", function()
    local printed = output_of(contained("--mount", "touch other/shop && mount --bind shop other/shop",
      lua(folder .. "/other/shop", [[print(shop:count "brand") ]] .. ADD)))
    assert.matches("^6\nnil\t.*only the file is mounted.*\tstorage\n$", printed)
  end)

  it("is not written by a newcomer after its lock file was removed", function()
    os.remove(path .. "-lock")
    assert.matches("removed while in use", output_of(lua(path, ADD)))
    assert.equal(1, shop:upsert { type = "note" })
  end)
end)

describe("a catalog file on a read-only mount", function()
  local MOUNT = "mount --bind . other && mount -o remount,bind,ro other"
  local REWRITE = [[
    for _ = 1, 300 do assert(shop:import("examples/shop/catalog.jsonl", { replace = true })) print "wrote" end]]

  it("answers each query from a whole commit, beside a writer", function()
    start(lua(path, REWRITE), "wrote")
    local printed = output_of(contained("--mount", MOUNT, lua(folder .. "/other/shop", [[
      local query = "query(entities('product'), require(page(1, 60), attributes(), prices(), facetSummary()))"
      local function answer() return (assert(shop:query_json(query)):gsub('"version":%d+', "")) end
      local first, began = answer(), shop:info().commit
      while shop:info().commit < began + 30 do assert(answer() == first) end
      print(select(3, shop:delete("brand", 1)))]])))
    assert.equal("read_only\n", printed)
  end)

  for call, code in pairs {
    export = "print(shop:export(overtake))",
    each = "print(pcall(function() for _ in shop:each \"query(entities('note'))\" do overtake() end end))",
  } do
    it("ends a long " .. call .. " that writers have overtaken, and says why", function()
      ok(shop:transaction(function(tx) for _ = 1, 2000 do tx:upsert { type = "note" } end end))
      local overtake = ("local done local function overtake() done = done or { os.execute(%q) } end ")
        :format(lua(path, [[for _ = 1, 5 do assert(shop:upsert { type = "note" }) end]]))
      assert.matches("writers have moved on.*read%-only mount",
        output_of(contained("--mount", MOUNT, lua(folder .. "/other/shop", overtake .. code))))
    end)
  end
end)

describe("a catalog file that is renamed into place while it is open", function()
  for place, name in pairs { ["its own folder"] = "/new", ["another folder"] = "/other/new" } do
    it("from " .. place .. " is read and written under its new name", function()
      local early = fixture.with({ { schema = "note" } }, folder .. name)
      assert(os.rename(folder .. name, path))
      local late = fixture.open(path)
      for pk = 1, 9, 2 do
        assert.equal(pk .. "\n", output_of(lua(path, ADD)))
        assert.equal(pk + 1, late:upsert { type = "note" })
      end
      assert.same({ 10, 10, 10 }, { early:count "note", late:count "note", shop:count "note" })
      assert.same({}, fixture.open(folder .. name):types())
      assert.equal("11\n", output_of(lua(path, ADD)))
      ok(late:check())
    end)
  end

  it("in another process is written by all", function()
    start(lua(folder .. "/new", 'shop:define { schema = "note" } ' .. ADD .. IDLE), "open")
    assert(os.rename(folder .. "/new", path))
    assert.equal(2, shop:upsert { type = "note" })
    assert.equal("3\n", output_of(lua(path, ADD)))
  end)
end)

describe("two containers with the same process id", function()
  it("are told so", function()
    local function in_container(code) return contained("--pid --kill-child --mount-proc", "true", lua(path, code)) end
    start(in_container(IDLE), "open")
    assert.matches("another container has it open under the same process id, 1;", output_of(in_container(ADD)))
  end)
end)

describe("writers of a file", function()
  it("go in the order in which they came", function()
    ok(shop:transaction(function()
      for _ = 1, 4 do
        local waiter = start(lua(path, [[
          local core, wait = require "vitrine.core", require "vitrine.wait"
          function wait.sleep(seconds) print "waits" core.sleep(seconds) return true end
          print("got", shop:upsert { type = "note" })]]), "waits")
        assert.is_true(waiter:is_running())
      end
    end))
    assert.equal(5, shop:upsert { type = "note" })
    for position, waiter in ipairs(started) do
      waiter:await_end()
      assert.matches("got\t" .. position, waiter:output())
    end
  end)

  it("do not wait for one that was stopped while it waited", function()
    ok(shop:transaction(function()
      start(lua(path, [[
        require("vitrine.wait").sleep = function() print "waits" sleep(100) end ]] .. ADD), "waits")
    end))
    assert.equal(1, fixture.open(path, { lock_timeout = 5 }):upsert { type = "note" })
  end)
end)

local as_root = scratch.run "id -u" == "0\n" and describe or pending

as_root("what root does to another user's catalog keeps its owner and mode:", function()
  local function owners()
    return output_of(("cd %s && stat -c '%%u:%%g %%a' shop shop-lock"):format(quote(folder)))
  end

  before_each(function()
    ok(shop:backup(folder .. "/monday"))
    output_of(("cd %s && chown 33:34 shop shop-lock && chmod 640 shop && chmod 660 shop-lock"):format(quote(folder)))
  end)

  it("a restore, while the catalog is in use", function()
    ok(fixture.open(folder .. "/monday"):backup(path, { replace = true }))
    assert.equal("33:34 640\n33:34 660\n", owners())
    ok(shop:count "brand")
    assert.equal("33:34 640\n33:34 660\n", owners())
  end)

  it("a read where there is no lock file yet", function()
    shop:close()
    os.remove(path .. "-lock")
    ok(vitrine.open(path)):close()
    assert.matches("^33:34 640\n33:34 ", owners())
  end)
end)
