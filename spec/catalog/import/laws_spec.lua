-- The laws of docs/current.md, for each format, on random shops. VITRINE_SEED and VITRINE_ROUNDS pick other runs.
local Dice = require "spec.support.random.dice"
local exports = require "spec.support.random.exports"
local fixture = require "spec.catalog.fixture"
local names = require "vitrine.csv.names"
local scratch = require "spec.support.scratch"
local tables = require "spec.support.oracle.tables"
local testing = require "vitrine.testing"
local vitrine = require "vitrine"

local ok = fixture.ok

local BACKEND = os.getenv("VITRINE_TEST_BACKEND")
local SEED = tonumber(os.getenv("VITRINE_SEED") or 1)
local ROUNDS = tonumber(os.getenv("VITRINE_ROUNDS") or (BACKEND and 1 or 3))

local function entities_of(catalog)
  local all = setmetatable({}, { __index = function() return {} end })
  for _, line in ipairs(fixture.contents(catalog)) do
    local record = vitrine.decode(line)
    if record.type then
      all[record.type] = all[record.type]
      all[record.type][record.pk] = record
    end
  end
  return all
end

local function names_of(entity)
  local all = { entity.attributes.name }
  for locale, section in pairs(entity.localized) do all[#all + 1] = locale .. ":" .. section.attributes.name end
  table.sort(all)
  return table.concat(all, "|")
end

--- By code, each product with what its variants end up with, and no key. What is stored keeps its spelling, its code
--- and its id, so those are there only if the view is `exact`.
local function view_of(catalog, exact)
  local all, view = entities_of(catalog), {}
  local function label_of(name, pk)
    local label = all[name][pk]
    local owner = label.parent and label_of(name, label.parent)
      or label.references[1] and label_of("parameter_group", label.references[1].pk)
    return (owner or name) .. " > "
      .. (exact and names_of(label) .. " " .. label.attributes.code or names.identity(names_of(label)))
  end
  for _, product in pairs(all.product) do
    local variants = {}
    for _, variant in ipairs(product.variants or { {} }) do
      local seen = tables.with(product.attributes, variant.attributes or {})
      seen.published = product.attributes.published ~= false and seen.published ~= false
      seen.backorder, seen.id, seen.labels, seen.prices = seen.backorder or false, exact and variant.id or nil, {}, {}
      local own = {}
      seen.title = (variant.associated_data or {}).title
      for _, reference in ipairs(variant.references or {}) do
        own[reference.group], seen.labels[label_of(reference.name, reference.pk)] = true, true
      end
      for _, reference in ipairs(product.references) do
        if not own[reference.group or 0] then seen.labels[label_of(reference.name, reference.pk)] = true end
      end
      for _, price in ipairs(product.prices) do
        if price.inner_record == variant.id then
          seen.prices[price.list .. " " .. price.currency] = { price.with_tax, price.sellable, price.validity }
        end
      end
      variants[seen.sku] = seen
    end
    view[product.attributes.code] =
      { variants = variants, data = product.associated_data, localized = product.localized }
  end
  return view
end

after_each(fixture.clean_up)

-- A commit on a cluster is slow, so only one kind of cluster gets all the formats.
for _, format in ipairs((not BACKEND or BACKEND == "one-shard") and exports.FORMATS or { exports.FORMATS[1] }) do
  describe("imports of " .. format.name, function()
    local catalog, path

    local function import(target, rows, options, header)
      header = header or format.header
      local map = {}
      for role, columns in pairs(format.map or {}) do
        map[role] = tables.filter(type(columns) == "table" and columns or { columns },
          function(column) return tables.index_of(header, column) end)
      end
      options = tables.with({ currency = "EUR", zone = "Europe/Prague", map = map }, options or {})
      options.delete_limit = options.sync and 100 or nil
      return ok(target:import(scratch.write(path, format.write(header, rows)), options))
    end

    local function export(target, shop, options)
      return import(target, exports.rows(format, shop.products, shop.say, (options or {}).currency), options)
    end

    local function fresh_view(fill, exact)
      local fresh = testing.catalog()
      local result = fill(fresh)
      local view = view_of(fresh, exact)
      fresh:close()
      return view, result
    end

    local function law(name, check)
      it(name, function()
        catalog, path = fixture.open(), fixture.folder() .. "/export"
        for seed = SEED, SEED + ROUNDS - 1 do
          local dice = Dice.new(seed)
          local holds, problem = pcall(check, dice, exports.shop(dice))
          assert(holds, ("VITRINE_SEED=%d: %s"):format(seed,
            holds or type(problem) == "table" and problem.message or problem))
        end
      end)
    end

    law("make one commit of a file that comes twice", function(dice, shop)
      for round = 1, 3 do
        local sync = round > 1 and dice:chance(0.5) or nil
        export(catalog, shop, { replace = round == 1 or nil, sync = sync })
        local commit = catalog:info().commit
        export(catalog, shop, { sync = sync })
        assert.equal(commit, catalog:info().commit)
        shop = exports.edited(dice, shop)
      end
    end)

    law("give the same but for keys, in any order of the products", function(dice, shop)
      local later = exports.edited(dice, shop)
      local function fill(target, order)
        export(target, { products = order(shop.products) }, { replace = true })
        export(target, { products = order(later.products) })
      end
      fill(catalog, function(products) return dice:shuffled(products) end)
      assert.same(fresh_view(function(fresh) fill(fresh, tables.with) end, true), view_of(catalog, true))
    end)

    law("show after a sync what a fresh import shows", function(dice, shop)
      export(catalog, shop, { replace = true })
      for _ = 1, 3 do
        shop = exports.edited(dice, shop)
        export(catalog, shop, { sync = true })
        assert.same(fresh_view(function(fresh) export(fresh, shop) end), view_of(catalog))
      end
    end)

    law("change nothing with a feed that is cut from the export", function(dice, shop)
      export(catalog, shop, { replace = true })
      local commit = catalog:info().commit
      for _, header in ipairs(format.feeds) do
        local rows = exports.rows(format, dice:several(2, #shop.products, shop.products))
        local imported = import(catalog, rows, {}, header)
        assert.same({ {}, commit }, { imported:missing(), catalog:info().commit }, table.concat(header, ","))
        assert.is_true(#imported:unchanged("product") >= 2)
      end
    end)

    law("give the same in any order of currencies", function(dice, shop)
      local markets, sync = {}, dice:chance(0.5) or nil
      for i, currency in ipairs { "EUR", "CZK", "USD" } do
        markets[i] = { shop = exports.market(dice, shop, i), currency = currency }
      end
      local function fill(target, order)
        for i, market in ipairs(order) do
          export(target, market.shop,
            { currency = market.currency, replace = i == 1 or nil, sync = i > 1 and sync or nil })
        end
      end
      fill(catalog, { markets[3], markets[1], markets[2] })
      assert.same(fresh_view(function(fresh) fill(fresh, markets) end), view_of(catalog))
    end)

    law("give the same in any order of the languages after the first, each with its own words", function(_, shop)
      local function fill(target, ...)
        export(target, shop, { language = "en", replace = true })
        for _, locale in ipairs { ... } do export(target, exports.translated(shop, locale), { language = locale }) end
      end
      fill(catalog, "fr", "de")
      assert.same(fresh_view(function(fresh) fill(fresh, "de", "fr") end, true), view_of(catalog, true))
      local all = entities_of(catalog)
      for _, entity_type in ipairs { "product", "category", "parameter" } do
        for _, entity in pairs(all[entity_type]) do
          assert.equal(("de:de %s|en:%s|fr:fr %s"):gsub("%%s", entity.localized.en.attributes.name), names_of(entity))
        end
      end
    end)

    local OTHERS = {
      ["0"] = "1", ["1"] = "0", ["2"] = "1", backorder = "out of stock", continue = "deny", deny = "continue",
      in_stock = "out_of_stock", out_of_stock = "in_stock", ["Catalog, Search"] = "Search",
      ["Not Visible Individually"] = "Search", ["6/21/90"] = "6/22/90",
    }

    local function other_value(cell)
      local text = tostring(cell)
      return type(cell) == "number" and cell + 1 or OTHERS[text] or text:find("^2090") and text:gsub("^2090", "2089")
        or text:find("^%d+%.%d0") and text:gsub("^%d+", "1") or text .. "x"
    end

    --- A sale that is none has no dates either, and a parent only sums up the options of its variations.
    local function is_moot(row, column)
      local sale = row["price.sale"] or row["Sale price"] or row.special_price or row.sale_price
      local regular = row.price or row["Regular price"]
      local is_no_sale = sale and regular and tonumber(sale:match("^%d+")) >= tonumber(regular:match("^%d+"))
      return is_no_sale and column:lower():find("sale") or is_no_sale and column:find("special")
        or row.Type == "variable" and column:find("^Attribute [12]")
          or column == "Option1 Name" and row[column] == "Title"
    end

    law("store each cell, or name its column in the report", function(dice, shop)
      local product = dice:pick(shop.products)
      product.variants, product.is_published, product.is_sold_out = { product.variants[1] }, true, false
      product.variants[1].is_enabled, product.variants[1].quantity = true, 3
      local rows = exports.rows(format, { product })
      import(catalog, rows, { replace = true })
      local before = view_of(catalog, true)
      for _, column in ipairs(format.header) do
        local row = dice:pick(rows)
        local cell = row[column]
        if cell and cell ~= "" and not tables.index_of(format.structure, column) and not is_moot(row, column) then
          row[column] = other_value(cell)
          local after, imported = fresh_view(function(fresh) return import(fresh, rows) end, true)
          local said = table.concat(imported.ignored_columns or {}, "\n") .. table.concat(imported:notes())
          local is_named = said:find(column, 1, true) or column == "additional_attributes" and said:find("supplier")
          assert(is_named or not pcall(assert.same, before, after), column .. " is neither stored nor reported")
          row[column] = cell
        end
      end
    end)
  end)
end
