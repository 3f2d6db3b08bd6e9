-- seeds.lua FOLDER: writes the fuzzers' first inputs, from the manual's examples and the property spec's generators.
local vitrine = require "vitrine"
local Trial = require "spec.support.random.trial"
local backend = require "spec.support.backend"
local cluster = require "spec.support.cluster"
local markdown = require "spec.support.docs.markdown"
local scratch = require "spec.support.scratch"

local EXAMPLE_SHOP = "examples/shop/catalog.jsonl"

local count = 0
local function seed(fuzzer, text)
  count = count + 1
  scratch.write(("%s/%s/seed-%d"):format(arg[1], fuzzer, count), text)
end

local queries = { scratch.read "examples/shop/category-page.evitaql" }
for _, page in ipairs { "docs/queries.md", "docs/data.md" } do
  for _, fence in ipairs(markdown.fences(scratch.read(page))) do
    queries[#queries + 1] = fence.language == "evitaql" and fence.text or nil
    if fence.language == "jsonl" then seed("values", fence.text) end
  end
end
for _, query in ipairs(queries) do seed("query", query) end
for _, name in ipairs(require("vitrine.core").constraint_names) do
  seed("query", ("query(entities('product'), filterBy(%s('weight', 1)), require(%s('brand')))"):format(name, name))
end
for line in io.lines(EXAMPLE_SHOP) do seed("values", line) end
for _, text in ipairs { "Women's T-Shirt for Kids, 1,5l ½ no cord", "Žlutý spacák ＦＵＬＬ",
  "軽量テント กระเป๋า", "AB-12/x.7" } do
  for _, language in ipairs { "en", "de", "ru", "" } do seed("words", language .. "\0" .. text) end
  seed("html", ("<ul><li class='a'>%s&nbsp;&#x17E;<br></ul><script>1 < 2</script><!-- c -->"):format(text))
end

local trial, lines = Trial.new(1, { products = 30, categories = 5 }), {}
trial:stock()
assert(trial.catalog:export(function(line) lines[#lines + 1] = line end))
for _, line in ipairs(lines) do
  seed("values", table.concat(lines, "", 1, #trial.catalog:types()) .. line)
end
seed("values", "[" .. table.concat(lines, ",", 1, 8) .. "]")

local folder = scratch.folder()
assert(trial.catalog:backup(folder .. "/random"))
assert(assert(vitrine.open(folder .. "/example")):import(EXAMPLE_SHOP))
local dumps = scratch.run(("cd %s && mdb_dump -n random && mdb_dump -n example"):format(scratch.quote(folder)))
for column in dumps:gmatch "\n 0000000%x06%x+\n (%x+)" do -- less its checksum
  seed("chunk", (column:sub(1, -17):gsub("..", function(byte) return string.char(tonumber(byte, 16)) end)))
end
scratch.remove(folder)

local keys = vitrine.bitmap()
for i = 1, 5000 do keys:add(i * 3):add(70000 + i):add(i % 9 * 200000) end
seed("record", "\1" .. keys:serialize())
seed("record", "\1" .. vitrine.bitmap { 1, 2, 3, 4, 9, 99999 }:serialize())

-- What a real cluster says, as it is handed to the C module.
local location = cluster.location()
assert(assert(vitrine.open(location)):import(EXAMPLE_SHOP))
local index = "/" .. cluster.indexes(location:match "[^/]*$")[2]
for _, hit in ipairs(cluster.request("GET", index .. "/_search?q=type_name:product&size=60").hits.hits) do
  seed("record", "\0" .. scratch.run("echo " .. hit._source.body .. " | base64 -d"):sub(2)) -- after the version
end
for _, query in ipairs(queries) do
  local shop, parts = assert(vitrine.open(location)), { query }
  local client = shop.backend.client
  function client.send(self, request)
    local status, body = getmetatable(client).send(self, request)
    local document = request.method == "GET" and vitrine.decode(body)._source or {}
    parts[#parts + 1] = request.path:find "_msearch" and body or document.text or #parts == 1 and document.state or nil
    return status, body
  end
  assert(shop:query(query))
  seed("replies", table.concat(parts, "\0"))
end
backend.clean()
