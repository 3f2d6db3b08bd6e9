-- Only what Lua 5.4 and LuaJIT share, unless a file says otherwise.
std = "min"
max_line_length = 120
exclude_files = { "build" }
read_globals = { "ngx", "jit" }

files["lua/vitrine/shop/init.lua"] = { globals = { "ngx" } }
files["spec"] = { std = "+busted" }
files["spec/soak"] = { std = "luajit" }
files["spec/torture"] = { std = "luajit+busted" }
files["spec/support/front/handler.lua"] = { globals = { "ngx" } }
files["spec/bench"] = { std = "luajit" }
files["spec/bench/http/requests.lua"] = { globals = { "init", "request" }, read_globals = { "wrk" } }
