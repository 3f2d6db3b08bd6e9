-- HTML templates. {{ expression }} writes a value, always escaped, and {% statement %} is Lua.
-- A template sees its data as `it` and the view's helpers as `ui`, and calls others with `include(name, data)`.
local template = {}

local ENTITIES = { ["&"] = "&amp;", ["<"] = "&lt;", [">"] = "&gt;", ['"'] = "&quot;", ["'"] = "&#39;" }

local function escaped(value)
  return (tostring(value or ""):gsub("[&<>\"']", ENTITIES))
end

--- Each line of the code is the same line of the source, so an error names the right one.
local function compile(source, name)
  local code, at = { "local it, ui, include, out, escaped = ...;" }, 1
  while true do
    local first, _, mark = source:find("{([{%%])", at)
    code[#code + 1] = ("out[#out + 1] = %q;"):format(source:sub(at, first and first - 1))
    if not first then
      return assert(load(table.concat(code, " "), "@" .. name))
    end
    local closing = source:find(mark == "{" and "}}" or "%}", first, true)
    local lua = source:sub(first + 2, assert(closing, name .. ": a tag is never closed") - 1)
    code[#code + 1] = mark == "{" and ("out[#out + 1] = escaped(%s);"):format(lua) or lua
    at = closing + 2
  end
end

--- Compiles templates, and gives a function that renders one of them.
---@param sources table<string, string> by name
---@return fun(name: string, data: any, ui: table): string
function template.renderer(sources)
  local compiled = {}
  for name, source in pairs(sources) do
    compiled[name] = compile(source, name)
  end
  return function(name, data, ui)
    local out = {}
    local function include(included, it)
      compiled[included](it, ui, include, out, escaped)
    end
    include(name, data)
    return table.concat(out)
  end
end

return template
