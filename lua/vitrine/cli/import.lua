-- vitrine import CATALOG FILE... [--replace]
local core = require "vitrine.core"
local vitrine = require "vitrine"
local address = require "vitrine.cluster.address"
local failure = require "vitrine.cli.failure"
local output = require "vitrine.cli.output"

local import = {
  summary = "Load a catalog from JSON Lines, or products from CSV or XML.",
  description = [[
Loads catalog files, all or nothing, and creates the catalog if there is none.
Each line of a file is a schema or an entity:

  {"schema": "brand", "attributes": {"name": {"type": "string"}}}
  {"type": "brand", "pk": 1, "attributes": {"name": "Tarnwick"}}

An entity takes the place of the stored one with the same type and key.

CSV is an export of Shopify, WooCommerce, Magento 2 or Google Merchant, whose
feed may be XML too; or a sheet whose columns have roles: code, name,
name.LANGUAGE, description, brand, category, type, tags, published, image, sku,
barcode, stock, backorder, price, price.LIST, price.LIST.CURRENCY, compare_at,
cost and tax_rate; and any number of option, facet, text, number, date and flag.
Rows find their product by code, or else by SKU or barcode. What has not changed
is not written.]],
  examples = [[
  vitrine import shop.vitrine examples/shop/catalog.jsonl
  vitrine import shop.vitrine schemas.jsonl products.jsonl --replace
  zcat feed.jsonl.gz | vitrine import shop.vitrine -
  vitrine import shop.vitrine examples/csv/shopify.csv --currency EUR
  vitrine import shop.vitrine export.csv --currency EUR --sync --dry-run
  vitrine import shop.vitrine stock.csv --map sku=Item,stock=Left]],
}

local function at_least(least)
  return function(text)
    local number = tonumber(text:match("^%d%d?%d?%d?$") or "")
    return number and number >= least and number or nil, ("'%s' is no whole number of at least %d"):format(text, least)
  end
end

local function percentage(text)
  local number = tonumber(text:match("^([%d.]+)%%?$") or "")
  return number and number <= 100 and number or nil, ("'%s' is no percentage from 0 to 100"):format(text)
end

--- ROLE=COLUMN, or several with commas between them. A column's own name may have commas too.
local function add_to_map(arguments, _, text)
  arguments.roles = arguments.roles or {}
  for pair in (text:gsub(",%s*([%w_.-]+%s*=)", "\n%1") .. "\n"):gmatch("(.-)\n") do
    local role, column = pair:match("^%s*([^=]-)%s*=%s*(.+)$")
    if not role then
      failure.raise_wrong_usage(("--map takes ROLE=COLUMN, and not '%s'"):format(pair), "Try 'vitrine import --help'.")
    end
    arguments.roles[role] = arguments.roles[role] or {}
    table.insert(arguments.roles[role], column)
  end
end

---@param parser table
function import.declare(parser)
  parser:argument("FILE", "JSON Lines, CSV or XML; - is standard input."):args("+"):target("files")
  parser:flag("--replace", "Swap the whole catalog for what the files hold.")
  parser:flag("--sync", "The files are the whole range: delete what they lack.")
  parser:option("--delete-limit", "The most that --sync may delete; else 20."):convert(percentage):argname("PERCENT")
  parser:flag("--update-only", "Add nothing, and name what was not found.")
  parser:flag("--merge", "JSON: a record changes only what it names.")
  parser:flag("--dry-run", "Report what would change, and write nothing.")
  parser:option("--encoding", "Of the files, if it is not UTF-8."):argname("NAME")
  parser:option("--currency", "CSV: that of its prices."):argname("CODE")
  parser:option("--map", "CSV: gives a column a role; repeatable."):argname("ROLE=COLUMN"):count("*"):action(add_to_map)
  parser:option("--decimal", "CSV: the decimal mark, . or ,"):argname("MARK")
  parser:option("--prices", "CSV: net if they are without tax; else gross."):argname("KIND")
  parser:option("--tax-rate", "CSV: where no column gives one."):convert(percentage):argname("PERCENT")
  parser:option("--zone", "CSV: of its dates, such as Europe/Prague."):argname("NAME")
  parser:flag("--variants", "CSV: let fields vary, even if it has no variants.")
  parser:option("--language", "CSV: that of its texts, such as en."):argname("CODE")
  parser:option("--shards", "For a new catalog on a cluster."):convert(at_least(1)):argname("N")
  parser:option("--replicas", "For a new catalog on a cluster."):convert(at_least(0)):argname("N")
end

local function open_or_create(arguments)
  local options = { create = false, mirror = arguments.mirror, shards = arguments.shards,
    replicas = arguments.replicas }
  local catalog, message, code = vitrine.open(arguments.catalog, options)
  if code == "not_found" and arguments.dry_run then
    return failure.check(require("vitrine.temporary")(arguments.catalog)), false
  elseif code == "not_found" then
    options.create = true
    return failure.check(vitrine.open(arguments.catalog, options)), true
  end
  return failure.check(catalog, message), false
end

local function load_files(catalog, arguments, progress)
  local sources = {}
  for i, file in ipairs(arguments.files) do
    sources[i] = file == "-" and io.stdin or file
  end
  -- A sheet's rows are garbage at once, and cost less if they are collected while the processor's cache has them.
  -- Records that are looked up keep changing large tables, which each collection would have to walk.
  if _VERSION ~= "Lua 5.1" and not arguments.merge and not arguments.update_only then
    collectgarbage("generational", 1)
  end
  return failure.check(catalog:import(sources, {
    replace = arguments.replace,
    sync = arguments.sync,
    delete_limit = arguments.delete_limit,
    update_only = arguments.update_only,
    merge = arguments.merge,
    dry_run = arguments.dry_run,
    variants = arguments.variants,
    language = arguments.language,
    encoding = arguments.encoding,
    currency = arguments.currency,
    map = arguments.roles,
    decimal = arguments.decimal,
    prices = arguments.prices,
    tax_rate = arguments.tax_rate,
    zone = arguments.zone,
    on_progress = function(state) progress:show(state) end,
  }))
end

---@param arguments vitrine.cli.Arguments|{ files: string[], dry_run: boolean? }
function import.run(arguments)
  local text = require "vitrine.cli.render.text"
  local progress = require("vitrine.cli.render.progress").new()
  local started = core.clock()
  local catalog, created = open_or_create(arguments)
  local succeeded, outcome = xpcall(load_files, failure.from_error, catalog, arguments, progress)
  progress:clear()
  if not succeeded then
    if created and #(catalog:types() or { "unknown" }) == 0 then -- another process may have filled it meanwhile
      catalog:close()
      vitrine.drop(arguments.catalog, { mirror = arguments.mirror })
    end
    error(outcome)
  end
  local sentence = arguments.dry_run and "Tried %s and %s on a copy of %s in %.2f s.\n"
    or "Imported %s and %s into %s in %.2f s.\n"
  output.write(sentence:format(
    text.count(outcome.schemas, "schema"), text.count(outcome.entities, "entity", "entities"),
    text.escape(address.shown(arguments.catalog)), core.clock() - started))
  for _, line in ipairs(require("vitrine.cli.render.imported")(outcome, arguments.dry_run)) do
    output.write(text.escape(line) .. "\n")
  end
end

return import
