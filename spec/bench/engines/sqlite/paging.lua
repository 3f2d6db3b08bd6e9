-- The total and one page of keys. Each function gives a function that returns the two.
local attributes = require "spec.bench.engines.sqlite.attributes"
local sets = require "spec.bench.engines.sqlite.sets"
local sql = require "spec.bench.engines.sqlite.sql"

local paging = {}

-- Below this many rows, stepping through them all is cheaper than a second statement.
local FEW = 200

local function window(plan)
  local page = plan.request.page
  return (page.number - 1) * page.size, page.number * page.size
end

local function prepare_count(plan, rows)
  return plan.db:prepare(("select count(*) from (%s)"):format(rows))
end

--- Evaluates `sorted` once, to its end.
local function in_one_pass(plan, sorted)
  local rows, skipped, last = plan.db:prepare(sorted), window(plan)
  return function()
    local total, keys = 0, {}
    while rows:step() do
      total = total + 1
      if total > skipped and total <= last then
        keys[total - skipped] = rows:get(1)
      end
    end
    return total, keys
  end
end

local function count_then_limit(plan, rows, sorted)
  local counted = prepare_count(plan, rows)
  local page = plan.db:prepare(("%s limit %d offset %d"):format(sorted, plan.request.page.size, (window(plan))))
  return function()
    return counted:list()[1], page:list()
  end
end

--- Walks the ordering's index until the page is full; products without the value follow the rest.
local function count_then_walk(plan, hits, attribute)
  local values = {
    index = attribute.index, column = attribute.columns[1], direction = plan.request.order.direction,
    test = hits.row_test or hits.test,
  }
  local counted = prepare_count(plan, sets.rows(hits))
  local valued = plan.db:prepare(sql.fill([[
    select pk from product s indexed by $index where $column is not null and $test
    order by $column $direction, pk limit ?]], values))
  local unvalued = plan.db:prepare(sql.fill([[
    select pk from product s indexed by $index where $column is null and $test order by pk limit ?]], values))
  local skipped, last = window(plan)
  return function()
    local keys = valued:bind({ last }):list()
    if #keys < last then
      for _, pk in ipairs(unvalued:bind({ last - #keys }):list()) do
        keys[#keys + 1] = pk
      end
    end
    return counted:list()[1], { unpack(keys, skipped + 1) }
  end
end

function paging.of_set(plan, hits)
  local order = plan.request.order
  if not order then
    local sorted = hits.select() .. " order by 1"
    return hits.streams and hits.size > FEW and count_then_limit(plan, sets.rows(hits), sorted)
      or in_one_pass(plan, sorted)
  end
  local attribute, _, last = attributes.find(plan, order.attribute), window(plan)
  local rows_to_walk = last * plan.everything.size / hits.size
  if rows_to_walk < hits.size or attributes.is_filtered(plan, attribute) then
    return count_then_walk(plan, hits, attribute)
  end
  return in_one_pass(plan, ("select h.pk from (%s) h cross join product p on p.pk = h.pk order by %s %s nulls last, 1")
    :format(sets.rows(hits), attribute.columns[1], order.direction))
end

--- `rows` is SQL for the keys of a staged table, which has the selling price as `shown`.
function paging.of_staged(plan, rows)
  local order = plan.request.order
  if order and order.attribute then
    error("the benchmark has no SQL for ordering by an attribute under price constraints", 0)
  end
  local by_price = order and ("shown %s,"):format(order.direction) or ""
  return count_then_limit(plan, rows, ("%s order by %s pk"):format(rows, by_price))
end

return paging
