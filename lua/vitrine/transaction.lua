-- What the function of a transaction is given. A call that fails raises, which rolls back.
local amounts = require "vitrine.amounts"
local bitmap = require "vitrine.bitmap"
local alter = require "vitrine.alter"
local expect = require "vitrine.expect"
local failure = require "vitrine.failure"
local import = require "vitrine.import"
local iterate = require "vitrine.iterate"

local check = failure.check

local transaction = { DEFINE_OPTIONS = { replace = "boolean" } }

---@class vitrine.Transaction
---@field package writer vitrine.core.Writer? nil once it has ended
---@field package is_importing boolean? still set once an import has failed halfway
local Transaction = {}
Transaction.__index = Transaction

---@return vitrine.core.Writer
local function writer_of(self)
  if getmetatable(self) ~= Transaction then
    error("a transaction expected; call its methods with a colon", 3)
  end
  return self.writer or error("the transaction has ended", 3)
end

local function refuse_half_import(self)
  if self.is_importing then
    failure.raise("the transaction cannot go on, as an import in it has not come to its end", "invalid_file")
  end
end

--- The whole entity as this transaction has left it, or nil.
---@param entity_type string
---@param pk integer
---@return table?
function Transaction:get(entity_type, pk)
  local writer = writer_of(self)
  expect.argument("get", 1, entity_type, "string")
  expect.key("get", 2, pk)
  return (check(writer:get(entity_type, pk)))
end

--- Fetches entities at once, so that to get, update or delete them asks a cluster for nothing more.
---@param entity_type string
---@param keys integer[]|vitrine.Bitmap
---@return true
function Transaction:prefetch(entity_type, keys)
  local writer = writer_of(self)
  expect.argument("prefetch", 1, entity_type, "string")
  return (check(writer:prefetch(entity_type, type(keys) == "table" and bitmap(keys) or keys)))
end

--- Sees the catalog as the transaction found it, with what is unpublished.
---@param query string|vitrine.Constraint
---@param parameters table?
---@return table response
function Transaction:query(query, parameters)
  local writer = writer_of(self)
  expect.argument("query", 1, query, "query text or tree")
  expect.argument("query", 2, parameters, "table of parameters")
  return (check(writer:query(query, parameters)))
end

--- An iterator over every record that `query` would give, on all pages. The loop may write.
---@param query string|vitrine.Constraint
---@param parameters table?
---@return (fun(): table?) next_record, any ...
function Transaction:each(query, parameters)
  local writer = writer_of(self)
  expect.argument("each", 1, query, "query text or tree")
  expect.argument("each", 2, parameters, "table of parameters")
  local number = check(writer:open_walk(query, parameters))
  return iterate.over {
    next_records = function() return writer_of(self):next_records(number) end,
    close = function()
      if self.writer then
        writer:close_walk(number)
      end
    end,
  }
end

---@param entity table
---@return integer pk
function Transaction:upsert(entity)
  local writer = writer_of(self)
  expect.argument("upsert", 1, entity, "table")
  return (check(writer:upsert(entity)))
end

--- `change` is given the whole entity, and changes it in place.
---@param entity_type string
---@param pk integer
---@param change fun(entity: table)
---@return true
function Transaction:update(entity_type, pk, change)
  local writer = writer_of(self)
  expect.argument("update", 1, entity_type, "string")
  expect.key("update", 2, pk)
  expect.argument("update", 3, change, "function")
  local entity = check(writer:get(entity_type, pk))
  if not entity then
    failure.raise(("%s %.0f: there is no such entity"):format(entity_type, pk), "not_found")
  end
  local noted = amounts.note(entity)
  change(entity)
  amounts.follow(entity, noted)
  if entity.type ~= entity_type or entity.pk ~= pk then
    failure.raise(("%s %.0f: an update cannot change the type or the pk"):format(entity_type, pk), "invalid_entity")
  end
  check(writer_of(self):upsert(entity))
  return true
end

---@param entity_type string
---@param pk integer
---@return boolean existed
function Transaction:delete(entity_type, pk)
  local writer = writer_of(self)
  expect.argument("delete", 1, entity_type, "string")
  expect.key("delete", 2, pk)
  return check(writer:delete(entity_type, pk)) > 0
end

--- Deletes a node of a hierarchy, and all below it.
---@param entity_type string
---@param pk integer
---@return integer deleted
function Transaction:delete_subtree(entity_type, pk)
  local writer = writer_of(self)
  expect.argument("delete_subtree", 1, entity_type, "string")
  expect.key("delete_subtree", 2, pk)
  return (check(writer:delete_subtree(entity_type, pk)))
end

--- Deletes every match, or only one page if the query asks for one. Refuses a filter that may match more than it says.
---@param query string|vitrine.Constraint
---@param parameters table?
---@return integer deleted
function Transaction:delete_where(query, parameters)
  local writer = writer_of(self)
  expect.argument("delete_where", 1, query, "query text or tree")
  expect.argument("delete_where", 2, parameters, "table of parameters")
  return (check(writer:delete_where(query, parameters)))
end

---@param schema table
---@param options { replace: boolean? }?
---@return true
function Transaction:define(schema, options)
  local writer = writer_of(self)
  expect.argument("define", 1, schema, "table")
  expect.options("define", 2, options, transaction.DEFINE_OPTIONS)
  check(writer:define(schema, options and options.replace))
  return true
end

---@param entity_type string
---@param name string of a field, or its path
---@param new_name string
---@return true
function Transaction:rename_field(entity_type, name, new_name)
  local writer = writer_of(self)
  expect.argument("rename_field", 1, entity_type, "string")
  expect.argument("rename_field", 2, name, "string")
  expect.argument("rename_field", 3, new_name, "string")
  alter.rename(writer, entity_type, name, new_name)
  return true
end

--- Deletes a field, and its values in every entity.
---@param entity_type string
---@param name string
---@return true
function Transaction:drop_field(entity_type, name)
  local writer = writer_of(self)
  expect.argument("drop_field", 1, entity_type, "string")
  expect.argument("drop_field", 2, name, "string")
  alter.drop(writer, entity_type, name)
  return true
end

---@param entity_type string
---@param name string
---@param wider vitrine.Widening
---@return true
function Transaction:widen_field(entity_type, name, wider)
  local writer = writer_of(self)
  expect.argument("widen_field", 1, entity_type, "string")
  expect.argument("widen_field", 2, name, "string")
  expect.options("widen_field", 3, wider or false, alter.WIDENING)
  alter.widen(writer, entity_type, name, wider)
  return true
end

--- Sees what the transaction has written. If it fails, nothing of the transaction is kept, even if that is caught.
---@param source vitrine.ImportSource|table a list of sources, or of records
---@param options vitrine.ImportOptions?
---@return vitrine.Imported
function Transaction:import(source, options)
  local writer = writer_of(self)
  expect.argument("import", 1, source, "path, file, iterator or list")
  expect.options("import", 2, options, import.TRANSACTION_OPTIONS)
  local sources = import.sources_of(source)
  for _, one in ipairs(sources) do
    expect.argument("import", 1, one, "path, file or function")
  end
  refuse_half_import(self)
  self.is_importing = true
  local imported = import.run(writer, sources, options or {})
  self.is_importing = false
  return imported
end

--- Deletes a type with its schema and all its entities.
---@param entity_type string
---@return true
function Transaction:drop_type(entity_type)
  local writer = writer_of(self)
  expect.argument("drop_type", 1, entity_type, "string")
  check(writer:drop_type(entity_type))
  return true
end

expect.no_more_arguments(Transaction)

local function finish(tx, ...)
  tx.writer = nil
  local succeeded, problem = ...
  if not succeeded then
    error(problem, 0)
  end
  refuse_half_import(tx)
  return ...
end

--- Calls `work` with a transaction on `writer`, which cannot be used afterwards.
---@param writer vitrine.core.Writer
---@param work fun(tx: vitrine.Transaction): ...
---@return true
---@return any ...
function transaction.run(writer, work)
  local tx = setmetatable({ writer = writer }, Transaction)
  return finish(tx, pcall(work, tx))
end

return transaction
