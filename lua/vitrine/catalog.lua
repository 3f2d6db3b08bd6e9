-- An open catalog. A call that fails returns `nil, message, code`; misuse raises.
local core = require "vitrine.core"
local alter = require "vitrine.alter"
local dry_run = require "vitrine.import.dry_run"
local expect = require "vitrine.expect"
local export = require "vitrine.export"
local failure = require "vitrine.failure"
local finally = require "vitrine.finally"
local import = require "vitrine.import"
local iterate = require "vitrine.iterate"
local migration = require "vitrine.migration"
local observe = require "vitrine.observe"
local transaction = require "vitrine.transaction"
local upkeep = require "vitrine.upkeep"

local catalog = {}

--- Where a catalog is kept (vitrine.backend). Only a mirror has the last three.
---@class vitrine.Backend
---@field reader any with the reading calls of vitrine.core.File
---@field kind? "file"|"cluster" who answers; a mirror's reader has `answered_by` instead
---@field begin fun(self, timeout: number): any, string?, vitrine.Code? gives what has the calls of vitrine.core.Writer
---@field close fun(self)
---@field sync? fun(self): boolean?, string?, vitrine.Code?
---@field follow? fun(self): boolean?, string?, vitrine.Code?
---@field status? fun(self): vitrine.Status?, string?, vitrine.Code?

---@class vitrine.Catalog
---@field package location string
---@field package backend vitrine.Backend? nil once it is closed
---@field package settings vitrine.Settings
---@field package writers table<vitrine.core.Writer, thread|true> the coroutine of each; an abandoned one is collected
local Catalog = {}
Catalog.__index = Catalog

---@return vitrine.Backend
local function backend_of(self)
  if getmetatable(self) ~= Catalog then
    error("a catalog expected; call its methods with a colon", 3)
  end
  return self.backend or error("the catalog is closed", 3)
end

---@class vitrine.QueryOptions
---@field timeout number? seconds

local QUERY_OPTIONS = { timeout = "positive number" }

local function read(reader, call, query, parameters, deadline)
  local result, message, code = reader[call](reader, query, parameters, deadline)
  if result then
    return result
  end
  return nil, message, code
end

--- `parameters` are by position for `?`, and by name for `@name`.
---@alias vitrine.Ask<R> fun(self: vitrine.Catalog, query: string|vitrine.Constraint, parameters: table?,
---  options: vitrine.QueryOptions?): R?, string?, vitrine.Code?

local function asking(call)
  return function(self, query, parameters, options)
    local backend, settings = backend_of(self), self.settings
    if type(query) ~= "string" or parameters ~= nil then
      expect.argument(call, 1, query, "query text or tree")
      expect.argument(call, 2, parameters, "table of parameters")
    end
    if options ~= nil then
      expect.options(call, 3, options, QUERY_OPTIONS)
    end
    local timeout = options and options.timeout or settings.query_timeout
    local deadline = timeout and core.clock() + timeout
    if settings.on_query then
      return observe(settings.on_query, backend, read, call, query, parameters, deadline)
    end
    return read(backend.reader, call, query, parameters, deadline)
  end
end

--- The response as a table.
---@type vitrine.Ask<table>
Catalog.query = asking "query"

--- The response with nothing built until it is read; see `vitrine.lazy`.
---@type vitrine.Ask<vitrine.Part>
Catalog.query_lazy = asking "query_lazy"

--- The response as JSON text.
---@type vitrine.Ask<string>
Catalog.query_json = asking "query_json"

--- How the query is understood.
---@type vitrine.Ask<string>
Catalog.explain = asking "explain"

--- An iterator over every record that matches, in the query's order and all from one commit. It raises a failure.
--- As with `io.lines`, the fourth result has `close`.
---@param query string|vitrine.Constraint
---@param parameters table?
---@return (fun(): table?)? next_record, any ...
function Catalog:each(query, parameters)
  local backend = backend_of(self)
  expect.argument("each", 1, query, "query text or tree")
  expect.argument("each", 2, parameters, "table of parameters")
  local walk, message, code = read(backend.reader, "walk", query, parameters)
  if not walk then
    return nil, message, code
  end
  return iterate.over(walk)
end

--- The whole entity, or nil with no message.
---@param entity_type string
---@param pk integer
---@return table? entity, string? message, vitrine.Code? code
function Catalog:get(entity_type, pk)
  local backend = backend_of(self)
  expect.argument("get", 1, entity_type, "string")
  expect.key("get", 2, pk)
  return backend.reader:get(entity_type, pk)
end

---@param entity_type string
---@return table? schema, string? message, vitrine.Code? code
function Catalog:schema(entity_type)
  local backend = backend_of(self)
  expect.argument("schema", 1, entity_type, "string")
  return backend.reader:schema(entity_type)
end

---@param entity_type string
---@return integer? count, string? message, vitrine.Code? code
function Catalog:count(entity_type)
  local backend = backend_of(self)
  expect.argument("count", 1, entity_type, "string")
  return backend.reader:count(entity_type)
end

---@class vitrine.Info
---@field location string
---@field format_version integer
---@field size integer bytes
---@field commit integer
---@field types { name: string, count: integer }[]

---@return vitrine.Info? info, string? message, vitrine.Code? code
function Catalog:info()
  local info, message, code = backend_of(self).reader:info()
  if not info then
    return nil, message, code
  end
  info.location = self.location
  return info
end

--- The names of the entity types, sorted.
---@return string[]? names, string? message, vitrine.Code? code
function Catalog:types()
  local info, message, code = backend_of(self).reader:info()
  if not info then
    return nil, message, code
  end
  local names = info.types --[[@as table]]
  for i, entity_type in ipairs(info.types) do
    names[i] = entity_type.name
  end
  return names
end

local function refuse_read_only(self)
  return nil, self.location .. ": the catalog was opened read-only", "read_only"
end

local function commit_after(writer, ...)
  failure.check(writer:commit())
  return ...
end

local function work_and_commit(writer, work, ...)
  return commit_after(writer, work(writer, ...))
end

local function end_writing(writing)
  writing.writers[writing.writer] = nil
  writing.writer:close()
end

--- Takes the write lock, and commits what `work(writer, ...)` does unless that raises.
---@return any ...
local function write(self, lock_timeout, work, ...)
  finally.sweep() -- nginx gives the coroutine of an ended request to another
  local thread = coroutine.running() or true
  for _, writing in pairs(self.writers) do
    if writing == thread then
      error("a transaction is open on this catalog; write through it", 2)
    end
  end
  if self.settings.read_only then
    return refuse_read_only(self)
  end
  local writer, message, code = migration.begin(self.backend, lock_timeout or self.settings.lock_timeout)
  if not writer then
    return nil, message, code
  end
  self.writers[writer] = thread
  local writing = { writers = self.writers, writer = writer, close = end_writing }
  return failure.from_pcall(finally.pcall({ writing }, work_and_commit, writer, work, ...))
end

local TRANSACTION_OPTIONS = { lock_timeout = "number" }

--- Commits if `work` returns, and rolls back if it raises. Returns true and the results of `work`.
---@param work fun(tx: vitrine.Transaction): ...
---@param options { lock_timeout: number? }?
---@return true? committed, any ...
function Catalog:transaction(work, options)
  backend_of(self)
  expect.argument("transaction", 1, work, "function")
  expect.options("transaction", 2, options, TRANSACTION_OPTIONS)
  return write(self, options and options.lock_timeout, transaction.run, work)
end

--- One call of a transaction's, as a transaction of its own.
local function write_one(self, method, first, second, third)
  return write(self, nil, function(writer)
    return select(2, transaction.run(writer, function(tx) return tx[method](tx, first, second, third) end))
  end)
end

--- Of a stored type, it changes only what it names, unless it is to `replace` the schema.
---@param schema table
---@param options { replace: boolean? }?
---@return true? defined, string? message, vitrine.Code? code
function Catalog:define(schema, options)
  backend_of(self)
  expect.argument("define", 1, schema, "table")
  expect.options("define", 2, options, transaction.DEFINE_OPTIONS)
  return write_one(self, "define", schema, options)
end

---@param entity table
---@return integer? pk, string? message, vitrine.Code? code
function Catalog:upsert(entity)
  backend_of(self)
  expect.argument("upsert", 1, entity, "table")
  return write_one(self, "upsert", entity)
end

---@param entity_type string
---@param pk integer
---@param change fun(entity: table)
---@return true? updated, string? message, vitrine.Code? code
function Catalog:update(entity_type, pk, change)
  backend_of(self)
  expect.argument("update", 1, entity_type, "string")
  expect.key("update", 2, pk)
  expect.argument("update", 3, change, "function")
  return write_one(self, "update", entity_type, pk, change)
end

---@param entity_type string
---@param pk integer
---@return boolean? existed, string? message, vitrine.Code? code
function Catalog:delete(entity_type, pk)
  backend_of(self)
  expect.argument("delete", 1, entity_type, "string")
  expect.key("delete", 2, pk)
  return write_one(self, "delete", entity_type, pk)
end

---@param entity_type string
---@param name string
---@param new_name string
---@return true? renamed, string? message, vitrine.Code? code
function Catalog:rename_field(entity_type, name, new_name)
  backend_of(self)
  expect.argument("rename_field", 1, entity_type, "string")
  expect.argument("rename_field", 2, name, "string")
  expect.argument("rename_field", 3, new_name, "string")
  return write_one(self, "rename_field", entity_type, name, new_name)
end

---@param entity_type string
---@param name string
---@return true? dropped, string? message, vitrine.Code? code
function Catalog:drop_field(entity_type, name)
  backend_of(self)
  expect.argument("drop_field", 1, entity_type, "string")
  expect.argument("drop_field", 2, name, "string")
  return write_one(self, "drop_field", entity_type, name)
end

---@param entity_type string
---@param name string
---@param wider vitrine.Widening
---@return true? widened, string? message, vitrine.Code? code
function Catalog:widen_field(entity_type, name, wider)
  backend_of(self)
  expect.argument("widen_field", 1, entity_type, "string")
  expect.argument("widen_field", 2, name, "string")
  expect.options("widen_field", 3, wider or false, alter.WIDENING)
  return write_one(self, "widen_field", entity_type, name, wider)
end

--- Loads schemas and entities, all or nothing.
---@param source vitrine.ImportSource|table a list of sources, or of records
---@param options vitrine.ImportOptions?
---@return vitrine.Imported? counts, string? message, vitrine.Code? code
function Catalog:import(source, options)
  local backend = backend_of(self)
  expect.argument("import", 1, source, "path, file, iterator or list")
  expect.options("import", 2, options, import.OPTIONS)
  local sources = import.sources_of(source)
  for _, one in ipairs(sources) do
    expect.argument("import", 1, one, "path, file or function")
  end
  if options and options.dry_run then
    return dry_run(migration.exporter(backend), self.location, sources, options)
  end
  return write(self, options and options.lock_timeout, import.run, sources, options or {})
end

--- Writes one commit as a catalog file.
---@param sink string|file*|fun(line: string): any, string?
---@return true? exported, string? message, vitrine.Code? code
function Catalog:export(sink)
  local backend = backend_of(self)
  expect.argument("export", 1, sink, "path, file or function")
  return export(migration.exporter(backend), sink)
end

local BACKUP_OPTIONS = { replace = "boolean" }

--- Makes a compact catalog file from one commit.
---@param path string
---@param options { replace: boolean? }?
---@return { schemas: integer, entities: integer }? counts, string? message, vitrine.Code? code
function Catalog:backup(path, options)
  local backend = backend_of(self)
  expect.argument("backup", 1, path, "string")
  expect.options("backup", 2, options, BACKUP_OPTIONS)
  return upkeep.back_up(migration.exporter(backend), self.location, path, options and options.replace)
end

--- Verifies the indexes against the records. Fails with `storage`, and says which do not match.
---@return { entities: integer }? counts, string? message, vitrine.Code? code
function Catalog:check()
  return upkeep.check(backend_of(self).reader, self.location)
end

--- Brings a catalog of an older format to the current one now, and not with its next write. The second result
--- is the format that it had, if that was an older one.
---@return true? upgraded, integer|string|nil format_or_message, vitrine.Code? code
function Catalog:upgrade()
  local backend = backend_of(self)
  if self.settings.read_only then
    return refuse_read_only(self)
  end
  return migration.upgrade(backend, self.settings.lock_timeout)
end

--- Brings a mirror up to date now. Any other catalog is.
---@return boolean? is_current, string? message, vitrine.Code? code
function Catalog:sync()
  local backend = backend_of(self)
  if not backend.sync then
    return true
  end
  return backend:sync()
end

--- One round of following for a mirror's file. False while another process does that.
---@return boolean? has_followed, string? message, vitrine.Code? code
function Catalog:follow()
  local backend = backend_of(self)
  if not backend.follow then
    return true
  end
  return backend:follow()
end

---@class vitrine.Status
---@field commit integer? that reads see; nil while a mirror is empty
---@field lag number? seconds since that was known to be the latest; nil if it never was
---@field error string? why the last try to follow failed

---@return vitrine.Status? status, string? message, vitrine.Code? code
function Catalog:status()
  local backend = backend_of(self)
  if backend.status then
    return backend:status()
  end
  local info, message, code = backend.reader:info()
  return info and { commit = info.commit, lag = 0 }, message, code
end

--- Also ends a transaction that is open on it, which keeps nothing.
function Catalog:close()
  if getmetatable(self) == Catalog and not self.backend then
    return
  end
  local backend = backend_of(self)
  self.backend = nil
  for writer in pairs(self.writers) do
    writer:close()
  end
  backend:close()
end

Catalog.__close = Catalog.close
expect.no_more_arguments(Catalog)

function Catalog:__tostring()
  return ("catalog %s%s"):format(self.location, self.backend and "" or " (closed)")
end

---@param location string
---@param backend vitrine.Backend
---@param settings vitrine.Settings
---@return vitrine.Catalog
function catalog.new(location, backend, settings)
  local writers = setmetatable({}, { __mode = "kv" })
  return setmetatable({ location = location, backend = backend, settings = settings, writers = writers }, Catalog)
end

return catalog
