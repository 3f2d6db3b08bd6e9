-- The schemas and entities of an older catalog, as a step of steps.lua sees and changes them. An entity is parsed only
-- if a step asks for its type. Failures are raised.
local core = require "vitrine.core"
local failure = require "vitrine.failure"
local sorted_keys = require "vitrine.sorted_keys"

local check = failure.check

local contents = {}

---@class vitrine.migration.Contents
---@field format integer that the catalog has
---@field last_keys table<string, integer> by type: the highest key that it has ever had
---@field schemas table<string, table> by name; a step may change them, and add others
---@field package keep_lock fun() called while a step looks ahead, as nothing is written meanwhile
---@field package source { next_line: fun(self): string|false|nil, string?, vitrine.Code? }
---@field package schema_lines table<string, string> as they came
---@field package ahead string|false|nil the first entity's line, which was read to find the end of the schemas
---@field package spool file*? all entities' lines, once a step has looked at them
---@field package rewriters table<string, fun(entity: table)[]>
---@field package added table[]
local Contents = {}
Contents.__index = Contents

local function check_io(succeeded, problem)
  return succeeded or failure.raise("a temporary file of the migration: " .. problem, "storage")
end

local function line_of(record)
  local json, message = core.encode(record)
  return (json or failure.raise(message --[[@as string]], "invalid_entity")) .. "\n"
end

local function from_source(self)
  local line = self.ahead
  self.ahead = nil
  if line == nil then
    line = check(self.source:next_line())
  end
  return line
end

--- Gives a function that gives the next entity's line. Several may be in use at once.
local function from_spool(self)
  local spool, at = self.spool, 0
  return function()
    check_io(spool:seek("set", at))
    local line, problem = spool:read("*L")
    check_io(not problem, problem)
    at = at + #(line or "")
    return line
  end
end

local function type_of(line)
  return line:match('^{"type":"([^"\\]*)"') or check(core.decode(line)).type
end

local function rewritten(self, entity)
  for _, rewrite in ipairs(self.rewriters[entity.type] or {}) do
    rewrite(entity)
  end
  return entity
end

--- Iterates over a type's stored entities by key, as the rewriters so far leave them. Changes to them are not kept.
--- The first call copies all entities to a temporary file, so ask only if the schemas leave a doubt.
---@param entity_type string
---@return fun(): table?
function Contents:each(entity_type)
  if not self.spool then
    self.spool = check_io(io.tmpfile())
    for line in function() return from_source(self) or nil end do
      check_io(self.spool:write(line))
      self.keep_lock()
    end
    check_io(self.spool:flush())
  end
  local next_line = from_spool(self)
  return function()
    for line in next_line do
      self.keep_lock()
      if type_of(line) == entity_type then
        return rewritten(self, (check(core.decode(line))))
      end
    end
  end
end

--- Has `change` edit each stored entity of the type in place, each time that it is read. It keeps its key and version.
---@param entity_type string
---@param change fun(entity: table)
function Contents:rewrite(entity_type, change)
  self.rewriters[entity_type] = self.rewriters[entity_type] or {}
  table.insert(self.rewriters[entity_type], change)
end

--- Adds an entity after the stored ones. Its `pk` must be above its type's last key.
---@param entity table
function Contents:add(entity)
  self.added[#self.added + 1] = entity
end

function Contents:close()
  if io.type(self.spool) == "file" then
    self.spool:close()
  end
end

--- A table forgets the order of a schema's fields, so one that no step has changed goes on as it came.
local function schema_line(self, name)
  local line, former = line_of(self.schemas[name]), self.schema_lines[name]
  return former and line_of((check(core.decode(former)))) == line and former or line
end

--- After the steps: gives a function that gives the next line of the catalog, or false at its end.
---@param self vitrine.migration.Contents
---@return fun(): string|false
function contents.lines(self)
  local names, schemas_given, added_given, has_stored = sorted_keys(self.schemas), 0, 0, true
  local next_stored = self.spool and from_spool(self) or function() return from_source(self) end
  return function()
    if schemas_given < #names then
      schemas_given = schemas_given + 1
      return schema_line(self, names[schemas_given])
    end
    local line = has_stored and next_stored()
    if line then
      local is_rewritten = next(self.rewriters) and self.rewriters[type_of(line)]
      return is_rewritten and line_of(rewritten(self, (check(core.decode(line))))) or line
    end
    has_stored, added_given = false, added_given + 1
    return added_given <= #self.added and line_of(self.added[added_given])
  end
end

--- Reads the schemas, which come first.
---@param source { next_line: fun(self): string|false|nil, string?, vitrine.Code? }
---@param facts { format: integer, last_keys: table<string, integer> }
---@param keep_lock fun()?
---@return vitrine.migration.Contents
function contents.new(source, facts, keep_lock)
  local self = setmetatable({ format = facts.format, last_keys = facts.last_keys, schemas = {}, source = source,
    schema_lines = {}, rewriters = {}, added = {}, keep_lock = keep_lock or function() end }, Contents)
  local line = from_source(self)
  while line and line:find('^{"schema":') do
    local schema = check(core.decode(line))
    self.schemas[schema.schema], self.schema_lines[schema.schema] = schema, line
    line = from_source(self)
  end
  self.ahead = line
  return self
end

return contents
