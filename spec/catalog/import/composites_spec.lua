-- Groups and bundles cost what their parts add up to, whatever files come in whatever order. VITRINE_SEED picks other
-- runs.
local Dice = require "spec.support.random.dice"
local fixture = require "spec.catalog.fixture"
local sheets = require "spec.catalog.import.sheets"

local ok = fixture.ok

local SEED, RUNS, NIGHTS = tonumber(os.getenv("VITRINE_SEED") or 1), os.getenv("VITRINE_TEST_BACKEND") and 1 or 6, 4
local PARTS, COMPOSITES = { "P1", "P2", "P3", "P4", "P5" }, { "C1", "C2", "C3", "C4" }
local HEADER = "sku,product_type,name,product_online,price,associated_skus,bundle_price_type,bundle_values\n"

--- By SKU. `prices` has the markets that list a product. A group is a composite with one option.
local function random_range(dice, markets)
  local range = {}
  for _, skus in ipairs { PARTS, COMPOSITES } do
    for _, sku in ipairs(skus) do
      local product = { is_enabled = skus == COMPOSITES or dice:chance(0.8), prices = {} }
      for _, currency in ipairs(markets) do
        product.prices[currency] = (sku == "P1" or dice:chance(0.75)) and dice:between(1, 99) or nil
      end
      product.options = skus == COMPOSITES and dice:list(1, 2, function() return dice:several(1, 3, PARTS) end) or nil
      range[sku] = product
    end
  end
  return range
end

local function row_of(sku, product, currency)
  if not product.options then
    return ("%s,simple,%s,%d,%d,,,\n"):format(sku, sku, product.is_enabled and 1 or 2, product.prices[currency])
  elseif not product.options[2] then
    return ('%s,grouped,%s,1,,"%s",,\n'):format(sku, sku, table.concat(product.options[1], ","))
  end
  local choices = {}
  for option, parts in ipairs(product.options) do
    for _, part in ipairs(parts) do choices[#choices + 1] = ("name=O%d,required=1,sku=%s"):format(option, part) end
  end
  return ('%s,bundle,%s,1,,,dynamic,"%s"\n'):format(sku, sku, table.concat(choices, "|"))
end

local function export_of(dice, range, currency)
  local rows = {}
  for sku, product in pairs(range) do
    rows[#rows + 1] = product.prices[currency] and row_of(sku, product, currency)
  end
  table.sort(rows)
  return HEADER .. table.concat(dice:shuffled(rows))
end

local function price_of(range, product, currency)
  local sum = product.options and 0 or product.prices[currency]
  for _, parts in ipairs(product.options or {}) do
    local least = math.huge
    for _, sku in ipairs(parts) do
      least = math.min(least, range[sku].is_enabled and range[sku].prices[currency] or math.huge)
    end
    sum = sum + least
  end
  return sum < math.huge and sum or nil
end

local function assert_priced(range, when)
  local expected, found = {}, {}
  for sku, product in pairs(range) do
    for currency in pairs(product.prices) do
      expected[sku .. " " .. currency] = price_of(range, product, currency)
    end
    for _, price in ipairs((sheets.product(sku) or {}).prices or {}) do
      found[sku .. " " .. price.currency] = tonumber(price.with_tax)
    end
  end
  assert.same(expected, found, when)
end

describe("groups and bundles", function()
  before_each(sheets.begin)
  after_each(fixture.clean_up)

  for run = SEED, SEED + RUNS - 1 do
    local markets = run % 2 == 0 and { "EUR" } or { "EUR", "CZK" }

    it(("follow their parts through exports and feeds, with seed %d"):format(run), function()
      local dice = Dice.new(run)
      local function sync(range, currency)
        ok(sheets.import(export_of(dice, range, currency), { currency = currency, sync = true, delete_limit = 100 }))
        return sheets.shop:info().commit
      end
      for night = 1, NIGHTS do
        local range = random_range(dice, markets)
        for _, currency in ipairs(dice:shuffled(markets)) do
          assert.equal(sync(range, currency), sync(range, currency), "the same export made a second commit")
        end
        assert_priced(range, "after the exports of night " .. night)

        local currency, part = dice:pick(markets), range.P1
        part.prices[currency] = dice:between(1, 99)
        ok(sheets.import(("sku,price\nP1,%d\n"):format(part.prices[currency]), { currency = currency }))
        assert_priced(range, "after a feed of prices in night " .. night)
        for _, is_enabled in ipairs { false, not markets[2] } do -- which of several markets had it is not kept
          part.is_enabled = is_enabled
          ok(sheets.import(("sku,product_type,product_online\nP1,simple,%d\n"):format(is_enabled and 1 or 2)))
          assert_priced(range, "after a feed of statuses in night " .. night)
        end
      end
    end)
  end
end)
