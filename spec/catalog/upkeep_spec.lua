local vitrine = require "vitrine"
local fixture = require "spec.catalog.fixture"
local scratch = require "spec.support.scratch"

local ok, fails = fixture.ok, fixture.fails

after_each(fixture.clean_up)

describe("a backup", function()
  local shop, folder, path
  before_each(function()
    shop, folder = fixture.example_shop(), fixture.folder()
    path = folder .. "/copy.vitrine"
  end)

  it("is a catalog file of the last commit, made while a transaction is open", function()
    local before = fixture.contents(shop)
    ok(shop:transaction(function(tx)
      tx:delete("product", 1)
      assert.equal(#before - 5, ok(shop:backup(path)).entities)
    end))
    assert.same(before, fixture.contents(fixture.open(path)))
    ok(fixture.open(path):check())
    assert.equal("copy.vitrine\ncopy.vitrine-lock\n", (scratch.run("ls " .. scratch.quote(folder))))
  end)

  it("never generates a key that the original has used", function()
    local used = ok(shop:upsert { type = "brand", attributes = { code = "gone" } })
    ok(shop:delete("brand", used))
    ok(shop:backup(path))
    assert.equal(used + 1, fixture.open(path):upsert { type = "brand", attributes = { code = "new" } })
  end)

  it("replaces only a catalog, and only when told to, and then an open handle sees it", function()
    local old = fixture.with({ { schema = "bin" } }, path)
    fails("invalid_file", "exists", shop:backup(path))
    assert.same({ "bin" }, old:types())
    ok(shop:backup(path, { replace = true }))
    assert.same(shop:types(), old:types())
    fails("invalid_file", "exists", shop:backup(scratch.write(folder .. "/notes", "mine"), { replace = true }))
    fails("invalid_file", "itself", old:backup(path, { replace = true }))
    fails("not_found", "absent/copy.vitrine: its folder", shop:backup(folder .. "/absent/copy.vitrine"))
  end)
end)

describe("a symbolic link stays, and what it names is written,", function()
  local shop, folder, link, target
  before_each(function()
    shop, folder = fixture.example_shop(), fixture.folder()
    link, target = folder .. "/current", folder .. "/data/monday"
    scratch.run(("cd %s && mkdir data && ln -s data/latest current && ln -s monday data/latest")
      :format(scratch.quote(folder)))
  end)

  local function links()
    return (scratch.run(("cd %s && find . -type l | sort"):format(scratch.quote(folder))))
  end

  it("by a restore", function()
    local served = fixture.with({ { schema = "bin" } }, target)
    ok(shop:backup(link, { replace = true }))
    ok(fixture.open(link):delete("product", 1))
    assert.equal(59, served:count "product")
    assert.equal("./current\n./data/latest\n", links())
  end)

  it("by a first backup", function()
    ok(shop:backup(link))
    assert.equal(60, fixture.open(target):count "product")
    assert.equal("./current\n./data/latest\n", links())
  end)

  it("by an export, only once that is whole", function()
    local earlier = assert(io.open(scratch.write(target, "earlier")))
    ok(shop:export(link))
    assert.equal("earlier", earlier:read "*a")
    earlier:close()
    assert.matches('^{"schema"', scratch.read(target))
    assert.equal("./current\n./data/latest\n", links())
  end)

  it("unless it leads in a circle", function()
    scratch.run("ln -s latest " .. scratch.quote(target))
    fails("storage", "symbolic links", shop:backup(link, { replace = true }))
  end)
end)

describe("check #file", function()
  local PRODUCT_KEYS = "^ 0000000%x"

  --- The example shop, with the first entry of one kind (csrc/embedded/store/layout.h) taken out.
  local function lacking(kind)
    local folder = fixture.folder()
    fixture.example_shop(folder .. "/whole"):close()
    local lines, skip, done = {}, 0, false
    local dump = scratch.run("LD_PRELOAD= mdb_dump -n " .. scratch.quote(folder .. "/whole"))
    for line in dump:gmatch("[^\n]+") do
      if not done and #lines % 2 == 0 and line:find(PRODUCT_KEYS .. kind) and not line:find("^ 00000000") then
        skip, done = 2, true
      end
      if skip > 0 then skip = skip - 1 elseif line:find("^ ") then lines[#lines + 1] = line end
    end
    scratch.write(folder .. "/dump",
      "VERSION=3\nformat=bytevalue\ntype=btree\nHEADER=END\n" .. table.concat(lines, "\n") .. "\nDATA=END\n")
    scratch.run(("cd %s && LD_PRELOAD= mdb_load -n -f dump damaged"):format(scratch.quote(folder)))
    return ok(vitrine.open(folder .. "/damaged")), folder
  end

  for kind, index in pairs {
    ["04"] = "the tree", ["05"] = "the list of facets", ["06"] = "the column 'keys'",
    ["07"] = "the index of references",
    ["08"] = "the index of unique values", ["09"] = "the count",
  } do
    it("finds that " .. index .. " does not match, which a backup mends unless a record is lost", function()
      local shop, folder = lacking(kind)
      fails("storage", index .. " does not match", shop:check())
      if kind == "09" then
        fails("storage", "entities are missing", shop:backup(folder .. "/mended"))
      else
        ok(shop:backup(folder .. "/mended"))
        ok(fixture.open(folder .. "/mended"):check())
      end
      shop:close()
    end)
  end
end)
