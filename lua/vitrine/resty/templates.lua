-- HTML templates. {{ expression }} writes a value, always escaped, and {% statement %} is Lua.
-- A template sees its data as `it` and the page's helpers as `ui`, and calls others with `include(name, data)`.
local escape = require("vitrine.resty.html").escape

local templates = {}

--- A line's indentation is not written, nor a line break after a statement.
local function text_code(text, follows_statement)
  local written = text:gsub("\n +", "\n")
  local skips_line = follows_statement and written:sub(1, 1) == "\n"
  written = skips_line and written:sub(2) or written
  return (skips_line and "\n" or "") .. (written == "" and "" or ("_n = _n + 1; _out[_n] = %q;"):format(written))
end

--- A template becomes a function that adds pieces to `_out` after the `_n` that are there, and returns their number.
--- Each line of its code is the same line of the source, so an error names the right one.
local function compile(source, name, compiled)
  local code, at, follows_statement = { "local _all, _escape = ...; return function(_out, _n, ui, it)" }, 1, false
  while true do
    local first, _, mark = source:find("{([{%%])", at)
    code[#code + 1] = text_code(source:sub(at, first and first - 1), follows_statement)
    if not first then
      return assert(load(table.concat(code, " ") .. " return _n end", "@" .. name))(compiled, escape)
    end
    local closing = source:find(mark == "{" and "}}" or "%}", first, true)
      or error(name .. ": a tag is never closed", 0)
    local lua = source:sub(first + 2, closing - 1)
    if mark == "{" then
      code[#code + 1] = ("_n = _n + 1; _out[_n] = _escape(%s);"):format(lua)
    else
      -- As a function, `include` would be a closure over `_n`, which LuaJIT does not compile.
      code[#code + 1] = lua:gsub("%f[%w_.]include%(([^,]+),", "_n = _all[%1](_out, _n, ui,")
    end
    at, follows_statement = closing + 2, mark == "%"
  end
end

---@param sources table<string, string> by name
---@return fun(name: string, data: any, ui: any): string
function templates.renderer(sources)
  local compiled = setmetatable({}, { __index = function(_, name)
    error(("there is no template '%s'"):format(tostring(name)), 2)
  end })
  for name, source in pairs(sources) do
    compiled[name] = compile(source, name, compiled)
  end
  local spare = nil -- the last page's list of pieces, which has grown to a page's size
  return function(name, data, ui)
    local out = spare or {}
    spare = nil
    local page = table.concat(out, "", 1, compiled[name](out, 0, ui, data))
    spare = out
    return page
  end
end

return templates
