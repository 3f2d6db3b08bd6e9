-- `vitrine serve` under wrk, with a writer running and reloads. It fails on any error, and if the private memory of
-- nginx grows.
local argparse = require "argparse"
local core = require "vitrine.core"
local nginx = require "spec.support.web.nginx"
local process = require "spec.support.web.process"
local scratch = require "spec.support.scratch"
local vitrine = require "vitrine"

local parser = argparse("spec/soak/run")
parser:argument("catalog", "a .jsonl file to import; the demo shop by default"):args "?"
parser:option("--seconds", "how long it runs", "300"):convert(tonumber)
parser:option("--reload", "the seconds between reloads, or 0 for none", "60"):convert(tonumber)
parser:option("--connections", "those of wrk", "16"):convert(tonumber)
local options = parser:parse()
if options.seconds < 20 then parser:error "it takes 20 seconds or more" end
if options.catalog and not options.catalog:find("%.jsonl$") then
  parser:error "the soak writes to its catalog, so it takes only a .jsonl file to copy"
end

local SECONDS = math.floor(options.seconds)
local RELOAD_EVERY = options.reload > 0 and math.min(options.reload, SECONDS / 2) or math.huge
local PATHS = 300
--- The collector's sawtooth and the JIT's first traces stay within this.
local SLACK_KB, SLACK_SHARE = 4096, 0.1
--- Workers that live for this many seconds have settled by half of them, and get less.
local SETTLED, SETTLED_SLACK_KB, SETTLED_SLACK_SHARE = 600, 1024, 0.03
--- nginx's master runs no request.
local MASTER_SLACK_KB = 1024

local quote = scratch.quote

--- Searches for a product's name, in two orders and with a slip, and suggestions for its beginning.
local function searches_for(name)
  local text = name:gsub("[^%w]+", "+")
  return { { url = "/search?q=" .. text }, { url = "/search?sort=cheapest&q=" .. text:gsub("(%l%l)%l", "%1", 1) },
    { url = "/suggest?q=" .. text:sub(1, 3) } }
end

--- What InstantSearch sends when a card's brand is ticked: the hits, and the brands without that tick.
local function call_for(card, number)
  local text = number % 2 == 0 and card.name:sub(1, 7):match("^[ -~]*") or ""
  local index = ({ "product", "product_price_asc", "product_discount_desc" })[number % 3 + 1]
  return "/1/indexes/*/queries\t" .. vitrine.encode { requests = {
    { indexName = index, query = text, facets = { "*" }, numericFilters = { "price<=" .. 100 + number },
      facetFilters = card.brand and { { "brand:" .. card.brand } }, attributesToSnippet = { "description:10" } },
    { indexName = index, query = text, facets = "brand", hitsPerPage = 0 },
  } }
end

--- The pages that a visitor can reach first from the front page, by links and by searching, as HTML and as JSON; and
--- calls of InstantSearch, each with its body after a tab.
local function crawl(server)
  local paths, seen = { "/" }, { ["/"] = true }
  local function collect(value)
    for key, item in pairs(value) do
      if type(item) == "table" then
        collect(item)
      elseif tostring(key):find("url$") and not seen[item] then
        paths[#paths + 1], seen[item] = item, true
      end
    end
  end
  local lines, calls = {}, {}
  while paths[#lines + 1] and #lines < PATHS do
    local path = paths[#lines + 1]
    local page = assert(vitrine.decode(server:get("/api" .. path).body))
    collect(page.search_box and page.products and page.products[1] and searches_for(page.products[1].name) or {})
    collect(page)
    for _, group in ipairs(path:find("?") and {} or page.facets or {}) do
      collect { url = ("%s?%s=%s&max=300"):format(path, group.name, group.boxes[1].value) }
    end
    local card = #lines % 3 == 0 and page.products and page.products[1]
    calls[#calls + 1] = card and call_for(card, #calls) or nil
    -- A product may have no price in another currency, or no text in another language.
    local as_json = #lines % 8 == 0 and path:find("^/c/") and "/api/response" or #lines % 4 == 0 and "/api" or ""
    lines[#lines + 1] = page.error and "/" or as_json .. path
  end
  local searches = select(2, table.concat(lines):gsub("/search%?", ""))
  print(("%d paths, of which %d are searches, and %d calls of InstantSearch"):format(#lines, searches, #calls))
  for index, call in ipairs(calls) do table.insert(lines, 3 * index, call) end
  return scratch.write(server.folder .. "/paths", table.concat(lines, "\n") .. "\n")
end

--- In kB. The catalog's pages are mapped from its file and shared, so they do not count.
local function private_memory(pid)
  return tonumber(process.read("/proc/" .. pid .. "/status"):match("RssAnon:%s*(%d+)")) or 0
end

--- For each generation of workers, the memory of the master and the workers in each second; and as it last was, that
--- of the master alone and the number of workers.
local function watch(server, load)
  local generations, began = { {} }, core.clock()
  while true do
    core.sleep(1)
    if not load:is_running() then return generations end
    local generation, workers = generations[#generations], server.master:children()
    generation.master, generation.workers = private_memory(server.master.pid), #workers
    local sum = generation.master
    for _, pid in ipairs(workers) do sum = sum + private_memory(pid) end
    table.insert(generation, sum)
    local due = #generations * RELOAD_EVERY
    if core.clock() - began >= due and due + RELOAD_EVERY <= SECONDS then
      server:reload()
      generations[#generations + 1] = {}
    end
  end
end

local function peak(samples, from, to)
  local highest = 0
  for i = math.floor(from * #samples) + 1, math.floor(to * #samples) do highest = math.max(highest, samples[i]) end
  return highest
end

--- Workers are compared only with themselves: on the same requests, one new worker settles at twice another's memory.
--- What outlives a reload is the master, and any worker that does not end.
local function check_memory(generations, complain)
  local first = generations[1]
  for number, generation in ipairs(generations) do
    local early, late = peak(generation, 0, 0.5), peak(generation, 0.5, 1)
    print(("generation %d: private memory peaks at %d kB in its first half, and %d kB in its second; the master has %d")
      :format(number, early, late, generation.master))
    local slack = math.max(SLACK_KB, early * SLACK_SHARE)
    if #generations == 1 then
      local tenths = {}
      for tenth = 1, 10 do tenths[tenth] = peak(generation, (tenth - 1) / 10, tenth / 10) end
      print("in each tenth of it: " .. table.concat(tenths, " "))
    end
    if math.min(RELOAD_EVERY, SECONDS) >= SETTLED then
      slack = math.max(SETTLED_SLACK_KB, early * SETTLED_SLACK_SHARE)
    end
    if late > early + slack then
      complain("memory grew within generation " .. number)
    end
    if generation.master > first.master + MASTER_SLACK_KB then complain("the master grew by generation " .. number) end
    if generation.workers ~= first.workers then complain("a worker outlived generation " .. number - 1) end
  end
end

local function soak(server, started, complain)
  local path = server.folder .. "/shop.vitrine"
  local paths, catalog = crawl(server), assert(vitrine.open(path, { read_only = true }))
  local first_commit = catalog:info().commit
  started.writer = process.start("luajit spec/soak/writer.lua " .. quote(path), server.folder .. "/writer.log")
  started.load = process.start(("wrk -t1 -c%d -d%ds --timeout 30s -s spec/soak/requests.lua %s -- %s")
    :format(options.connections, SECONDS, server.url, quote(paths)), server.folder .. "/wrk.log")
  local generations = watch(server, started.load)
  local report, commits = started.load:output(), catalog:info().commit - first_commit
  print(("%s%d commits, %d reloads"):format(report, commits, #generations - 1))
  if not report:find(" [1-9]%d* requests in") then return complain("wrk made no requests") end
  if report:find("Socket errors") or report:find("Non%-2xx") then complain("some requests failed") end
  if commits == 0 or not started.writer:is_running() then complain("the writer failed: " .. started.writer:output()) end
  if server:log():find("%[%a+%]") then complain("nginx logged: " .. server:log():match("%[%a+%][^\n]*")) end
  check_memory(generations, complain)
end

local server, started, complaints = nginx.storefront { WORKERS = "2", CATALOG = options.catalog }, {}, {}
local finished, problem = xpcall(soak, debug.traceback, server, started, function(complaint)
  complaints[#complaints + 1] = complaint
end)
for _, program in pairs(started) do program:stop() end
server:stop()
complaints[#complaints + 1] = not finished and problem or nil
print(complaints[1] and "FAILED: " .. table.concat(complaints, "; ") or "No errors, and memory is flat.")
os.exit(complaints[1] and 1 or 0)
