rockspec_format = "3.0"
package = "vitrine"
version = "dev-1"
source = { url = "git+file://." }
description = {
  summary = "A catalog and search engine for web shops: one query gives a whole category page.",
  detailed = [[
    Products and their variants at the customer's own price, search, facets with counts and impact, histograms and the
    category tree, from one evitaQL query. For Lua 5.4, LuaJIT and OpenResty.]],
  license = "MIT",
}
supported_platforms = { "linux" }
-- LuaJIT calls itself 5.1. The build refuses the original 5.1, which is not tested.
dependencies = { "lua >= 5.1, ~= 5.2, ~= 5.3, < 5.5", "argparse >= 0.7", "lua-cjson" }
external_dependencies = {
  CSV = { header = "csv.h", library = "csv" },
  CURL = { library = "curl" }, -- Debian keeps its header in a folder of the architecture
  ICU = { header = "unicode/ucol.h", library = "icui18n" },
  LMDB = { header = "lmdb.h", library = "lmdb" },
  ROARING = { header = "roaring/roaring.h", library = "roaring" },
  STEMMER = { header = "libstemmer.h", library = "stemmer" },
  XML2 = { header = "libxml2/libxml/parser.h", library = "xml2" },
  XXHASH = { header = "xxhash.h", library = "xxhash" },
  YAJL = { header = "yajl/yajl_parse.h", library = "yajl" },
  ZLIB = { header = "zlib.h", library = "z" },
}
test_dependencies = { "busted", "luafilesystem" }
test = { type = "command", command = "make", flags = { "test" } }
build = {
  type = "make",
  variables = { LUAS = "rock", CFLAGS = "$(CFLAGS)", LUA_FLAGS = "-I$(LUA_INCDIR)", BUILD = "build/rock" },
  build_target = "module",
  install_target = "install-rock",
  install_variables = { LUADIR = "$(LUADIR)", LIBDIR = "$(LIBDIR)" },
  install = { bin = { vitrine = "lua/vitrine/cli/main.lua" } },
}
