-- HTML templates. {{ expression }} writes a value, always escaped, and {% statement %} is Lua.
-- A template sees its data as `it` and the page's helpers as `ui`, and calls others with `include(name, data)`.
--
-- A template only lists what is to be written, and `html.join` then escapes and joins it all in one call. All text
-- between two statements is one pattern of that list.
local html = require "vitrine.resty.html"

local templates = {}

--- A line's indentation is not written, nor a line break after a statement.
local function written(text, follows_statement)
  return (text:gsub("\n +", "\n"):gsub(follows_statement and "^\n" or "^", ""))
end

--- The values are already in the slots after the pattern's.
local function pattern_code(texts)
  local pattern = table.concat(texts, "\0")
  return pattern == "" and "" or ("_out[_n + 1] = %q; _n = _n + %d;"):format(pattern, #texts):gsub("\\\n", "\\n")
end

--- A template becomes a function that adds pieces to `_out` after the `_n` that are there, and returns their number.
--- Each line of its code is the same line of the source, so an error names the right one.
local function compile(source, name, compiled)
  if source:find("\0", 1, true) then
    error(name .. ": a template cannot hold a NUL byte", 0)
  end
  local code, texts, at = { "local _all = ...; return function(_out, _n, ui, it)" }, {}, 1
  while true do
    local first, _, mark = source:find("{([{%%])", at)
    local text = source:sub(at, first and first - 1)
    texts[#texts + 1] = written(text, at > 1 and #texts == 0)
    code[#code + 1] = (mark == "{" and "" or pattern_code(texts)) .. text:gsub("[^\n]", "")
    if not first then
      return assert(load(table.concat(code, " ") .. " return _n end", "@" .. name))(compiled)
    end
    local closing = source:find(mark == "{" and "}}" or "%}", first, true)
      or error(name .. ": a tag is never closed", 0)
    local lua = source:sub(first + 2, closing - 1)
    if mark == "{" then
      code[#code + 1] = ("_out[_n + %d] = (%s) or false;"):format(#texts + 1, lua)
    else
      -- As a function, `include` would be a closure over `_n`, which LuaJIT does not compile.
      code[#code + 1], texts = lua:gsub("%f[%w_.]include%(([^,]+),", "_n = _all[%1](_out, _n, ui,"), {}
    end
    at = closing + 2
  end
end

--- The second function gives markup, which a page may keep and write again.
---@param sources table<string, string> by name
---@return fun(name: string, data: any, ui: any): string
---@return fun(name: string, data: any, ui: any): vitrine.resty.Markup
function templates.renderer(sources)
  local compiled = setmetatable({}, { __index = function(_, name)
    error(("there is no template '%s'"):format(tostring(name)), 2)
  end })
  for name, source in pairs(sources) do
    compiled[name] = compile(source, name, compiled)
  end
  local spare = nil -- the last page's list of pieces, which has grown to a page's size
  local function rendering(join)
    return function(name, data, ui)
      local out = spare or {}
      spare = nil
      local page = join(out, compiled[name](out, 0, ui, data))
      spare = out
      return page
    end
  end
  return rendering(html.join), rendering(html.markup)
end

return templates
