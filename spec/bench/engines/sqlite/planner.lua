-- Turns a request into prepared statements, and a function that runs them and builds the response.
-- It counts each filter's rows to choose a plan, so SQLite gets the plans of a planner with exact statistics.
local attributes = require "spec.bench.engines.sqlite.attributes"
local content = require "spec.bench.engines.sqlite.content"
local facets = require "spec.bench.engines.sqlite.facets"
local hierarchy = require "spec.bench.engines.sqlite.hierarchy"
local histograms = require "spec.bench.engines.sqlite.histograms"
local paging = require "spec.bench.engines.sqlite.paging"
local prices = require "spec.bench.engines.sqlite.prices"
local sets = require "spec.bench.engines.sqlite.sets"
local sql = require "spec.bench.engines.sqlite.sql"

local planner = {}

-- Where a baseline that several statements read is staged. Appending is cheaper, but facets look rows up by key.
planner.TEMPORARY_TABLES = [[
  create temp table appended(pk integer, class integer, price integer, shown integer);
  create temp table keyed(pk integer primary key, class integer, price integer, shown integer);
]]

local function needs_amounts(request)
  return request.price_range or request.price_slider or request.price_buckets
    or request.order and not request.order.attribute
end

local function listed_products(plan, keys)
  return sets.of_rows(plan.db, {
    table = "product", where = sql.all(("pk in (%s)"):format(sql.literals(keys)), plan.in_locale),
    ordered = true, size = #keys,
  })
end

--- The sets for the constraints on keys and attributes.
local function product_filters(plan)
  local filters = { plan.request.keys and listed_products(plan, plan.request.keys) }
  for _, filter in ipairs(plan.request.attribute_filters) do
    filters[#filters + 1] = attributes.set(plan, filter)
  end
  return filters
end

--- Stages `source`, which is SQL for `pk, price, shown`.
local function stage(plan, source, size)
  local request = plan.request
  local name = request.summary and "keyed" or "appended"
  local classed = needs_amounts(request) or request.summary.impact
  return {
    table = name,
    size = size,
    clear = plan.db:prepare("delete from " .. name),
    fill = plan.db:prepare(("insert into %s select pk, %s, price, shown from %s")
      :format(name, classed and facets.class(plan) or "null", source)),
  }
end

--- For queries that need each product's selling price: it is computed once, into a table.
local function plan_with_amounts(plan)
  local request, filters = plan.request, product_filters(plan)
  if request.histograms then
    error("the benchmark has no SQL for attribute histograms beside selling prices", 0)
  end
  local filter = #filters > 0 and sets.intersection(filters, plan.everything.size).test
  local baseline = stage(plan, ("(%s) s where %s"):format(prices.selling(plan), sql.all(filter)),
    request.summary and request.hierarchy and hierarchy.set(plan).size or plan.everything.size)
  local selected = facets.class_condition(plan)
  local hits = ("select pk from %s where %s")
    :format(baseline.table, sql.all(selected, request.price_slider and "shown is not null"))
  return {
    baseline = baseline,
    page = paging.of_staged(plan, hits),
    statistics = request.statistics and hierarchy.statistics(plan, hits),
    price_histogram = request.price_buckets
      and histograms.of_prices(plan, ("select price from %s where %s"):format(baseline.table, sql.all(selected))),
  }
end

local function plan_with_sets(plan)
  local request, filters = plan.request, product_filters(plan)
  filters[#filters + 1] = request.hierarchy and hierarchy.set(plan)
  filters[#filters + 1] = request.currency and prices.set(plan)
  if #filters == 0 and plan.in_locale then
    filters[1] = sets.of_rows(plan.db, { table = "product", where = plan.in_locale, ordered = true })
  end
  local function matching(members)
    return #members == 0 and plan.everything or sets.intersection(members, plan.everything.size)
  end

  local baseline
  if request.summary and (#filters > 0 or request.summary.impact) then
    local set = matching { unpack(filters) }
    baseline = stage(plan, ("(select pk, null as price, 1 as shown from (%s)) s"):format(sets.rows(set)), set.size)
  end
  for _, set in ipairs(facets.sets(plan)) do
    filters[#filters + 1] = set
  end
  local hits = matching(filters)
  return {
    baseline = baseline,
    page = paging.of_set(plan, hits),
    statistics = request.statistics and hierarchy.statistics(plan, sets.rows(hits), #filters == 1),
    attribute_histograms = request.histograms and histograms.of_attributes(plan, hits),
  }
end

function planner.prepare(db, shape, request)
  local plan = { db = db, shape = shape, request = request }
  if request.locale then
    local locale = shape.words.locale[request.locale]
    plan.in_locale = locale and "locales & " .. sql.literal(2 ^ locale) or "false"
  end
  plan.everything = sets.of_rows(db, { table = "product", where = "true", ordered = true, size = shape.products })
  plan.selection = facets.selection(plan)

  local steps = needs_amounts(request) and plan_with_amounts(plan) or plan_with_sets(plan)
  local summary = request.summary and facets.summary(plan, steps.baseline)
  local parents = request.parents and hierarchy.parents(plan)
  local record, page = content(plan), request.page
  local begin, commit = db:prepare "begin", db:prepare "commit"

  return function()
    begin:run()
    if steps.baseline then
      steps.baseline.clear:run()
      steps.baseline.fill:run()
    end
    local total, keys = steps.page()
    local records = {}
    for i, pk in ipairs(keys) do
      records[i] = record(pk)
    end
    local last_page = page.size > 0 and math.max(math.ceil(total / page.size), 1) or 1
    local response = {
      total = total,
      page = { number = page.number, size = page.size, last = last_page },
      records = records,
      facets = summary and summary(total),
      attribute_histograms = steps.attribute_histograms and steps.attribute_histograms(),
      price_histogram = steps.price_histogram and steps.price_histogram(),
      hierarchy = steps.statistics and steps.statistics(),
      parents = parents and parents(keys),
    }
    commit:run()
    return response
  end
end

return planner
