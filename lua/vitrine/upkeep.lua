-- What an operator does to any catalog while it is in use: back it up, and check it.
local core = require "vitrine.core"
local address = require "vitrine.cluster.address"
local copy = require "vitrine.copy"
local draft = require "vitrine.draft"
local failure = require "vitrine.failure"
local file_backend = require "vitrine.backend.file"
local finally = require "vitrine.finally"
local migration = require "vitrine.migration"

local check = failure.check

local upkeep = {}

local SHOWN_PROBLEMS, LOCK_SECONDS = 10, 30
local ADVICE = "a backup is built from the records alone, and with --salvage from those that are sound"

local function refuse_taken(path)
  failure.raise(path .. " exists; a backup replaces only a catalog, and only when it is told to", "invalid_file")
end

--- Takes the write lock of the catalog that is to be replaced, so that no commit is acknowledged and then lost with it,
--- and tells which versions it has used. One that is too damaged for that is replaced all the same.
local function take_over(path, closing)
  local former = file_backend.open(path, { create = false })
  closing[#closing + 1] = former
  local writer, message, code
  if former then
    migration.upgrade(former, LOCK_SECONDS)
    writer, message, code = former:lock(LOCK_SECONDS, true)
  end
  closing[#closing + 1] = check(writer, message, code == "lock_timeout" and code or nil)
  return writer and writer:drop_all() and writer:versions() or ""
end

local function back_up(open_export, location, path, replace)
  if address.is_url(path) then
    failure.raise(address.shown(path) .. ": a backup is a file; to fill a cluster, export and import", "invalid_file")
  end
  local existing = io.open(path, "rb")
  if existing and existing:close() and not (replace and check(core.is_catalog_file(path))) then
    refuse_taken(path)
  elseif existing and check(core.is_same_file(path, location)) then
    failure.raise(path .. " is the catalog itself, and commits made meanwhile would be lost", "invalid_file")
  end
  local export, counts = check(open_export()), nil
  local closing = { export }
  local succeeded, outcome = finally.pcall(closing, draft, path, replace, function(writer)
    counts = copy(export, writer, location)
    for name, list in pairs(export.losses and check(export:losses()) or {}) do
      counts[name] = list
    end
    check(writer:add_versions(existing and take_over(path, closing) or ""))
  end)
  if not succeeded then
    error(outcome, 0)
  end
  return outcome and counts or refuse_taken(path)
end

---@param reader vitrine.Exporter
---@param location string
---@param path string
---@param replace boolean?
---@return { schemas: integer, entities: integer }? counts, string? message, vitrine.Code? code
function upkeep.back_up(reader, location, path, replace)
  return failure.from_pcall(pcall(back_up, function() return reader:export() end, location, path, replace))
end

---@class vitrine.Salvaged
---@field schemas integer that were copied
---@field entities integer
---@field problems string[] with the file's pages
---@field lost vitrine.SomeEntities[]
---@field doubtful vitrine.SomeEntities[] that were copied, but may since have been changed or deleted
---@field may_lack_more boolean the damage hides what the catalog had, so `lost` may not be all

--- A type whose schema is lost has no name, and the keys are those that are known.
---@alias vitrine.SomeEntities { type: string?, count: integer, keys: integer[] }

--- Backs up what is sound in a file, which need not open.
---@param location string
---@param path string
---@param replace boolean?
---@return vitrine.Salvaged? counts, string? message, vitrine.Code? code
function upkeep.salvage(location, path, replace)
  if address.is_url(location) then
    return nil, address.shown(location) .. ": only a file can be salvaged", "invalid_file"
  end
  local function salvage(only_certain)
    local function open_export() return migration.salvaged((check(core.open_salvage(location, only_certain)))) end
    return failure.from_pcall(pcall(back_up, open_export, location, path, replace))
  end
  local counts, message, code = salvage(false)
  if code == "invalid_entity" then -- those of different commits need not fit together, as nodes of a tree
    return salvage(true)
  end
  return counts, message, code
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
  return nil, ("%s is damaged; %s:\n  %s%s"):format(location, ADVICE, shown, more), "storage"
end

return upkeep
