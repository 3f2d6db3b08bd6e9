-- What every OpenResty handler needs around a catalog. docs/storefront.md is the manual.
-- It also loads outside nginx, so that a handler's logic can be tested there.
local expect = require "vitrine.expect"
local fields = require "vitrine.resty.fields"
local form = require "vitrine.resty.form"
local shared = require "vitrine.resty.shared"

local resty = { field = fields }

--- A catalog that each worker opens once. This call opens nothing, so it may stand at the top of a module.
---@param location string
---@param options table? those of `vitrine.open`; `create` is false unless given
---@return vitrine.resty.Shared
function resty.shared(location, options)
  expect.argument("shared", 1, location, "string")
  expect.argument("shared", 2, options or {}, "table")
  return shared.new(location, options or {})
end

--- The URL arguments that a page takes.
---@param named table<string, vitrine.resty.Field> by the argument's name
---@return vitrine.resty.Form
function resty.form(named)
  expect.argument("form", 1, named, "table")
  for name, field in pairs(named) do
    if type(name) ~= "string" or type(field) ~= "table" or not field.parse then
      error(("bad argument #1 to 'form' (a name with one of resty.field expected at '%s')"):format(tostring(name)), 2)
    end
  end
  return form.new(named)
end

return resty
