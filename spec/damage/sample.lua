-- The file that is damaged: the example shop after some commits, so that it has free pages with outdated entities.
local vitrine = require "vitrine"
local scratch = require "spec.support.scratch"

local sample = {}

local function note(pk, length)
  return { type = "note", pk = pk, attributes = { code = "note-" .. pk },
    associated_data = { text = (pk .. " "):rep(length) } }
end

local function fill(shop)
  assert(shop:import "examples/shop/catalog.jsonl")
  assert(shop:transaction(function(tx)
    tx:define { schema = "note", attributes = { code = { type = "string", unique = true } } }
    for pk = 1, 60 do tx:upsert(note(pk, pk % 3 == 0 and 1500 or 100)) end
  end))
  for round = 1, 4 do
    assert(shop:transaction(function(tx)
      tx:upsert(note(3 * round, 1000 + round))
      tx:update("product", round, function(product) product.attributes.weight = 10 + round end)
      tx:delete("note", 30 + round)
      tx:upsert { type = "note", attributes = { code = "note-" .. 30 + round } }
    end))
  end
end

--- Transactions that put, replace, split and join pages, and free large values.
sample.WRITES = {
  function(tx) tx:update("product", 9, function(product) product.attributes.weight = 99 end) end,
  function(tx) for pk = 10, 29 do tx:delete("note", pk) end end,
  function(tx) for pk = 100, 120 do tx:upsert(note(pk, pk % 2 * 1400 + 200)) end end,
  function(tx) for pk = 39, 60, 3 do tx:upsert(note(pk, 700)) end end,
  function(tx) for pk = 20, 50 do tx:delete("product", pk) end end,
  function(tx) tx:drop_type "note" end,
}

--- The lines of an export by what they are: "product 7", or "product" for the schema.
function sample.lines_of(shop)
  local lines = {}
  assert(shop:export(function(line)
    local kind, pk = line:match '^{"type":"([^"]+)","pk":(%d+)'
    lines[kind and kind .. " " .. pk or assert(line:match '^{"schema":"([^"]+)"')] = line
  end))
  return lines
end

local function unhex(hex)
  return (hex:gsub("..", function(digits) return string.char(tonumber(digits, 16)) end))
end

--- Where in the file each schema and entity lies, by the same names, as LMDB's own tool finds them. A small value
--- follows its key, and that a header.
local function places_of(path, bytes)
  local SCHEMA, RECORD, NODE_HEADER, PAGE_HEADER = 1, 9, 8, 16
  local places, names = {}, {}
  local dump = scratch.run("LD_PRELOAD= mdb_dump -n " .. scratch.quote(path))
  for key, value in dump:match("HEADER=END\n(.*)"):gmatch " (%x+)\n (%x+)\n" do
    local id, kind, number = tonumber(key:sub(1, 8), 16), tonumber(key:sub(9, 10), 16), tonumber(key:sub(11, 18), 16)
    local is_schema, stored = id == 0 and kind == SCHEMA, unhex(value)
    if is_schema then names[number] = stored:match '^{"schema":"([^"]+)"' end
    if is_schema or id > 0 and kind == RECORD then
      local found, first = {}, assert(bytes:find(stored, 1, true))
      while first do
        local before = bytes:sub(first - #key / 2, first - 1) == unhex(key) and #key / 2 + NODE_HEADER or PAGE_HEADER
        found[#found + 1], first = { first - before, first + #stored - 1 }, bytes:find(stored, first + 1, true)
      end
      places[is_schema and names[number] or names[id] .. " " .. number] = found
    end
  end
  return places
end

--- Makes it at `path`. `ask` gives its answers.
function sample.make(path, ask)
  local shop = assert(vitrine.open(path))
  fill(shop)
  local made = { answers = ask(shop), lines = sample.lines_of(shop) }
  shop:close()
  made.bytes, made.lock_file = scratch.read(path), scratch.read(path .. "-lock")
  made.places = places_of(path, made.bytes)
  return made
end

--- The names of the schemas and entities that the damage has not touched, nor their schema.
function sample.untouched(sound, bytes)
  local function is_whole(name)
    for _, place in ipairs(sound.places[name]) do
      if bytes:sub(place[1], place[2]) ~= sound.bytes:sub(place[1], place[2]) then return false end
    end
    return true
  end
  local names = {}
  for name in pairs(sound.lines) do names[name] = is_whole(name) and is_whole(name:match "%S+") or nil end
  return names
end

return sample
