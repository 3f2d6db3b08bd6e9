-- What an import returns: its counts as fields, and what it did to each entity through methods.
local core = require "vitrine.core"
local sorted_keys = require "vitrine.sorted_keys"

local report = {}

---@alias vitrine.import.Outcome "added"|"changed"|"unchanged"|"deleted"
---@alias vitrine.Missing { source: string, line: integer, name: string }
---@alias vitrine.Unsellable { code: string, reason: "no price"|"no variant"|"no name" }

---@class vitrine.Imported
---@field schemas integer
---@field entities integer
---@field ignored_columns string[]?
---@field added fun(self, entity_type: string): vitrine.Bitmap
---@field changed fun(self, entity_type: string): vitrine.Bitmap
---@field unchanged fun(self, entity_type: string): vitrine.Bitmap
---@field deleted fun(self, entity_type: string): vitrine.Bitmap
---@field types fun(self): string[] those that it has keys of, sorted
---@field missing fun(self): vitrine.Missing[] the rows and records that were not found, and not added
---@field unsellable fun(self): vitrine.Unsellable[] an export's published products that nobody can buy
---@field notes fun(self): string[] what a person should know

--- The account that is kept while an import runs.
---@class vitrine.import.Report
---@field missing vitrine.Missing[]
---@field unsellable vitrine.Unsellable[]
---@field notes string[]
---@field ignored_columns string[]
---@field package is_said table<string, boolean>
---@field package keys table<string, table<vitrine.import.Outcome, vitrine.Bitmap>> by type
local Report = {}
Report.__index = Report

--- An entity that several sources name counts under the first of these that befell it.
report.OUTCOMES = { "deleted", "added", "changed", "unchanged" }

---@param entity_type string
---@param outcome vitrine.import.Outcome
---@return vitrine.Bitmap
function Report:keys_of(entity_type, outcome)
  return (self.keys[entity_type] or {})[outcome] or core.bitmap {}
end

---@param entity_type string
---@param outcomes table<vitrine.import.Outcome, vitrine.Bitmap>
function Report:add(entity_type, outcomes)
  local all, taken = {}, core.bitmap {}
  for _, outcome in ipairs(report.OUTCOMES) do
    all[outcome] = self:keys_of(entity_type, outcome) + (outcomes[outcome] or core.bitmap {}) - taken
    taken = taken + all[outcome]
  end
  self.keys[entity_type] = #taken > 0 and all or nil
end

local function add_once(self, list, item)
  list[#list + 1], self.is_said[item] = not self.is_said[item] and item or nil, true
end

---@param source string
---@param line integer
---@param name string
function Report:miss(source, line, name)
  table.insert(self.missing, { source = source, line = line, name = name })
end

---@param sentence string
function Report:note(sentence)
  add_once(self, self.notes, sentence)
end

---@param header string
function Report:ignore_column(header)
  add_once(self, self.ignored_columns, header)
end

---@param schemas integer
---@param entities integer
---@return vitrine.Imported
function Report:finish(schemas, entities)
  local methods = {}
  for _, list in ipairs { "missing", "unsellable", "notes" } do
    methods[list] = function() return self[list] end
  end
  for _, outcome in ipairs(report.OUTCOMES) do
    methods[outcome] = function(_, entity_type)
      if type(entity_type) ~= "string" then
        error(("bad argument #1 to '%s' (the name of a type expected, got %s)"):format(outcome, type(entity_type)), 2)
      end
      return self:keys_of(entity_type, outcome)
    end
  end
  function methods.types()
    return sorted_keys(self.keys)
  end
  local ignored = self.ignored_columns[1] and self.ignored_columns
  return setmetatable({ schemas = schemas, entities = entities, ignored_columns = ignored }, { __index = methods })
end

---@return vitrine.import.Report
function report.new()
  return setmetatable({ keys = {}, is_said = {}, missing = {}, unsellable = {}, notes = {}, ignored_columns = {} },
    Report)
end

return report
