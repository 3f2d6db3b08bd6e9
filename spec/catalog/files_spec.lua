-- What holds only for a catalog that is a file.
local vitrine = require "vitrine"
local fixture = require "spec.catalog.fixture"
local scratch = require "spec.support.scratch"

local ok, fails = fixture.ok, fixture.fails

local folder, path
before_each(function()
  folder = fixture.folder()
  path = folder .. "/shop.vitrine"
end)
after_each(fixture.clean_up)

local function in_folder(command)
  return (scratch.run("cd " .. scratch.quote(folder) .. " && " .. command))
end

local function bytes_of_a_catalog()
  local original = fixture.folder() .. "/original"
  fixture.example_shop(original):close()
  return scratch.read(original)
end

describe("a catalog file #file", function()
  it("that is renamed over an open one is the one that every handle then reads and writes", function()
    local old, new = fixture.folder() .. "/shop", fixture.folder() .. "/shop"
    local shop, other = fixture.with({ { schema = "old" } }, old), fixture.with({ { schema = "new" } }, new)
    for _ = 1, 3 do fixture.ok(other:upsert { type = "new" }) end
    other:close()
    assert(os.rename(new, old))
    local script = ("print(require('vitrine').open(%q):upsert { type = 'new' })"):format(old)
    assert.equal("4\n", (scratch.run(require("spec.support.shell").LUA .. " -e " .. scratch.quote(script))))
    assert.equal(5, shop:upsert { type = "new" })
    fixture.ok(shop:check())
  end)

  it("that is truncated while it is open gives an error", function()
    local cut = fixture.folder() .. "/shop"
    local shop = fixture.example_shop(cut)
    fixture.ok(shop:count("product"))
    scratch.run("truncate -s 12288 " .. scratch.quote(cut))
    fails("invalid_file", "truncated", shop:get("product", 1))
  end)

  it("has only its lock beside it, and drop removes both", function()
    fixture.example_shop(path):close()
    assert.equal("shop.vitrine\nshop.vitrine-lock\n", in_folder "ls -A")
    assert.is_true(vitrine.drop(path))
    assert.equal("", in_folder "ls -A")
  end)

  it("is not created under create = false", function()
    fails("not_found", path, vitrine.open(path, { create = false }))
    assert.equal("", in_folder "ls -A")
  end)

  it("can be copied without its lock", function()
    scratch.write(path, bytes_of_a_catalog())
    assert.same({ 2 }, fixture.matching(fixture.open(path), "equals('code', 'ridge-2')"))
  end)

  it("is one catalog under two names", function()
    local shop = fixture.example_shop(path)
    in_folder "ln -s shop.vitrine alias"
    local alias = fixture.open(folder .. "/alias", { lock_timeout = 0 })
    ok(shop:transaction(function(tx)
      tx:delete("brand", 1)
      fails("lock_timeout", "", alias:delete("brand", 2))
    end))
    shop:close()
    assert.equal(5, alias:count("brand"))
  end)

  it("is described by info", function()
    local shop = fixture.example_shop(path)
    local info = shop:info()
    assert.equal(path, info.location)
    assert.equal(#scratch.read(path), info.size)
    assert.same({ name = "product", count = 60 }, info.types[5])
    ok(shop:delete("brand", 1))
    assert.equal(info.commit + 1, shop:info().commit)
  end)

  it("is not overwritten by its own export", function()
    local shop = fixture.example_shop(path)
    assert.is_nil((shop:export(path)))
    assert.equal(60, shop:count("product"))
  end)

  it("is refused, and left alone, if it was cut short", function()
    local bytes = bytes_of_a_catalog()
    for _, length in ipairs { 100, 4096, 8192, math.floor(#bytes / 2), #bytes - 4096 } do
      scratch.write(path, bytes:sub(1, length))
      fails("invalid_file", path, vitrine.open(path))
      assert.is_true(bytes:sub(1, length) == scratch.read(path))
    end
  end)
end)

describe("a path that is not a catalog is refused and left alone: #file", function()
  for kind, content in pairs {
    ["a note"] = "do not delete\n",
    ["JSON Lines"] = scratch.read(fixture.EXAMPLE_SHOP),
    ["zeros"] = ("\0"):rep(65536),
  } do
    it(kind, function()
      scratch.write(path, content)
      fails("invalid_file", path, vitrine.open(path))
      fails("invalid_file", path, vitrine.open(path, { read_only = true }))
      fails("invalid_file", path, vitrine.drop(path))
      assert.is_true(content == scratch.read(path))
      assert.equal("shop.vitrine\n", in_folder "ls -A")
    end)
  end

  for kind, command in pairs { ["a folder"] = "mkdir", ["a named pipe"] = "mkfifo" } do
    it(kind, function()
      in_folder(command .. " shop.vitrine")
      fails("invalid_file", path, vitrine.open(path))
      fails("invalid_file", path, vitrine.drop(path))
      assert.equal(".\n./shop.vitrine\n", in_folder "find .")
    end)
  end

  it("a path in a folder that does not exist", function()
    fails("not_found", "absent", vitrine.open(folder .. "/absent/shop.vitrine"))
    assert.equal("", in_folder "ls -A")
  end)

  it("a path with a zero byte", function()
    assert.has_error(function() assert(vitrine.open(path .. "\0.bak")) end)
    assert.equal("", in_folder "ls -A")
  end)
end)
