-- What a catalog remembers of its imports, under `imports` in the products' schema, so that no flag is needed twice.
local core = require "vitrine.core"
local failure = require "vitrine.failure"
local names = require "vitrine.csv.names"
local sorted_keys = require "vitrine.sorted_keys"

local settings = {}

---@class vitrine.import.Settings
---@field zone string? of times that name none
---@field language string? the first that was named
---@field facets string[]? the attributes that --map has shown, in their plain form
---@field groups boolean? sheets have made groups or bundles, whose prices follow those of their parts
---@field currencies table<string, { exported: boolean?, prices: string?, tax_rate: string? }>?

local function refuse(cause, ...)
  failure.raise(cause:format(...), "invalid_file")
end

---@param options vitrine.ImportOptions
function settings.check(options)
  local other = options.sync and "--sync" or options.update_only and "--update-only" or options.merge and "--merge"
  if options.replace and other then
    refuse("--replace keeps nothing of the catalog, so it does not go with %s", other)
  elseif options.delete_limit and not options.sync then
    refuse("--delete-limit goes only with --sync")
  elseif options.zone and not core.is_zone(options.zone) then
    refuse("'%s' is no time zone; name one such as Europe/Prague", options.zone)
  elseif options.prices and options.prices ~= "net" and options.prices ~= "gross" then
    refuse("--prices is net or gross, and not '%s'", options.prices)
  elseif options.decimal and not options.decimal:find("^[.,]$") then
    refuse("the decimal mark is . or , and not '%s'", options.decimal)
  elseif options.language and not options.language:find("^%a%a%a?%f[%W][%w_-]*$") then
    failure.raise(("'%s' is no locale such as en or pt-BR"):format(options.language), "invalid_schema")
  elseif options.currency and not options.currency:find("^%a%a%a$") then
    refuse("'%s' is no currency; give a code such as --currency EUR", options.currency)
  end
end

--- Those of a schema, with what the options change. A catalog that is replaced forgets what it has held, but not how
--- the shop's files are to be read.
---@param schema table?
---@param replaced table? the schema before that
---@param options vitrine.ImportOptions
---@return vitrine.import.Settings
function settings.read(schema, replaced, options)
  local self, facets = (schema or replaced or {}).imports or {}, (options.map or {}).facet
  self.zone, self.language = options.zone or self.zone, schema and self.language
  for _, known in pairs(not schema and self.currencies or {}) do
    known.exported = nil
  end
  local is_shown = {}
  for _, list in ipairs { self.facets or {}, type(facets) == "table" and facets or { facets } } do
    for _, name in ipairs(list) do
      is_shown[names.plain(tostring(name))] = true
    end
  end
  self.facets = next(is_shown) and sorted_keys(is_shown)
  return self
end

---@param self vitrine.import.Settings
---@param currency string the file's own
---@param options vitrine.ImportOptions
---@param is_export boolean
function settings.note_currency(self, currency, options, is_export)
  if is_export or options.prices or options.tax_rate then
    self.currencies = self.currencies or {}
    local known = self.currencies[currency] or {}
    known.exported, known.prices = is_export or known.exported, options.prices or known.prices
    known.tax_rate = options.tax_rate and core.number_text(options.tax_rate) or known.tax_rate
    self.currencies[currency] = known
  end
end

--- The currencies that have had an export of their own, and that a file does not speak for. What it lacks may be sold
--- in those. A file without prices speaks for the catalog's only one, or for none of several.
---@param self vitrine.import.Settings
---@param currencies table<string, boolean> the file's
---@return table<string, boolean>
function settings.other_currencies(self, currencies)
  local others = {}
  for currency, known in pairs(self.currencies or {}) do
    others[currency] = known.exported and not currencies[currency] or nil
  end
  return (next(currencies) or next(others, (next(others)))) and others or {}
end

return settings
