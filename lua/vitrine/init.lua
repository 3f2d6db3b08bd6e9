-- vitrine: a catalog engine for web shops. docs/lua.md is the manual of this interface.
require "vitrine.build"

local core = require "vitrine.core"
local address = require "vitrine.cluster.address"
local catalog = require "vitrine.catalog"
local expect = require "vitrine.expect"
local settings = require "vitrine.settings"
local upkeep = require "vitrine.upkeep"

local vitrine = {
  _VERSION = "dev-1",
  query = require "vitrine.query",
  bitmap = require "vitrine.bitmap",
  decimal = require "vitrine.decimal",
  lazy = require "vitrine.lazy",
  join = require "vitrine.join",
  --- JSON's null, which is also lua-cjson's.
  null = core.null,
}

--- A back end is loaded on its first use, so a program with only files needs neither libcurl nor lua-cjson.
local function on_backend(verb, location, chosen)
  local is_url = address.is_url(location)
  if chosen.mirror and not is_url then
    return nil, location .. ": only a catalog on a cluster has a mirror; give its URL", "invalid_file"
  end
  local backend = require("vitrine.backend." .. (chosen.mirror and "mirror" or is_url and "cluster" or "file"))
  return backend[verb](location, chosen)
end

---@param location string
---@param options vitrine.OpenOptions?
---@return vitrine.Catalog? catalog
---@return string? message
---@return vitrine.Code? code
function vitrine.open(location, options)
  expect.argument("open", 1, location, "string")
  expect.options("open", 2, options, settings.KINDS)
  local chosen = settings.of(options)
  local backend, message, code = on_backend("open", location, chosen)
  if not backend then
    return nil, message, code
  end
  return (catalog.new(address.shown(location), backend, chosen))
end

--- Deletes a catalog, and nothing that is not one.
---@param location string
---@param options vitrine.OpenOptions?
---@return true? dropped
---@return string? message
---@return vitrine.Code? code
function vitrine.drop(location, options)
  expect.argument("drop", 1, location, "string")
  expect.options("drop", 2, options, settings.KINDS)
  return on_backend("drop", location, settings.of(options))
end

--- Copies what is sound in a damaged catalog file into a new one, and tells what is lost.
---@param location string
---@param path string
---@param options { replace: boolean? }?
---@return vitrine.Salvaged? counts
---@return string? message
---@return vitrine.Code? code
function vitrine.salvage(location, path, options)
  expect.argument("salvage", 1, location, "string")
  expect.argument("salvage", 2, path, "string")
  expect.options("salvage", 3, options, { replace = "boolean" })
  return upkeep.salvage(location, path, options and options.replace)
end

--- Opens the indexes of a cluster for reading, as entity types.
---@param url string
---@param options vitrine.OpenOptions? those that concern the way to it
---@return vitrine.Attached? indexes
---@return string? message
---@return vitrine.Code? code
function vitrine.attach(url, options)
  expect.argument("attach", 1, url, "string")
  expect.options("attach", 2, options, settings.TRANSPORT_KINDS)
  return require("vitrine.attach").open(url, settings.of(options))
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

return expect.no_more_arguments(vitrine)
