-- Feeds files and iterators to a writer, a block or a record at a time.
local failure = require "vitrine.failure"

local check = failure.check

local import = {}

---@alias vitrine.ImportSource string|file*|fun(): table?
---@alias vitrine.Progress { entities: integer, bytes: integer, total_bytes: integer? }

---@class vitrine.ImportOptions
---@field replace boolean?
---@field on_progress fun(progress: vitrine.Progress)?
---@field lock_timeout number?

local BLOCK_BYTES, RECORDS_BETWEEN_REPORTS = 1024 * 1024, 1000

---@class vitrine.Importing
---@field writer vitrine.core.Writer
---@field on_progress fun(progress: vitrine.Progress)?
---@field schemas integer
---@field entities integer of the sources that have ended
---@field bytes integer
---@field total_bytes integer?

---@param importing vitrine.Importing
---@param entities integer of the current source
local function report(importing, entities)
  if importing.on_progress then
    importing.on_progress {
      entities = importing.entities + entities, bytes = importing.bytes, total_bytes = importing.total_bytes,
    }
  end
end

local function read_file(importing, file, name)
  check(importing.writer:begin_source(name .. ":"))
  while true do
    local block, problem = file:read(BLOCK_BYTES)
    if problem then
      failure.raise(name .. ": " .. problem, "invalid_file")
    elseif not block then
      return
    end
    importing.bytes = importing.bytes + #block
    report(importing, (check(importing.writer:import_text(block))))
  end
end

local function read_records(importing, next_record)
  check(importing.writer:begin_source("record "))
  local count = 0
  for record in next_record do
    local entities = check(importing.writer:import_record(record))
    count = count + 1
    if count % RECORDS_BETWEEN_REPORTS == 0 then
      report(importing, entities)
    end
  end
end

--- Nil for a pipe or an iterator.
local function bytes_left(source)
  local position = io.type(source) and source:seek()
  local size = position and source:seek("end")
  return size and source:seek("set", position) and size - position
end

--- All are opened first, so that a mistyped path fails at once.
local function open_sources(sources, opened)
  local total_bytes = 0 ---@type integer?
  for i, source in ipairs(sources) do
    if type(source) == "string" then
      local file, problem = io.open(source, "rb")
      opened[i] = file or failure.raise(problem --[[@as string]], "invalid_file")
    end
    local size = bytes_left(opened[i] or source)
    total_bytes = size and total_bytes and total_bytes + size
  end
  return total_bytes
end

local function read_sources(writer, sources, options, opened)
  local importing = { writer = writer, on_progress = options.on_progress, schemas = 0, entities = 0, bytes = 0 }
  importing.total_bytes = open_sources(sources, opened)
  local replaced_types = options.replace and check(writer:drop_all()) or 0
  for i, source in ipairs(sources) do
    if type(source) == "function" then
      read_records(importing, source)
    else
      read_file(importing, opened[i] or source, opened[i] and source or source == io.stdin and "stdin" or "file")
    end
    local entities, schemas = check(writer:end_source())
    importing.entities, importing.schemas = importing.entities + entities, importing.schemas + schemas
  end
  if replaced_types > 0 and importing.schemas == 0 then -- as a failed download or export leaves it
    failure.raise("the source is empty, so replacing would delete everything; to do that, drop the catalog",
      "invalid_file")
  end
  return { schemas = importing.schemas, entities = importing.entities }
end

--- Raises a failure.
---@param writer vitrine.core.Writer
---@param sources vitrine.ImportSource[]
---@param options vitrine.ImportOptions
---@return { schemas: integer, entities: integer }
function import.run(writer, sources, options)
  local opened = {}
  local succeeded, outcome = pcall(read_sources, writer, sources, options, opened)
  for _, file in pairs(opened) do
    file:close()
  end
  return succeeded and outcome or error(outcome, 0)
end

--- A list holds either sources or records. One that is a record itself is taken as such, not as an empty list.
---@param source any
---@return any[] sources
function import.sources_of(source)
  if type(source) ~= "table" then
    return { source }
  elseif source[1] ~= nil and type(source[1]) ~= "table" then
    return source
  end
  local records, taken = source[1] == nil and next(source) and { source } or source, 0
  return {
    function()
      taken = taken + 1
      return records[taken]
    end,
  }
end

return import
