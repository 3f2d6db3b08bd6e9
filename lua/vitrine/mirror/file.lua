-- Opens the file of a mirror, and refuses one that is anything else. Failures are raised.
local draft = require "vitrine.draft"
local failure = require "vitrine.failure"
local file_backend = require "vitrine.backend.file"
local head = require "vitrine.cluster.head"
local note = require "vitrine.mirror.note"

local file = {}

--- A cluster has several addresses, so a catalog is also known by its UUID.
local function is_of(cluster, held)
  for _, base in ipairs(cluster.client.hosts.given) do
    if held.location == base .. "/" .. cluster.name then
      return true
    end
  end
  local same_name, uuid = held.location:match("[^/]*$") == cluster.name, held.uuid or held.former_uuid
  return same_name and (not uuid or uuid == (head.find(cluster) or {}).uuid)
end

local function check_upstream(cluster, path, opened)
  local held = note.read(opened.reader)
  if not held then
    failure.raise(path .. " is a catalog of its own, and a mirror would overwrite it", "invalid_file")
  elseif not is_of(cluster, held) then
    failure.raise(("%s is a mirror of %s, not of %s"):format(path, held.location, cluster.location), "invalid_file")
  end
end

--- Nil if there is no file.
---@param cluster vitrine.Cluster
---@param path string
---@return vitrine.FileBackend?
function file.open(cluster, path)
  local opened, message, code = file_backend.open(path, { create = false })
  if not failure.check(opened, message, code ~= "not_found" and code or nil) then
    return nil
  end
  ---@cast opened -nil
  local succeeded, problem = pcall(check_upstream, cluster, path, opened)
  if not succeeded then
    opened:close()
    error(problem, 0)
  end
  return opened
end

--- It has its note from the moment that it exists, so no crash leaves what looks like an ordinary catalog.
---@param cluster vitrine.Cluster
---@param path string
---@return vitrine.FileBackend
function file.create(cluster, path)
  local existing = io.open(path, "rb")
  local is_empty = existing and existing:seek("end") == 0
  if existing then
    existing:close()
  end
  draft(path, is_empty, function() return note.encode(cluster.location) end)
  return file.open(cluster, path) or failure.raise(path .. " was removed as it was made", "not_found")
end

return file
