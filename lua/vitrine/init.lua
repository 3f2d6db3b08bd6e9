-- vitrine: a catalog engine for web shops. docs/lua.md is the manual of this interface.
local core = require "vitrine.core"
local catalog = require "vitrine.catalog"
local expect = require "vitrine.expect"
local file_backend = require "vitrine.backend.file"

local vitrine = {
  _VERSION = "dev-1",
  query = require "vitrine.query",
  bitmap = core.bitmap,
  --- JSON's null, which is also lua-cjson's.
  null = core.null,
}

---@class vitrine.OpenOptions
---@field create boolean? false: fail with `not_found` if there is no catalog
---@field read_only boolean?
---@field lock_timeout number? seconds that a write waits for another

local OPEN_OPTIONS = { create = "boolean", read_only = "boolean", lock_timeout = "number" }
local DEFAULT_LOCK_TIMEOUT = 30

---@param options vitrine.OpenOptions?
local function settings_of(options)
  options = options or {}
  return {
    create = options.create ~= false and not options.read_only,
    read_only = options.read_only or false,
    lock_timeout = options.lock_timeout or DEFAULT_LOCK_TIMEOUT,
  }
end

---@param location string
---@param options vitrine.OpenOptions?
---@return vitrine.Catalog? catalog
---@return string? message
---@return vitrine.Code? code
function vitrine.open(location, options)
  expect.argument("open", 1, location, "string")
  expect.options("open", 2, options, OPEN_OPTIONS)
  local settings = settings_of(options)
  local backend, message, code = file_backend.open(location, settings)
  if not backend then
    return nil, message, code
  end
  return (catalog.new(location, backend, settings))
end

--- Deletes a catalog, and nothing that is not one.
---@param location string
---@param options vitrine.OpenOptions?
---@return true? dropped
---@return string? message
---@return vitrine.Code? code
function vitrine.drop(location, options)
  expect.argument("drop", 1, location, "string")
  expect.options("drop", 2, options, OPEN_OPTIONS)
  return file_backend.drop(location, settings_of(options))
end

--- JSON text with exact integers. Raises for what JSON cannot say.
---@param value any
---@return string
function vitrine.encode(value)
  local json, message = core.encode(value)
  return json or error("bad argument #1 to 'encode' (" .. message .. ")", 2)
end

---@param json string
---@return any value
---@return string? message
---@return vitrine.Code? code
function vitrine.decode(json)
  expect.argument("decode", 1, json, "string")
  return core.decode(json)
end

--- Marks a table as a list, so that it is one even when it is empty.
---@param list table
---@return table list
function vitrine.array(list)
  expect.argument("array", 1, list, "table")
  return setmetatable(list, core.array_metatable)
end

function core.number_metatable.__tostring(number)
  return number[1]
end

return vitrine
