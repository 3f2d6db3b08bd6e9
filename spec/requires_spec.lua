local scratch = require "spec.support.scratch"

--- It stands among the commands that are loaded by name, and is none of them.
local PROGRAM = "vitrine.cli.main"

--- What a file requires, at any depth. A name that is put together stands for all others that begin like it.
local function required_by(source, sources)
  local found = {}
  for name in source:gsub("\n%s*%-%-[^\n]*", ""):gmatch 'require[ (]*"([%w_.]+)"' do
    for other in pairs(sources) do
      local begins_so = name:sub(-1) == "." and other:sub(1, #name) == name and sources[other] ~= source
      if other == name or (begins_so and other ~= PROGRAM) then found[#found + 1] = other end
    end
  end
  return found
end

--- The first that is found, as "a > b > a", or nil.
local function circle_among(sources)
  local path, places, cleared = {}, {}, {}
  local function visit(name)
    if cleared[name] then return nil end
    if places[name] then return table.concat(path, " > ", places[name]) .. " > " .. name end
    path[#path + 1], places[name] = name, #path + 1
    for _, other in ipairs(required_by(sources[name], sources)) do
      local circle = visit(other)
      if circle then return circle end
    end
    path[#path], cleared[name] = nil, true
  end
  for name in pairs(sources) do
    local circle = visit(name)
    if circle then return circle end
  end
end

describe("a circle of Lua files that require each other", function()
  it("is found, even through a late or a computed require", function()
    assert.truthy(circle_among { a = 'require "b"', b = 'return function() require("a").f() end' })
    assert.truthy(circle_among { a = 'require("b." .. name)', ["b.c"] = 'require "a"' })
    assert.is_nil(circle_among { a = 'require "b" require "c"', b = 'require "c"', c = "" })
  end)

  it("is not in the library", function()
    local sources, listing = {}, assert(io.popen("find lua -name '*.lua'"))
    for path in listing:lines() do
      sources[path:match("^lua/(.*)%.lua$"):gsub("/init$", ""):gsub("/", ".")] = scratch.read(path)
    end
    listing:close()
    assert.truthy(sources["vitrine.catalog"])
    assert.is_nil((circle_among(sources)))
  end)
end)
