-- Feeds files and iterators to a writer, a block or a record at a time. See docs/current.md for what the options do.
-- Six laws hold for every format, and spec/catalog/import/laws_spec.lua tests them:
--   1. a file that comes twice makes one commit
--   2. the order of its products changes only keys
--   3. after a sync, shoppers see what a fresh import would show
--   4. a feed cut from an export's columns changes nothing
--   5. currencies, and languages after the first, may come in any order
--   6. each cell is stored, or its column or row is in the report
local core = require "vitrine.core"
local failure = require "vitrine.failure"
local open_file = require "vitrine.import.files"
local records_of = require("vitrine.import.records").new
local report_of = require("vitrine.import.report").new
local settings = require "vitrine.import.settings"
local store_of = require("vitrine.import.store").new

local check = failure.check

local import = {}

---@alias vitrine.ImportSource string|file*|fun(): table?, string?
---@alias vitrine.Progress { entities: integer, bytes: integer, total_bytes: integer? }

---@class vitrine.ImportOptions
---@field replace boolean?
---@field sync boolean?
---@field delete_limit number? the percentage that `sync` may delete
---@field update_only boolean?
---@field merge boolean?
---@field dry_run boolean?
---@field on_progress fun(progress: vitrine.Progress)?
---@field lock_timeout number?
---@field encoding string?
---@field currency string? of a sheet's prices
---@field map vitrine.ColumnMap?
---@field decimal string? a sheet's decimal mark
---@field variants boolean? marks the fields of variants `varies`, even if the sheet has none
---@field zone string? of a sheet's times that name none
---@field prices "net"|"gross"? whether a sheet's amounts are without tax
---@field tax_rate number? where no column gives one
---@field language string? of a sheet's texts

--- Within a transaction.
import.TRANSACTION_OPTIONS = {
  replace = "boolean", sync = "boolean", delete_limit = "number", update_only = "boolean", merge = "boolean",
  on_progress = "function", encoding = "string", currency = "string", map = "table", decimal = "string",
  variants = "boolean", language = "string", zone = "string", prices = "string", tax_rate = "number",
}

import.OPTIONS = { lock_timeout = "number", dry_run = "boolean" }
for name, kind in pairs(import.TRANSACTION_OPTIONS) do
  import.OPTIONS[name] = kind
end

local RECORDS_BETWEEN_REPORTS = 1000

---@class vitrine.Importing
---@field writer vitrine.core.Writer
---@field options vitrine.ImportOptions
---@field store vitrine.import.Store
---@field report vitrine.import.Report
---@field exports { currencies: table, other_currencies: table, labels: string[], composites: table }[] whole ranges
---@field product_keys table<string, integer>? by code, of those that sheets have written, if that will be asked
---@field has_more boolean other sources follow this one
---@field opened table<any, { close: function }> is closed at the end
---@field used_labels vitrine.import.Uses those that sheets have named
---@field replaced_products table? the schema that they had
---@field listed_types table<string, boolean> those that sources other than sheets have entities of
---@field named table<string, vitrine.Bitmap> by type, the stored entities that a source has had
---@field schemas integer
---@field entities integer of the sources that have ended
---@field bytes integer
---@field total_bytes integer?

---@param importing vitrine.Importing
---@param entities integer of the current source
local function show_progress(importing, entities)
  if importing.options.on_progress then
    importing.options.on_progress {
      entities = importing.entities + entities, bytes = importing.bytes, total_bytes = importing.total_bytes,
    }
  end
end

local function read_sheet(importing, sheet)
  local bytes_before = importing.bytes
  importing.opened[sheet] = sheet.core
  return require("vitrine.import.products")(importing, sheet, function(entities, share_done)
    importing.bytes = bytes_before + math.floor(sheet.size * share_done)
    show_progress(importing, entities)
  end)
end

local function read_json(importing, records, next_block)
  for block, size in next_block do
    for _, found in ipairs(records and check(importing.writer:split_text(block)) or {}) do
      records:add(found.record, found.line)
    end
    if block == "" then
      return
    end
    importing.bytes = importing.bytes + size
    show_progress(importing, records and records.entities or check(importing.writer:import_text(block)))
  end
end

--- A copy, as it will be kept for a while and changed.
local function copy_of(record, count)
  local json, problem = core.encode(record)
  if not json or type(record) ~= "table" then
    failure.raise(("record %d: %s"):format(count, problem or "expected an object"), "invalid_entity")
  end
  return (check(core.decode(json --[[@as string]])))
end

--- An iterator fails as Lua's own functions do, with nil and a message.
local function read_records(importing, records, next_record)
  local count = 0
  while true do
    local record, problem = next_record()
    count = count + 1
    if not record and type(problem) == "string" then
      failure.raise(("record %d: %s"):format(count, problem), "invalid_file")
    elseif record == nil then
      return
    elseif records then
      records:add(copy_of(record, count), count)
    end
    local entities = records and records.entities or check(importing.writer:import_record(record))
    if count % RECORDS_BETWEEN_REPORTS == 0 then
      show_progress(importing, entities)
    end
  end
end

--- Records go straight to the engine, unless they must first be compared with what is stored.
local function read_entities(importing, name, place, read, next_piece)
  check(importing.writer:begin_source(place))
  local records = (importing.options.merge or importing.options.update_only) and records_of(importing, name, place)
  read(importing, records, next_piece)
  if records then
    records:flush()
  end
  local entities, schemas = check(importing.writer:end_source())
  return records or { entities = entities, schemas = schemas }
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

local function read_source(importing, source, file)
  local name = file and source or source == io.stdin and "stdin" or "file"
  local content = type(source) ~= "function" and open_file(file or source, name, importing.options.encoding)
  local was_sheet = type(content) == "table"
  local counts = was_sheet and read_sheet(importing, content)
    or content and read_entities(importing, name, name .. ":", read_json, content)
    or read_entities(importing, "records", "record ", read_records, source)
  importing.entities, importing.schemas = importing.entities + counts.entities, importing.schemas + counts.schemas
  for entity_type, outcomes in pairs((check(importing.writer:take_outcomes()))) do
    importing.report:add(entity_type, outcomes)
    local none = core.bitmap {}
    importing.named[entity_type] = (outcomes.changed or none) + (outcomes.unchanged or none)
      - (entity_type == "product" and counts.unlisted or none) + (importing.named[entity_type] or none)
    importing.listed_types[entity_type] = importing.listed_types[entity_type] or not was_sheet or nil
  end
  importing.product_keys = was_sheet and importing.product_keys or nil -- records may have changed their codes
end

local function read_sources(writer, sources, options, opened)
  settings.check(options)
  local importing = {
    writer = writer, options = options, store = store_of(writer, options.replace == true), report = report_of(),
    exports = {}, named = {}, used_labels = {}, opened = opened,
    listed_types = {}, schemas = 0, entities = 0, bytes = 0, total_bytes = open_sources(sources, opened),
    replaced_products = options.replace and check(writer:schema("product")) or nil,
  }
  local replaced_types = options.replace and check(writer:drop_all()) or 0
  for i, source in ipairs(sources) do
    importing.has_more = i < #sources
    read_source(importing, source, opened[i])
  end
  if replaced_types > 0 and importing.schemas == 0 then -- as a failed download or export leaves it
    failure.raise("the source is empty, so replacing would delete everything; to do that, drop the catalog",
      "invalid_file")
  elseif options.sync and importing.entities == 0 then
    failure.raise("the source is empty, or none of it was found, so a sync would delete everything", "invalid_file")
  elseif options.sync then
    require("vitrine.import.sync").delete_the_rest(importing)
  end
  return importing.report:finish(importing.schemas, importing.entities)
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
