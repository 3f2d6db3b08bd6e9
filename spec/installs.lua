-- Each way to build and install, tried outside the checkout. `make test-installs`
-- needs luarocks, clang, musl-tools and micromamba.
local vitrine = require "vitrine"
local http = require "spec.support.web.http"
local nginx = require "spec.support.web.nginx"
local scratch = require "spec.support.scratch"

local quote = scratch.quote
local PROJECT = scratch.run("pwd"):gsub("\n$", "")
local ROCKSPEC = scratch.run("ls *.rockspec"):gsub("\n$", "")
local RELEASE = ROCKSPEC:match("^vitrine%-(.*)%.rockspec$")
local VERSIONS = { ["lua5.4"] = "5.4", luajit = "5.1" }

local place

--- In `place`, and with nothing that leads back to the checkout.
local function run(command)
  return scratch.run(("cd %s && unset LUA_PATH LUA_CPATH MAKELEVEL && export MAKEFLAGS=-j$(nproc) && (%s) 2>&1")
    :format(quote(place), command))
end

local function output(command)
  local printed, status = run(command)
  assert.equal(0, status, command .. "\n" .. printed)
  return printed
end

local RIDGE_FOR_TWO = "query(entities('product'), filterBy(search('ridge tnet'), equals('sku', 'RIDGE-2')), "
  .. "require(variants(MATCHING)))"

local function assert_found(json)
  local page = assert(vitrine.decode(json))
  assert.same({ 1, 1 }, { page.total, #page.records[1].variants })
end

local function assert_works(command)
  output("rm -f shop.vitrine")
  output(command .. " import shop.vitrine source/examples/csv/shopify.csv --currency EUR --variants")
  assert_found(output(command .. " query shop.vitrine --json " .. quote(RIDGE_FOR_TWO)))
  assert.equal("vitrine " .. RELEASE .. "\n", output(command .. " --version"))
end

--- With no modules but those of the tree.
local function assert_works_in_nginx(tree)
  local server = nginx.start {
    http = ("lua_package_path 'T/share/lua/5.1/?.lua;T/share/lua/5.1/?/init.lua;/usr/share/lua/5.1/?.lua'; "
      .. "lua_package_cpath 'T/lib/lua/5.1/?.so';"):gsub("T", function() return tree end),
    server = ([[location / { content_by_lua_block {
      local vitrine = require "vitrine"
      local shop = assert(vitrine.open(%q))
      assert(shop:import(%q, { currency = "EUR", variants = true }))
      ngx.print(assert(shop:query_json(%q)))
    } }]]):format(tree .. "/shop.vitrine", place .. "/source/examples/csv/shopify.csv", RIDGE_FOR_TWO),
  }
  finally(function() server:stop() end)
  local response = server:get("/")
  assert.equal(200, response.status, server:log())
  assert_found(response.body)
end

--- As the user `nobody` too, if the specs may become it.
local function assert_serves(command)
  local users = { "" }
  users[2] = scratch.run("id -u") == "0\n" and "setpriv --reuid nobody --regid nogroup --clear-groups " or nil
  output("chmod -R a+rX . && chmod a+w shop.vitrine*")
  for _, as_user in ipairs(users) do
    local server = nginx.storefront {
      VITRINE = "env -u LUA_PATH -u LUA_CPATH " .. as_user .. command, CATALOG = place .. "/shop.vitrine",
    }
    local page, style = server:get("/"), server:get("/static/shop.css")
    local found = http.request("POST", server.url .. "/1/indexes/product/query", '{"query": "parka"}')
    local log = server:log()
    server:stop()
    assert.same({ 200, 200, 200 }, { page.status, style.status, found.status }, log)
    assert.equal("Tundra parka", vitrine.decode(found.body).hits[1].name)
  end
end

setup(function()
  place = scratch.folder()
  output(("mkdir source && (cd %s && git ls-files -zco --exclude-standard | xargs -0 cp --parents -t %s/source)")
    :format(quote(PROJECT), quote(place)))
  output("cd source && git init -q && git add -A")
  output("cd source && git -c user.name=spec -c user.email=spec@example.com commit -qm all")
end)

teardown(function() scratch.remove(place) end)

describe("make install", function()
  setup(function() output("make -s -C source install CFLAGS=-O0 PREFIX=$PWD/prefix && rm -r source/build") end)

  it("gives a command that works", function()
    assert_works("prefix/bin/vitrine")
    assert_serves(quote(place .. "/prefix/bin/vitrine"))
  end)

  it("gives Lua that refuses the module of another build", function()
    local printed = run("cp -R prefix/share/lua/5.4 other && echo 'return 1' >other/vitrine/build_id.lua && "
      .. "LUA_PATH='other/?.lua;other/?/init.lua' LUA_CPATH='prefix/lib/lua/5.4/?.so' lua5.4 -l vitrine -e ''")
    assert.matches("different builds", printed)
  end)

  it("gives a manual page, completions and the annotations for editors", function()
    assert.matches("\n.SS vitrine import\n", output("cat prefix/share/man/man1/vitrine.1"), 1, true)
    assert.equal("explain export\n", output([[bash -c '. prefix/share/bash-completion/completions/vitrine
      COMP_WORDS=(vitrine ex) COMP_CWORD=1; _vitrine; echo "${COMPREPLY[@]}"']]))
    output("test -s prefix/share/zsh/site-functions/_vitrine -a -s prefix/share/fish/vendor_completions.d/vitrine.fish")
    output("test -s prefix/share/lua/5.4/vitrine/meta/query.lua")
  end)

  for lua, version in pairs(VERSIONS) do
    it("gives modules for " .. lua .. ", which export nothing but luaopen_*", function()
      local paths = ("LUA_PATH='prefix/share/lua/V/?.lua;prefix/share/lua/V/?/init.lua' "
        .. "LUA_CPATH='prefix/lib/lua/V/?.so'"):gsub("V", version)
      assert.equal(vitrine._VERSION, output(paths .. " " .. lua .. [[ -e 'io.write(require("vitrine")._VERSION)']]))
      for _, module in ipairs { "core", "curl" } do
        assert.equal("luaopen_vitrine_" .. module .. "\n",
          output(("nm -D --defined-only -j prefix/lib/lua/%s/vitrine/%s.so"):format(version, module)))
      end
    end)
  end
end)

for lua, version in pairs(VERSIONS) do
  describe("luarocks, for " .. lua .. ",", function()
    local function luarocks(tree, words)
      return ("LUAROCKS_CONFIG=%s/%s.lua luarocks --lua-version %s --tree %s/%s-%s %s")
        :format(quote(place), lua, version, quote(place), tree, lua, words)
    end

    local function assert_installed(tree)
      assert_works(('eval "$(%s)" && %s-%s/bin/vitrine'):format(luarocks(tree, "path"), tree, lua))
      if lua == "luajit" then assert_works_in_nginx(("%s/%s-%s"):format(place, tree, lua)) end
    end

    setup(function()
      -- No more settings than the manual gives, but for a quicker build.
      local told = lua == "luajit" and scratch.read("docs/command-line.md"):match("echo '([^']*)' > luajit.config")
      scratch.write(("%s/%s.lua"):format(place, lua), (told or "") .. " variables.CFLAGS = '-O0'")
    end)

    it("installs the rock of `make dist`", function()
      output("make -s -C source dist")
      output(luarocks("packed", ("install --deps-mode=none source/build/dist/vitrine-%s.src.rock"):format(RELEASE)))
      assert_installed("packed")
      local path, cpath = output(('eval "$(%s)" && echo "$LUA_PATH" && echo "$LUA_CPATH"')
        :format(luarocks("packed", "path"))):match("([^\n]*)\n([^\n]*)\n$")
      local command = ("env LUA_PATH=%s LUA_CPATH=%s %s/packed-%s/bin/vitrine")
        :format(quote(path), quote(cpath), quote(place), lua)
      if lua == "luajit" then
        assert_serves(command)
      else
        assert.matches("For LuaRocks, see", (run(command .. " serve shop.vitrine --print-config")), 1, true)
      end
    end)

    it("names a library that is missing before it compiles", function()
      local printed, status = run("cd source && " .. luarocks("lacking", "make --deps-mode=none LMDB_DIR=/nowhere"))
      assert.not_equal(0, status)
      assert.matches("Could not find %a+ file for LMDB", printed)
      assert.not_matches("CC ", printed, 1, true)
    end)

    it("installs from a rockspec with a git URL", function()
      local rockspec, changes = scratch.read(ROCKSPEC):gsub('url = "git[^"]*"', function()
        return ("url = %q"):format("git+file://" .. place .. "/source")
      end)
      assert.equal(1, changes)
      scratch.write(place .. "/" .. ROCKSPEC, rockspec)
      output(luarocks("cloned", "install --deps-mode=none " .. ROCKSPEC))
      assert_installed("cloned")
    end)
  end)
end

describe("a build", function()
  --- The newest that conda-forge has. LMDB has no pkg-config file there, and is found first all the same.
  local NEWEST = "PKG_CONFIG_PATH=$PWD/newest/lib/pkgconfig CPPFLAGS=-isystem$PWD/newest/include "
    .. "LDFLAGS='-L'$PWD/newest/lib' -Wl,-rpath,'$PWD/newest/lib "
  local PAGE = [[ "$(cat source/examples/shop/category-page.evitaql)" --json]]

  setup(function()
    output("micromamba create -y -q -p $PWD/newest -c conda-forge croaring icu libxml2-devel 'lmdb<0.9.90'")
  end)

  it("with clang and the newest libraries has no warnings, and shares files and bitmaps with this one", function()
    output(NEWEST .. "make -s -C source CC=clang CFLAGS='-O1 -Werror' LUAS=lua5.4 BUILD=$PWD/other")
    for _, library in ipairs { "roaring", "icuuc", "xml2", "lmdb" } do
      assert.matches("/newest/lib/lib" .. library, output("ldd other/lua5.4/vitrine/core.so"))
    end
    scratch.write(place .. "/write.lua",
      'io.open("keys", "wb"):write(require("vitrine").bitmap { 1, 2, 3, 70000 }:serialize()):close()')
    scratch.write(place .. "/read.lua",
      'for key in require("vitrine").bitmap.deserialize(io.open("keys"):read("a")):each() do io.write(key, " ") end')
    local builds = { "other/bin/vitrine", quote(PROJECT .. "/build/bin/vitrine") }
    for index, writer in ipairs(builds) do
      local reader = builds[3 - index]
      output(("rm -f both && %s import both source/examples/shop/catalog.jsonl"):format(writer))
      assert.equal(output(writer .. " query both" .. PAGE), output(reader .. " query both" .. PAGE))
      output(reader .. " check both")
      assert.equal("1 2 3 70000 ", output(("%s run both write.lua && %s run both read.lua"):format(writer, reader)))
    end
  end)

  it("has no warnings in the other two pairs of compiler and libraries", function()
    local objects = ("engine/base/portable_bitmap engine/change/import lua5.4/binding/bitmap engine/analysis/html")
      :gsub("%S+", "$PWD/pair/%0.o")
    assert.equal(3, select(2, output("grep -rl roaring_bitmap_ source/csrc --include '*.c'"):gsub("\n", "")))
    for _, pair in ipairs { "CC=clang ", "CC=gcc " .. NEWEST } do
      output(("%s make -s -C source CFLAGS='-O2 -Werror' BUILD=$PWD/pair %s"):format(pair, objects))
    end
  end)

  it("against musl's headers has no warnings", function()
    local headers = "csv.h libstemmer.h lmdb.h roaring unicode xxhash.h yajl zconf.h zlib.h"
    output(("mkdir musl && for name in %s $(cc -dumpmachine)/curl $(cc -dumpmachine)/lua5.4-deb-multiarch.h; do "
      .. "ln -s /usr/include/$name musl; done"):format(headers))
    output("find source/csrc -name '*.c' | xargs -n 20 -P $(nproc) musl-gcc -fsyntax-only -std=c11 -D_GNU_SOURCE "
      .. "-Wall -Wextra -Werror -Isource/csrc -isystem musl -isystem /usr/include/libxml2 -I/usr/include/lua5.4")
  end)

  it("with LMDB 1.0 is refused by name", function()
    output("mkdir lmdb1 && sed 's/^Version:.*/Version: 1.0.0/' $(pkg-config --variable pcfiledir lmdb)/lmdb.pc"
      .. " > lmdb1/lmdb.pc")
    local printed, status = run("PKG_CONFIG_PATH=$PWD/lmdb1 make -s -C source BUILD=$PWD/refused")
    assert.not_equal(0, status)
    assert.matches("vitrine needs LMDB 0.9, and found 1.0.0", printed)
  end)

  it("that lacks a library says in one line which package has it", function()
    local folders = output("pkg-config --variable pc_path pkg-config"):gsub("[:\n]", " ")
    output(("mkdir pc && find %s -name '*.pc' ! -name lmdb.pc -exec ln -sf {} pc ';' 2>/dev/null; true")
      :format(folders))
    local printed, status = run("PKG_CONFIG_LIBDIR=$PWD/pc make -s --no-print-directory -C source BUILD=$PWD/lacking")
    assert.not_equal(0, status)
    assert.equal("vitrine needs LMDB: install the package liblmdb-dev, or run `make deps`\n",
      (printed:gsub("make[^\n]*%*%*%*[^\n]*\n", "")))
  end)
end)

describe("the OpenSearch that `make test` starts", function()
  for _, wanted in ipairs { 0, 3 } do
    it(("lasts as long as its command, leaves no files, and passes on status %d"):format(wanted), function()
      local command = ('curl -sf "$VITRINE_TEST_URL" >/dev/null && echo "$VITRINE_TEST_URL" && exit %d'):format(wanted)
      local url, status = scratch.run(("folder=$(mktemp -d) && chmod 755 $folder && "
        .. "TMPDIR=$folder VITRINE_TEST_URL= .scripts/with-opensearch sh -c %s; "
        .. "status=$?; rmdir $folder && exit $status"):format(quote(command)))
      assert.equal(wanted, status)
      assert.not_equal(0, select(2, run("curl -s " .. assert(url:match("^http://127%.0%.0%.1:%d+")))))
    end)
  end
end)
