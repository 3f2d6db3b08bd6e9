-- Catalogs for one example each, and the assertions that these specs share. Call `clean_up` after each example.
local assert = require "luassert"
local backend = require "spec.support.backend"
local scratch = require "spec.support.scratch"

local fixture = { EXAMPLE_SHOP = "examples/shop/catalog.jsonl" }

local chores = {}

local function later(chore)
  chores[#chores + 1] = chore
end

function fixture.clean_up()
  while #chores > 0 do
    table.remove(chores)()
  end
  backend.clean()
end

fixture.location = backend.location

function fixture.folder()
  local folder = scratch.folder()
  later(function() scratch.remove(folder) end)
  return folder
end

--- The path of a new file with these lines.
function fixture.file(name, lines)
  return scratch.write(fixture.folder() .. "/" .. name, table.concat(lines, "\n") .. "\n")
end

--- The first result of a call that must succeed.
function fixture.ok(result, message, code)
  if not result then
    error(("the call failed: %s (%s)"):format(tostring(message), tostring(code)), 2)
  end
  return result
end

function fixture.open(location, options)
  local catalog = fixture.ok(backend.open(location or fixture.location(), options))
  later(function() catalog:close() end)
  return catalog
end

--- An iterator over a list of records.
function fixture.each(records)
  local i = 0
  return function()
    i = i + 1
    return records[i]
  end
end

--- A new catalog that holds these schemas and entities.
function fixture.with(records, location)
  local catalog = fixture.open(location)
  fixture.ok(catalog:import(fixture.each(records)))
  return catalog
end

function fixture.example_shop(location)
  local catalog = fixture.open(location)
  fixture.ok(catalog:import(fixture.EXAMPLE_SHOP))
  return catalog
end

--- All that a catalog holds, as the lines of its export.
function fixture.contents(catalog)
  local lines = {}
  fixture.ok(catalog:export(function(line) lines[#lines + 1] = line:gsub("\n$", "") end))
  return lines
end

--- The same, less the versions, which go on through a replacing import.
function fixture.data(catalog)
  local lines = fixture.contents(catalog)
  for i, line in ipairs(lines) do lines[i] = line:gsub(',"version":%d+', "", 1) end
  return lines
end

function fixture.keys(response)
  local keys = {}
  for i, record in ipairs(response.records) do
    keys[i] = record.pk
  end
  return keys
end

--- The keys of the first 1,000 products that pass a filter.
function fixture.matching(catalog, filter, params)
  local query = ("query(entities('product'), filterBy(%s), require(page(1, 1000)))"):format(filter)
  return fixture.keys(fixture.ok(catalog:query(query, params)))
end

--- Asserts that a call gave `nil, message, code`, with each of `phrases` (a string or a list) in the message.
function fixture.fails(code, phrases, result, message, actual_code)
  assert.is_nil(result, "the call should have failed with " .. code)
  assert.equal(code, actual_code, message)
  for _, phrase in ipairs(type(phrases) == "table" and phrases or { phrases }) do
    assert.matches(phrase, message, 1, true)
  end
end

local function place_of_mark(marked)
  local before = marked:match("^[^^]*")
  local _, breaks = before:gsub("\n", "")
  local _, characters = before:match("[^\n]*$"):gsub("[^\128-\191]", "")
  return ("line %d, column %d: "):format(breaks + 1, characters + 1)
end

--- Asserts that a query is refused at the place that ^ marks in it, with each of `phrases` in the message.
function fixture.refuses(catalog, marked, phrases)
  local query = marked:gsub("%^", "")
  for _, method in ipairs { "query", "query_json", "explain" } do
    fixture.fails("invalid_query", { place_of_mark(marked), phrases[1], phrases[2] }, catalog[method](catalog, query))
  end
end

return fixture
