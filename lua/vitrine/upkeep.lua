-- What an operator does to any catalog while it is in use: back it up, and check it.
local core = require "vitrine.core"
local address = require "vitrine.cluster.address"
local copy = require "vitrine.copy"
local draft = require "vitrine.draft"
local failure = require "vitrine.failure"

local check = failure.check

local upkeep = {}

local SHOWN_PROBLEMS = 10

local function refuse_taken(path)
  failure.raise(path .. " exists; a backup replaces only a catalog, and only when it is told to", "invalid_file")
end

local function back_up(reader, location, path, replace)
  if address.is_url(path) then
    failure.raise(address.shown(path) .. ": a backup is a file; to fill a cluster, export and import", "invalid_file")
  end
  local existing = io.open(path, "rb")
  if existing and existing:close() and not (replace and check(core.is_catalog_file(path))) then
    refuse_taken(path)
  elseif existing and check(core.is_same_file(path, location)) then
    failure.raise(path .. " is the catalog itself, and commits made meanwhile would be lost", "invalid_file")
  end
  local export, counts = check(reader:export()), nil
  local succeeded, outcome = pcall(draft, path, replace, function(writer)
    counts = copy(export, writer, location)
  end)
  export:close()
  if not succeeded then
    error(outcome, 0)
  end
  return outcome and counts or refuse_taken(path)
end

---@param reader vitrine.core.File
---@param location string
---@param path string
---@param replace boolean?
---@return { schemas: integer, entities: integer }? counts, string? message, vitrine.Code? code
function upkeep.back_up(reader, location, path, replace)
  return failure.from_pcall(pcall(back_up, reader, location, path, replace))
end

---@param reader vitrine.core.File
---@param location string
---@return { entities: integer }? counts, string? message, vitrine.Code? code
function upkeep.check(reader, location)
  local findings, message, code = reader:check()
  if not findings then
    return nil, message, code
  elseif #findings.problems == 0 then
    return { entities = findings.entities }
  end
  local shown = table.concat(findings.problems, "\n  ", 1, math.min(#findings.problems, SHOWN_PROBLEMS))
  local more = #findings.problems > SHOWN_PROBLEMS and "\n  and more" or ""
  return nil, ("%s is damaged; a backup is built from the records alone:\n  %s%s"):format(location, shown, more),
    "storage"
end

return upkeep
