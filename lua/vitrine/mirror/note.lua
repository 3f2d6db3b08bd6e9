-- What a mirror says of itself, inside the file and in the same commit as the data.
local core = require "vitrine.core"
local failure = require "vitrine.failure"
local migration = require "vitrine.migration"

local note = {}

---@class vitrine.mirror.Note
---@field location string of the catalog that it mirrors
---@field uuid string? these three are missing until the first copy is whole
---@field commit integer?
---@field token string?
---@field former_uuid string? in their place in an older format, which counts as empty until it is copied afresh

--- Nil for an ordinary catalog. Raises a failure.
---@param file vitrine.core.File
---@return vitrine.mirror.Note?
function note.read(file)
  local text, is_older = failure.check(migration.upstream(file))
  local held = text and failure.check(core.decode(text)) or nil
  return held and is_older and { location = held.location, former_uuid = held.uuid } or held
end

---@param location string
---@param head vitrine.cluster.Head?
---@return string
function note.encode(location, head)
  local fields = head and { uuid = head.uuid, commit = head.commit, token = head.token } or {}
  fields.location = location
  return core.encode(fields) --[[@as string]]
end

---@param held vitrine.mirror.Note
---@param head vitrine.cluster.Head
---@return boolean
function note.is_at(held, head)
  return held.uuid == head.uuid and held.commit == head.commit and held.token == head.token
end

return note
