-- Feeds files and iterators to a writer, a block or a record at a time.
local core = require "vitrine.core"
local failure = require "vitrine.failure"

local check = failure.check

local import = {}

---@alias vitrine.ImportSource string|file*|fun(): table?
---@alias vitrine.Progress { entities: integer, bytes: integer, total_bytes: integer? }

---@class vitrine.ImportOptions
---@field replace boolean?
---@field on_progress fun(progress: vitrine.Progress)?
---@field lock_timeout number?
---@field encoding string?
---@field currency string? of a sheet's prices
---@field map vitrine.ColumnMap?
---@field decimal string? a sheet's decimal mark

---@alias vitrine.Imported { schemas: integer, entities: integer, ignored_columns: string[]? }

import.OPTIONS = {
  replace = "boolean", on_progress = "function", lock_timeout = "number",
  encoding = "string", currency = "string", map = "table", decimal = "string",
}

local BLOCK_BYTES, RECORDS_BETWEEN_REPORTS, MOST_BLOCKS_HELD = 1024 * 1024, 1000, 1024

---@class vitrine.Importing
---@field writer vitrine.core.Writer
---@field options vitrine.ImportOptions
---@field store vitrine.csv.Store?
---@field schemas integer
---@field entities integer of the sources that have ended
---@field bytes integer
---@field total_bytes integer?

---@param importing vitrine.Importing
---@param entities integer of the current source
local function report(importing, entities)
  if importing.options.on_progress then
    importing.options.on_progress {
      entities = importing.entities + entities, bytes = importing.bytes, total_bytes = importing.total_bytes,
    }
  end
end

local function end_source(importing)
  local entities, schemas = check(importing.writer:end_source())
  return { entities = entities, schemas = schemas }
end

local function read_block(file, name)
  local block, problem = file:read(BLOCK_BYTES)
  return problem and failure.raise(name .. ": " .. problem, "invalid_file") or block
end

--- All of a file that begins with `block`, as UTF-8, and how many bytes it had.
local function whole_text(block, file, name, encoding)
  local blocks = { block }
  while blocks[#blocks] and #blocks[#blocks] == BLOCK_BYTES do
    if #blocks > MOST_BLOCKS_HELD then
      failure.raise(name .. ": CSV, or text in another encoding, may take 1 GiB at most; split the file", "limit")
    end
    blocks[#blocks + 1] = read_block(file, name) or ""
  end
  local bytes = table.concat(blocks)
  local text, is_whole = check(core.to_utf8(bytes, encoding or "UTF-8"))
  local zero = text:find("\0", 1, true)
  if zero or not is_whole then
    local _, line_breaks = text:sub(1, zero):gsub("\r\n", "\n"):gsub("[\r\n]", "")
    failure.raise(("%s:%d: this is not %s; name the file's encoding with --encoding, such as windows-1252 or utf-16")
      :format(name, line_breaks + 1, encoding or "UTF-8"), "invalid_file")
  end
  return text, #bytes
end

--- By its name, or else by how it begins.
local function is_sheet(name, start)
  local extension = (name:match("%.(%a+)$") or ""):lower()
  return extension == "csv" or extension == "tsv"
    or not extension:find("json") and start:find("^[%s\239\187\191]*[^%s\239\187\191{[]") ~= nil
end

local function read_sheet(importing, text, size, name)
  local csv, bytes_before = require "vitrine.csv", importing.bytes
  importing.store = importing.store or csv.store(importing.writer, importing.options.replace == true)
  return csv.import(importing.store, text, name, importing.options, function(entities, share_done)
    importing.bytes = bytes_before + math.floor(size * share_done)
    report(importing, entities)
  end)
end

---@return vitrine.Imported
local function read_file(importing, file, name)
  local block, encoding = read_block(file, name) or "", importing.options.encoding
  local size = #block
  if block:find("^PK\3\4") or block:find("^\31\139") or block:find("^\208\207\17\224") then
    failure.raise(name .. ": this is a workbook or an archive; save it as CSV, or unpack it", "invalid_file")
  elseif encoding or is_sheet(name, block) then
    block, size = whole_text(block, file, name, encoding)
    if is_sheet(name, block) then
      return read_sheet(importing, block, size, name)
    end
  end
  check(importing.writer:begin_source(name .. ":"))
  while block do
    importing.bytes = importing.bytes + size
    for first = 1, #block, BLOCK_BYTES do
      report(importing, (check(importing.writer:import_text(block:sub(first, first + BLOCK_BYTES - 1)))))
    end
    block = not encoding and read_block(file, name)
    size = block and #block or 0
  end
  return end_source(importing)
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
  return end_source(importing)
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
  local importing = { writer = writer, options = options, schemas = 0, entities = 0, bytes = 0 }
  importing.total_bytes = open_sources(sources, opened)
  local replaced_types = options.replace and check(writer:drop_all()) or 0
  local ignored, is_ignored = {}, {}
  for i, source in ipairs(sources) do
    local name = opened[i] and source or source == io.stdin and "stdin" or "file"
    local read = type(source) == "function" and read_records(importing, source)
      or read_file(importing, opened[i] or source, name)
    importing.entities, importing.schemas = importing.entities + read.entities, importing.schemas + read.schemas
    for _, header in ipairs(read.ignored_columns or {}) do
      ignored[#ignored + 1], is_ignored[header] = not is_ignored[header] and header or nil, true
    end
  end
  if replaced_types > 0 and importing.schemas == 0 then -- as a failed download or export leaves it
    failure.raise("the source is empty, so replacing would delete everything; to do that, drop the catalog",
      "invalid_file")
  end
  return { schemas = importing.schemas, entities = importing.entities, ignored_columns = ignored[1] and ignored }
end

--- Raises a failure.
---@param writer vitrine.core.Writer
---@param sources vitrine.ImportSource[]
---@param options vitrine.ImportOptions
---@return vitrine.Imported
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
