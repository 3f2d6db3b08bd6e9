-- Restores the catalogs that the releases have stored. Beside each is what record.lua kept of it: its `lines`, its
-- `answers` at the moment `now`, and its `next_numbers`. Each mirror is of the cluster's catalog of its format.
local assert = require "luassert"
local vitrine = require "vitrine"
local checksum = require "spec.support.checksum"
local cluster = require "spec.support.cluster"
local fixture = require "spec.catalog.fixture"
local scratch = require "spec.support.scratch"

local kept = { FORMATS = {} }

for format in scratch.run("ls spec/formats"):gmatch("file%-(%d+)%.json") do
  table.insert(kept.FORMATS, tonumber(format))
end

local NAME = "spec%-" .. ("%x"):rep(16)

local function unpacked(name, ...)
  local text, status = scratch.run("gzip -dc spec/formats/" .. name:format(...))
  assert.equal(0, status)
  return text
end

local function record_of(kind, format, name)
  local text = unpacked("%s-%d.json.gz", kind, format)
  local record = vitrine.decode(name and text:gsub(NAME, name) or text)
  record.format = format
  record.next_numbers = vitrine.decode(unpacked("%s-%d.next.json.gz", kind, format))
  return record
end

--- Returns its path, and what was kept with it.
function kept.file(format)
  return scratch.write(fixture.folder() .. "/kept", unpacked("file-%d.vitrine.gz", format)), record_of("file", format)
end

local function restore(index)
  local definition = { mappings = index.mappings, aliases = index.aliases, settings = { number_of_shards = 2 } }
  assert.is_true(cluster.request("PUT", "/" .. index.name, definition).acknowledged)
  local lines = {}
  for i, document in ipairs(index.documents) do
    lines[i] = vitrine.encode { index = { _id = document.id } } .. "\n" .. vitrine.encode(document.source) .. "\n"
  end
  assert.is_false(cluster.request("POST", "/" .. index.name .. "/_bulk?refresh", table.concat(lines)).errors)
end

--- Returns its URL, and what was kept with it.
function kept.cluster(format)
  local name = cluster.name()
  local record = record_of("cluster", format, name)
  for _, index in ipairs(record.indexes) do
    restore(index)
  end
  return cluster.URL .. "/" .. name, record
end

--- Returns its path. Only the catalog's name in its note is changed, which is of one length.
function kept.mirror(format, url)
  local folder = fixture.folder()
  local bytes = unpacked("mirror-%d.vitrine.gz", format):gsub('(%z%z%z%z\2)({"commit":[^}]*})(........)',
    function(key, note, after)
      note = note:gsub(NAME, url:match("[^/]*$"))
      return key .. note .. (format > 1 and checksum(folder, key, note) or after)
    end)
  return scratch.write(folder .. "/mirror", bytes)
end

return kept
