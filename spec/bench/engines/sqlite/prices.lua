-- Selling prices: the offer of each inner record from the earliest price list, then the lowest or the sum.
local hierarchy = require "spec.bench.engines.sqlite.hierarchy"
local layout = require "spec.bench.engines.sqlite.layout"
local sets = require "spec.bench.engines.sqlite.sets"
local sql = require "spec.bench.engines.sqlite.sql"

local prices = {}

local HANDLING = layout.HANDLING
local UNKNOWN = -1

-- A list's rank goes above the amount's bits, so that one `min` picks the offer.
local AMOUNT_BITS = 40

local function list_ids(plan)
  local ids = {}
  for i, name in ipairs(plan.request.lists) do
    ids[i] = plan.shape.words.list[name] or UNKNOWN
  end
  return ids
end

--- A condition on the rows of `price`.
local function usable(plan)
  local moment = plan.request.moment and sql.literal(sql.instant(plan.request.moment))
  return sql.all(
    "currency = " .. (plan.shape.words.currency[plan.request.currency] or UNKNOWN),
    ("+list in (%s)"):format(sql.literals(list_ids(plan))),
    moment and ("(since is null or %s between since and until)"):format(moment))
end

local function list_rank(plan)
  local cases = {}
  for rank, id in ipairs(list_ids(plan)) do
    cases[rank] = ("when %d then %s"):format(id, sql.literal((rank - 1) * 2 ^ AMOUNT_BITS))
  end
  return ("case list %s end"):format(table.concat(cases, " "))
end

local function bounds(plan, range)
  return sql.scaled(range[1], plan.shape.price_places), sql.scaled(range[2], plan.shape.price_places)
end

local function within(plan, range, amount)
  return range and ("%s between %.17g and %.17g"):format(amount, bounds(plan, range))
end

--- The products that have a usable price, for queries that need no amounts.
function prices.set(plan)
  local arms = {}
  for _, handling in pairs(HANDLING) do
    arms[handling + 1] = sets.of_rows(plan.db, {
      table = "price",
      where = sql.all(usable(plan), "handling = " .. handling, plan.in_locale),
      ordered = true, repeats = true, size = plan.everything.size / 3, rows_each = 3,
    })
  end
  return sets.union(arms)
end

local OFFERS = "select pk, $offer as amount from price where $usable group by pk, part"

local SELLING_PRICES = [[
  select pk, amount as price, $plain_shown as shown from ($plain) where $amount_in_range
  union all
  select pk, min(amount), min(amount) filter (where $amount_in_slider) from ($variants) where $amount_in_range
  group by pk
  union all
  select pk, amount, $plain_shown from (select pk, sum(amount) as amount from ($parts) group by pk)
  where $amount_in_range]]

--- SQL for `pk, price, shown` under the query's language, hierarchy and price constraints. `price` ignores the
--- user filter's price range; `shown` is narrowed by it, and null when it rules the product out.
function prices.selling(plan)
  local request = plan.request
  local offer = #request.lists == 1 and "with_tax"
    or ("min(%s + with_tax) & %s"):format(list_rank(plan), sql.literal(2 ^ AMOUNT_BITS - 1))
  local function offers(handling)
    local scope = request.hierarchy
      and ("pk in (select pk from placement where %s and handling = %d)"):format(hierarchy.condition(plan), handling)
      or plan.in_locale
    return sql.fill(OFFERS, { offer = offer, usable = sql.all(usable(plan), "handling = " .. handling, scope) })
  end
  local in_slider = within(plan, request.price_slider, "amount")
  return sql.fill(SELLING_PRICES, {
    plain = offers(HANDLING.NONE), variants = offers(HANDLING.FIRST_OCCURRENCE), parts = offers(HANDLING.SUM),
    amount_in_range = sql.all(within(plan, request.price_range, "amount")),
    amount_in_slider = sql.all(in_slider),
    plain_shown = in_slider and ("iif(%s, amount, null)"):format(in_slider) or "amount",
  })
end

-- Beside `min`, the other columns come from the row that has the minimum.
local ONE_PRODUCT = [[
  select iif($sum, sum(gross), min(gross)), iif($sum, sum(net), net)
  from (select with_tax as gross, without_tax as net, min($rank) from price
        where $usable and handling = ?1 and pk = ?2 group by part)
  where $sum or $in_range]]

--- Gives a function that returns the `selling_price` of one product of the result.
function prices.selling_price(plan)
  local request, places = plan.request, plan.shape.price_places
  local amounts = plan.db:prepare(sql.fill(ONE_PRODUCT, {
    sum = "?1 = " .. HANDLING.SUM, rank = list_rank(plan), usable = usable(plan),
    in_range = sql.all(within(plan, request.price_range, "gross"), within(plan, request.price_slider, "gross")),
  }))
  return function(pk, handling)
    local row = amounts:bind({ HANDLING[handling], pk }):rows()[1]
    return {
      currency = request.currency, with_tax = sql.decimal(row[1], places), without_tax = sql.decimal(row[2], places),
    }
  end
end

--- Gives a function that tells whether a decoded price fits the query's currency, lists and moment.
function prices.fits(plan)
  local request, listed = plan.request, {}
  for _, name in ipairs(request.lists) do
    listed[name] = true
  end
  local moment = request.moment and sql.instant(request.moment)
  return function(price)
    local validity = moment and price.validity
    return price.currency == request.currency and listed[price.list]
      and not (validity and validity.from and moment < sql.instant(validity.from))
      and not (validity and validity.to and moment > sql.instant(validity.to))
  end
end

return prices
