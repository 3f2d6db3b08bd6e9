rockspec_format = "3.0"
package = "vitrine"
version = "dev-1"
source = { url = "git+file://." }
description = {
  summary = "A catalog engine for web shops: one query gives a whole category page.",
  detailed = [[
    Products at the customer's own price, facets with counts and impact, histograms and the category tree, from one
    evitaQL query. For Lua 5.4, LuaJIT and OpenResty.]],
  license = "MIT",
}
supported_platforms = { "linux" }
dependencies = { "lua >= 5.1, < 5.5", "argparse", "lua-cjson" }
build = {
  type = "make",
  variables = { LUAS = "rock", CFLAGS = "$(CFLAGS)", LUA_FLAGS = "-I$(LUA_INCDIR)", BUILD = "build/rock" },
  build_target = "module",
  install_target = "install-rock",
  install_variables = { LUADIR = "$(LUADIR)", LIBDIR = "$(LIBDIR)" },
  install = { bin = { vitrine = "lua/vitrine/cli/main.lua" } },
}
