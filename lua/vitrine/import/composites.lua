-- Composites are groups and bundles. They are written after their parts, and again when only a part has changed.
local core = require "vitrine.core"
local lookup = require "vitrine.import.lookup"
local prices = require "vitrine.import.composite_prices"
local sorted_keys = require "vitrine.sorted_keys"
local BLANK = require("vitrine.import.patch").BLANK

local check = require("vitrine.failure").check

local composites = {}

local NONE = {}

---@class vitrine.import.Composites
---@field package job vitrine.import.Job
---@field package write fun(job: vitrine.import.Job, patch: vitrine.Patch, scope: table, parts: table[]): integer
---@field package waiting { patch: vitrine.Patch, scope: table, is_bundle: boolean? }[]
---@field package listed vitrine.Bitmap those that the sheet has rows for
local Composites = {}
Composites.__index = Composites

--- By its row, or as it is stored unless a blank cell takes that away.
local function is_composite(given, is_stored, scope)
  return given and given ~= BLANK or is_stored and not (given and scope.clears)
end

--- Keeps a patch for later if it is a composite's, and tells whether it is.
---@param patch vitrine.Patch
---@param stored vitrine.import.Identifiers|{}
function Composites:defer(patch, scope, stored)
  if patch.bundle == BLANK then
    patch.associated_data.bundle_recipe = BLANK
  end
  local is_bundle = is_composite(patch.bundle, stored.is_bundle, scope)
  local waits = is_bundle or is_composite(patch.parts, stored.has_parts and self.job.settings.groups, scope)
  self.waiting[#self.waiting + 1] = waits and { patch = patch, scope = scope, is_bundle = is_bundle } or nil
  return waits
end

--- A part that is disabled is so in every market. Of several markets, only its own row puts a composite into one.
local function currencies_of(job, stored, is_listed)
  local given, markets, currencies = job.source.currencies, {}, {}
  for currency, known in pairs(job.settings.currencies or NONE) do
    markets[currency] = known.exported or nil
  end
  for currency in pairs(given) do
    currencies[currency] = is_listed or not markets[currency] or nil
  end
  for _, price in ipairs(stored.prices or NONE) do
    currencies[price.currency] = given[price.currency] or markets[price.currency]
  end
  local only = next(markets)
  if only and not next(markets, only) then
    currencies[only] = true
  end
  return sorted_keys(currencies)
end

--- The recipes of a bundle by currency, and the codes of the parts whose prices they need.
local function recipes_of(job, patch, stored, is_listed)
  local recipes, codes = stored.associated_data.bundle_recipe, {}
  recipes = type(recipes) == "table" and recipes or {}
  for currency in pairs(is_listed and job.source.currencies or NONE) do
    recipes[currency] = recipes[currency] or {}
    for name, value in pairs(patch.bundle ~= BLANK and patch.bundle or NONE) do
      recipes[currency][name] = value
    end
  end
  for _, recipe in pairs(recipes) do
    for _, choice in ipairs(recipe.is_dynamic ~= false and recipe.choices or NONE) do
      codes[#codes + 1] = choice.part
    end
  end
  return recipes, codes
end

--- Those with the codes, or else those that the stored product refers to; and the references to them.
local function parts_of(job, codes, stored, name)
  local keys, parts, references, is_found = core.bitmap {}, {}, {}, {}
  for _, reference in ipairs(not codes and stored.references or NONE) do
    keys = reference.name == name and keys:add(reference.pk) or keys
  end
  for part in job.store:each("product", codes and lookup.keys_of(job.importing, codes) or keys) do
    parts[#parts + 1], references[#parts + 1] = part, { name, part.pk, 0 }
    is_found[part.attributes.code or NONE] = true
  end
  for _, code in ipairs(codes or NONE) do
    if not is_found[code] then
      job.source.cells:remark("Left out of groups and bundles, as parts that the catalog lacks: %s.", code)
    end
  end
  return parts, references
end

local function write(self, patch, scope, is_bundle, is_listed)
  local job = self.job
  local stored = patch.pk and check(job.store.writer:get("product", patch.pk)) or { associated_data = {} }
  local recipes, codes = nil, patch.parts ~= BLANK and patch.parts or nil
  if is_bundle then
    recipes, codes = recipes_of(job, patch, stored, is_listed)
  end
  local parts, references = parts_of(job, codes, stored, is_bundle and "bundle_part" or "part")
  patch.variants, patch.associated_data = patch.variants or { { row = patch } }, patch.associated_data or {}
  local changes = patch.variants[1].prices or {}
  patch.variants[1].prices, patch.variants[1].is_blank = changes, nil
  patch.associated_data.bundle_recipe = recipes or patch.associated_data.bundle_recipe
  for _, currency in ipairs(currencies_of(job, stored, is_listed)) do
    local has_ignored_price = not recipes and prices.of_group(changes, currency, parts)
      or recipes and recipes[currency] and prices.of_bundle(changes, currency, parts, {
        recipe = recipes[currency], stored = stored, is_special = job.source.columns.has_special_prices,
        clears = scope.clears, is_net = ((job.settings.currencies or NONE)[currency] or NONE).prices == "net",
      })
    if has_ignored_price then
      job.importing.report:note("Left out: the prices of groups and dynamic bundles, which follow from their parts.")
    end
  end
  return self.write(job, patch, scope, references)
end

--- Those that had one of these parts when the transaction began.
local function users_of(job, parts)
  local keys, references = core.bitmap {}, job.layout.schema.references
  for _, name in ipairs(job.settings.groups and { "part", "bundle_part" } or NONE) do
    keys = references[name] and keys + job.store:keys_referring("product", name, parts) or keys
  end
  return keys
end

local function price_anew(self, keys)
  local job = self.job
  for stored in job.store:products(keys) do
    if stored.is_bundle or stored.has_parts then
      local no_parts = job.source.cells.mentions:label(stored.is_bundle and "bundle_part" or "part")
      local patch = { line = 1, pk = stored.pk, code = stored.code, attributes = {}, references = { no_parts } }
      write(self, patch, job.scopes.unlisted, stored.is_bundle, false)
    end
  end
end

--- Those of the sheet, and the stored ones of which it has a part.
---@return vitrine.Bitmap unlisted the latter
function Composites:write_all()
  local job = self.job
  for _, waiting in ipairs(self.waiting) do
    self.listed:add(write(self, waiting.patch, waiting.scope, waiting.is_bundle, true))
  end
  local may_move = next(job.source.currencies) or job.source.fields.published
  local unlisted = may_move and users_of(job, job.written) - job.written or core.bitmap {}
  price_anew(self, unlisted)
  return unlisted
end

--- After a sync has deleted products, or taken their prices. A query does not see the parts that the sheet has given.
---@param lost vitrine.Bitmap
function Composites:follow(lost)
  price_anew(self, users_of(self.job, lost) + self.listed)
end

---@param job vitrine.import.Job
---@param write_product function
---@return vitrine.import.Composites
function composites.new(job, write_product)
  return setmetatable({ job = job, write = write_product, waiting = {}, listed = core.bitmap {} }, Composites)
end

return composites
