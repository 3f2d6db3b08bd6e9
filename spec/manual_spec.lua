-- The manual as one book: its links lead somewhere, and its lists lack nothing.
local markdown = require "spec.support.docs.markdown"
local scratch = require "spec.support.scratch"

--- Why a link on `page` leads nowhere, or nil.
local function fault_of(page, link)
  local file, anchor = link:match("^([^#]*)#?(.*)$")
  local path = file == "" and page or page:gsub("[^/]*$", "", 1) .. file
  local opened = io.open(path)
  if not opened then
    return "there is no such file"
  end
  opened:close()
  if anchor ~= "" and not markdown.anchors(scratch.read(path))[anchor] then
    return "there is no such heading"
  end
end

describe("the manual", function()
  for page in scratch.run("find README.md CHANGELOG.md docs -name '*.md' | sort"):gmatch("[^\n]+") do
    it("has no dead link in " .. page, function()
      local faults = {}
      for _, link in ipairs(markdown.local_links(scratch.read(page))) do
        faults[link] = fault_of(page, link)
      end
      assert.same({}, faults)
    end)
  end

  it("says what to do after each error code", function()
    local page, count = scratch.read("docs/production.md"), 0
    local names = scratch.read("csrc/base/error.c"):match("error_code_name.-{(.-)}")
      .. scratch.read("lua/vitrine/failure.lua"):match("@alias vitrine.Code(.-)\n\n")
    for code in names:gmatch('"([%l_]+)"') do
      count = count + 1
      assert.is_true(code == "pending" or page:find("\n| `" .. code .. "` |", 1, true) ~= nil, code)
    end
    assert.is_true(count > 0)
  end)
end)

describe("the index", function()
  local listed, index = {}, scratch.read("docs/index.md")
  for page, row in index:gmatch "\n| %[.-%]%((.-)%) | (.-) |" do
    for name in row:gmatch "`(.-)`" do listed[name] = page end
  end

  local function public_names()
    local vitrine, resty, testing = require "vitrine", require "vitrine.resty", require "vitrine.testing"
    local catalog, names = testing.catalog(), { ["q.parse"] = true, ["vitrine.bitmap"] = true }
    local function add(prefix, holder)
      for name, value in pairs(prefix:find ":$" and getmetatable(holder).__index or holder) do
        if type(value) == "function" and not name:find "^_" then names[prefix .. name] = true end
      end
    end
    for prefix, holder in pairs {
      ["vitrine."] = vitrine, ["lazy."] = vitrine.lazy, ["bitmap."] = vitrine.bitmap, ["resty."] = resty,
      ["field."] = resty.field, ["testing."] = testing, ["shop."] = require "vitrine.shop", ["catalog:"] = catalog,
      ["bitmap:"] = vitrine.bitmap {}, ["decimal:"] = vitrine.decimal(0), ["form:"] = resty.form {},
      ["shared:"] = resty.shared "never-opened", ["handler:"] = resty.instantsearch(catalog, resty.profile()),
    } do add(prefix, holder) end
    assert(catalog:transaction(function(tx) add("tx:", tx) end))
    catalog:close()
    local attach = scratch.read("lua/vitrine/attach/init.lua") -- to have one would take a cluster
    for name in attach:gmatch "\nfunction Attached:(%l+)" do names["es:" .. name] = true end
    for name in attach:match("\nlocal QUERY_CALLS = {(.-)\n}"):gmatch "\n  ([%l_]+) =" do
      names["es:" .. name] = true
    end
    for _, name in ipairs(require("vitrine.core").constraint_names) do names[name] = true end
    return names
  end

  it("has each constraint and each public call, and no other", function()
    local unmatched = {}
    for name in pairs(listed) do unmatched[name] = "does not exist" end
    for name in pairs(public_names()) do unmatched[name] = not listed[name] and "is not listed" or nil end
    assert.same({}, unmatched)
  end)

  it("leads to a page that names it", function()
    local missing = {}
    for name, page in pairs(listed) do
      local word = "%f[%w_]" .. name:match "[%w_]+$" .. "%f[^%w_]"
      missing[name] = not scratch.read("docs/" .. page):find(word) and page or nil
    end
    assert.same({}, missing)
  end)
end)

describe("reading a page", function()
  local PAGE = "# Amazon's `service`\n[a](b.md#c) [d](https://e.example) `[f](g)`\n"
    .. "```sh\n# no [h](i)\n```\n## A-b, c\n## A-b c\n"

  it("names headings as GitHub does", function()
    assert.same({ ["amazons-service"] = true, ["a-b-c"] = true, ["a-b-c-1"] = true }, markdown.anchors(PAGE))
  end)

  it("finds the links that are neither code nor to the web", function()
    assert.same({ "b.md#c" }, markdown.local_links(PAGE))
  end)

  it("tells a missing file from a missing heading", function()
    assert.equal("there is no such file", fault_of("docs/lua.md", "nothing.md"))
    assert.equal("there is no such heading", fault_of("docs/lua.md", "#nothing"))
    assert.is_nil(fault_of("docs/lua.md", "../README.md#vitrine"))
  end)
end)
