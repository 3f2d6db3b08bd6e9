-- File systems and libraries other than this machine's.
local shell = require "spec.support.shell"
local shim = require "spec.support.shim"

describe("vitrine", function()
  local sh
  before_each(function()
    sh = shell.new()
    sh:output "vitrine import shop examples/shop/catalog.jsonl"
  end)
  after_each(function() sh:remove() end)

  local NO_FLAGS = "#include <errno.h>\nint renameat2() { errno = EINVAL; return -1; }\n"
  for lack, source in pairs {
    ["RENAME_NOREPLACE"] = NO_FLAGS,
    ["hard links too"] = NO_FLAGS .. "int link() { errno = EPERM; return -1; }",
  } do
    it("backs up onto a file system without " .. lack, function()
      local there = shim.build(sh, source)
      assert.matches("107 entities", sh:output("mkdir backups && " .. there .. "vitrine backup shop backups/monday"))
      assert.equal("monday\n", sh:output "ls backups")
      assert.matches("exists", sh:run(there .. "vitrine backup shop backups/monday").stderr)
      assert.matches("107 entities", sh:output "vitrine check backups/monday")
    end)
  end

  it("knows that another libxml2 made the search terms", function()
    local upgraded = shim.build(sh, [[
      const char *xmlParserVersion = "99999";
      const char **__xmlParserVersion(void) { return &xmlParserVersion; }]])
    local search = [[vitrine query shop --json "query(entities('product'), filterBy(search('tent')))"]]
    assert.not_matches("outdated", sh:output(search))
    assert.matches('"outdated":true', sh:output(upgraded .. search))
    sh:output(upgraded .. "vitrine import shop -", '{"type": "brand", "attributes": {"code": "new"}}')
    assert.not_matches("outdated", sh:output(upgraded .. search))
  end)

  it("names LMDB 1.0 as the cause, if that has taken the place of 0.9", function()
    local upgraded = shim.build(sh, "char *mdb_version(int *a, int *b, int *c) { *a = 1, *b = *c = 0; return 0; }")
    assert.matches("needs LMDB 0.9, and has been given 1.0.0", sh:run(upgraded .. "vitrine info shop").stderr)
  end)

  it("exports to a file that stands for its standard output", function()
    assert.equal(sh:output "vitrine export shop",
      sh:output "touch out && ln out same && vitrine export shop /dev/stdout > out && cat same")
  end)
end)
