-- What every OpenResty handler needs around a catalog. docs/storefront.md is the manual.
-- It also loads outside nginx, so that a handler's logic can be tested there.
require "vitrine.build"

local caching = require "vitrine.resty.caching"
local expect = require "vitrine.expect"
local fields = require "vitrine.resty.fields"
local form = require "vitrine.resty.form"
local html = require "vitrine.resty.html"
local instantsearch = require "vitrine.resty.instantsearch"
local picker = require "vitrine.resty.picker"
local profile = require "vitrine.resty.profile"
local settings = require "vitrine.settings"
local shared = require "vitrine.resty.shared"
local templates = require "vitrine.resty.templates"

local resty = {
  field = fields,
  safe_html = html.safe_html,
  safe_url = html.safe_url,
  highlighted = html.highlighted,
  structured_data = html.structured_data,
  cache_headers = caching.headers,
  is_cached = caching.is_cached,
  picker = picker,
}

--- A catalog that each worker opens once. This call opens nothing, so it may stand at the top of a module.
---@param location string
---@param options table? those of `vitrine.open`; `create` is false unless given
---@return vitrine.resty.Shared
function resty.shared(location, options)
  expect.argument("shared", 1, location, "string")
  expect.options("shared", 2, options, settings.KINDS)
  return shared.new(location, options or {})
end

--- What a shop offers, and to whom. It opens nothing, and raises if the profile has a mistake.
---@param source string|vitrine.resty.Written|nil a Lua file's path, what that would return, or nil for the defaults
---@return vitrine.resty.Profile
function resty.profile(source)
  if source ~= nil and type(source) ~= "string" then
    expect.argument("profile", 1, source, "table")
  end
  local made, message = profile.new(source or {})
  return made or error(message, 2)
end

--- A handler of Algolia's search protocol. It opens nothing.
---@param catalog vitrine.resty.Shared|vitrine.Catalog
---@param offered vitrine.resty.Profile? without one, the default
---@return vitrine.resty.InstantSearch
function resty.instantsearch(catalog, offered)
  expect.argument("instantsearch", 1, catalog, "table")
  if offered ~= nil and not (type(offered) == "table" and offered.resolve) then
    error("bad argument #2 to 'instantsearch' (the result of resty.profile expected)", 2)
  end
  return instantsearch.new(catalog, offered or resty.profile())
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

--- Compiles templates, and gives a function that renders one of them.
---@param sources table<string, string> by name
---@return fun(name: string, data: any, ui: any): string
---@return fun(name: string, data: any, ui: any): vitrine.resty.Markup
function resty.templates(sources)
  expect.argument("templates", 1, sources, "table")
  return templates.renderer(sources)
end

return expect.no_more_arguments(resty)
