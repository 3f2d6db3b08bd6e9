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
