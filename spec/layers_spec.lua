local scratch = require "spec.support.scratch"

--- For each file that `find` lists, the names in it that match a pattern.
local function mentions(find, pattern)
  local found = {}
  for path in assert(io.popen("find " .. find)):lines() do
    found[path] = {}
    for name in scratch.read(path):gmatch(pattern) do table.insert(found[path], name) end
  end
  assert(next(found), find)
  return found
end

--- Raises if following `uses` leads back to where it came from.
local function assert_no_circle(uses)
  local state, way = {}, {}
  local function visit(name)
    way[#way + 1] = name
    assert(state[name] ~= "open", "a circle: " .. table.concat(way, " > "))
    if not state[name] then
      state[name] = "open"
      for _, used in ipairs(uses[name] or {}) do visit(used) end
      state[name] = "done"
    end
    way[#way] = nil
  end
  for name in pairs(uses) do visit(name) end
end

describe("the C code", function()
  local includes = mentions("csrc -name '*.[ch]'", '#include "(.-)"')

  it("has its folders in the order of the manual's table", function()
    local places, count = {}, 0
    for folder in scratch.read("docs/architecture.md"):gmatch "\n| `(csrc/.-)` |" do
      count = count + 1
      places[folder] = count
    end
    local function place_of(path) return assert(places[path:match "(.*)/"], path .. " is in no listed folder") end
    for path, headers in pairs(includes) do
      for _, header in ipairs(headers) do
        assert(place_of("csrc/" .. header) <= place_of(path), path .. " includes " .. header)
      end
    end
  end)

  it("has no circle of files, where a header and its source count as one", function()
    local uses = {}
    for path, headers in pairs(includes) do
      local unit = path:match "csrc/(.*)%."
      uses[unit] = uses[unit] or {}
      for _, header in ipairs(headers) do
        if header ~= unit .. ".h" then table.insert(uses[unit], header:sub(1, -3)) end
      end
    end
    assert_no_circle(uses)
  end)

  it("has no circle of files that call each other", function()
    local build, lua = os.getenv("LUA_CPATH"):match "^(.-)/([^/]*)/%?%.so"
    local homes, objects = {}, {}
    for path in pairs(includes) do
      local unit = path:match "^csrc/(.*)%.c$"
      local object = unit and ("%s/%s/%s.o"):format(build, unit:find "^binding/" and lua or "engine", unit)
      objects[#objects + 1] = object and scratch.quote(object)
    end
    local symbols, status = scratch.run("nm -g --portability --print-file-name " .. table.concat(objects, " "))
    assert.equal(0, status)
    for object, symbol in symbols:gmatch "([^\n]*): (%S+) [A-TV-Z]" do homes[symbol] = object end
    local uses = {}
    for object, symbol in symbols:gmatch "([^\n]*): (%S+) U" do
      uses[object] = uses[object] or {}
      uses[object][#uses[object] + 1] = homes[symbol]
    end
    assert.is_not_nil(homes.answer_write)
    assert_no_circle(uses)
  end)
end)

describe("the Lua code", function()
  it("has no circle of modules", function()
    local uses = {}
    for path, modules in pairs(mentions("lua -name '*.lua'", 'require[ (]"(vitrine.-)"')) do
      uses[path:match("lua/(.*)%.lua"):gsub("/init$", ""):gsub("/", ".")] = modules
    end
    assert_no_circle(uses)
  end)
end)
