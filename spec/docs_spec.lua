-- Runs the examples of README.md and docs/*.md. Each page has a scratch folder of its own, with `examples/` in it and
-- `vitrine` on the PATH (it is also `build/bin/vitrine`). A page's fences run there from top to bottom:
--
--   evitaql  A whole query. It must find something in the example shop. If a `text` fence follows at once, that is
--            what `vitrine query` prints for it; if a `json` fence does, that is the response.
--   jsonl    Lines of a catalog file. They must import into a catalog that holds only the page's earlier `jsonl`.
--   console  "$ " begins a command and "> " continues it; the other lines are what it prints, errors included. It must
--            fail if they show an error ("vitrine: ..." or {"error"...), and succeed otherwise.
--   lua      All of a page's Lua is one script, so locals carry over. It runs where its first fence stands, under the
--            Lua that runs this spec. A comment "--> text" is a line that it must print; any blanks stand for a tab.
--
-- http://localhost:9200 stands for the specs' cluster, and its `shop`, `shop2` or `reviews` for a new name there.
-- 127.0.0.1:8080 stands for a free port, and /usr/sbin/nginx finds the library as if it were installed.
-- In shown output, "..." stands for any text, and alone on a line for any number of lines.
-- Other fences (`sh`, `text`, `c`) are not run.
local vitrine = require "vitrine"
local cluster = require "spec.support.cluster"
local markdown = require "spec.support.docs.markdown"
local nginx = require "spec.support.web.nginx"
local scratch = require "spec.support.scratch"
local shell = require "spec.support.shell"
local transcript = require "spec.support.docs.transcript"

local function assert_shows(shown, printed)
  local difference = ("the page shows\n%s\nbut this is printed\n%s"):format(shown, printed)
  assert.is_true(transcript.matches(shown, printed), difference)
end

local function single_spaced(text)
  return (text:gsub("[ \t]+", " "))
end

--- The Lua of a page with each line at its number in the page, so that an error points at the right one.
local function script_of(fences)
  local script = ""
  for _, fence in ipairs(fences) do
    if fence.language == "lua" then
      local _, lines_so_far = script:gsub("\n", "")
      script = script .. ("\n"):rep(fence.line - lines_so_far) .. fence.text
    end
  end
  return script
end

local check = {}

function check.evitaql(sh, fence)
  if not sh:has(".example.vitrine") then
    sh:output("vitrine import .example.vitrine examples/shop/catalog.jsonl")
  end
  local command = "vitrine query .example.vitrine " .. scratch.quote(fence.text)
  local response = vitrine.decode(sh:output(command .. " --json"))
  assert.is_true(response.total > 0, "the query finds nothing")
  local answer = fence.next or {}
  if answer.language == "text" then
    assert_shows(answer.text, sh:output(command))
  elseif answer.language == "json" then
    assert.same(vitrine.decode(answer.text), response)
  end
end

function check.jsonl(sh, fence)
  assert.matches("^Imported", sh:output("vitrine import .page.vitrine -", fence.text))
end

function check.console(sh, fence)
  for _, command in ipairs(transcript.commands(fence.text)) do
    local result = sh:run("exec 2>&1\n" .. command.text)
    assert_shows(command.shown, result.stdout)
    local shown = "\n" .. command.shown
    local shows_error = (shown:find("\nvitrine: ") or shown:find('\n{"error"')) ~= nil
    assert.equal(shows_error, result.status ~= 0, command.text .. " exited with " .. result.status)
  end
end

function check.lua(sh, _, fences)
  local script, shown = script_of(fences), {}
  sh:write("page.lua", script)
  for line in script:gmatch("%-%-> ([^\n]*)") do
    shown[#shown + 1] = single_spaced(line)
  end
  local printed = sh:output(shell.LUA .. " page.lua")
  assert.is_nil(transcript.first_missing(shown, single_spaced(printed)), "a line is missing from\n" .. printed)
end

for page in scratch.run("find README.md docs -name '*.md' | sort"):gmatch("[^\n]+") do
  local name = cluster.name()
  local text, uses = scratch.read(page):gsub("(:9200/)shop", "%1" .. name):gsub("(:9200/)reviews", "%1" .. name)
    :gsub("entities%('reviews'%)", "entities('" .. name .. "')"):gsub('"type":"reviews"', '"type":"' .. name .. '"')
    :gsub("http://localhost:9200", cluster.URL or "")
  text = text:gsub("127%.0%.0%.1:8080", "127.0.0.1:" .. nginx.unused_port()):gsub("/usr/sbin/nginx", "nginx")
  local describe_page = uses > 0 and cluster.describe or describe
  describe_page(page, function()
    local fences, has_script = markdown.fences(text), false
    local sh
    setup(function() sh = shell.new() end)
    teardown(function() sh:remove() end)

    for _, fence in ipairs(fences) do
      if check[fence.language] and not (fence.language == "lua" and has_script) then
        has_script = has_script or fence.language == "lua"
        it(("has working %s at line %d"):format(fence.language, fence.line), function()
          check[fence.language](sh, fence, fences)
        end)
      end
    end
  end)
end

teardown(cluster.clean)

describe("comparing a page with what is printed", function()
  it("wants every line, and no other", function()
    assert.is_true(transcript.matches("a (1)\nb\n", "a (1)\nb\n"))
    assert.is_false(transcript.matches("a\nb\n", "a\nc\n"))
    assert.is_false(transcript.matches("a\n", "a\nb\n"))
    assert.is_false(transcript.matches("a\nb\n", "a\n"))
    assert.is_false(transcript.matches("", "a\n"))
  end)

  it("lets three dots stand for what is left out", function()
    assert.is_true(transcript.matches("in ... s\n...\nd\n", "in 0.5 s\nb\nc\nd\n"))
    assert.is_false(transcript.matches("a\n...\nd\n", "a\nb\nc\n"))
    assert.is_false(transcript.matches("in ... s\n", "in 0.5\n s\n"))
  end)

  it("wants a script's lines in order", function()
    assert.is_nil(transcript.first_missing({ "a", "c" }, "a\nb\nc\n"))
    assert.equal("a", transcript.first_missing({ "c", "a" }, "a\nb\nc\n"))
  end)
end)
