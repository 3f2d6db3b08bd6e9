-- Turns `on_query` into a log of slow queries, metrics in Prometheus's text format, and a list of what visitors
-- searched for in vain.
--
--   local watch = monitor.new { slow = 0.05, log = print }
--   local shop = vitrine.open("shop.vitrine", { on_query = watch.on_query })
--   print(watch.metrics())
--   for _, miss in ipairs(watch.misses(20)) do print(miss.count, miss.text) end
--
-- In nginx, pass `counters = ngx.shared.NAME`, so that all workers count together.
local monitor = {}

local BUCKETS = { "0.0001", "0.001", "0.01", "0.1", "1", "10" }
local LONGEST_TEXT, LONGEST_MISS, MOST_MISSES = 500, 80, 10000

--- The part of a shared dictionary that is used here.
local function own_counters()
  local values, names = {}, {}
  return {
    incr = function(_, name, step)
      names[#names + 1] = not values[name] and name or nil
      values[name] = (values[name] or 0) + step
    end,
    get = function(_, name) return values[name] end,
    get_keys = function() return names end,
  }
end

--- Parameters are left out, as they hold what visitors typed.
local function log_line(event)
  return ("slow query: %.1f ms, %s, %s: %s"):format(event.seconds * 1000, event.answered_by,
    event.code or ("%d matches"):format(event.total or 0), (event.text:sub(1, LONGEST_TEXT):gsub("[%s%c]+", " ")))
end

local function series(event)
  return ('answered_by="%s",outcome="%s"'):format(event.answered_by, event.code or "ok")
end

local function add_histogram(lines, counters, labels)
  local function add(suffix, more, counter)
    lines[#lines + 1] = ("vitrine_query_seconds_%s{%s%s} %.14g")
      :format(suffix, labels, more, counters:get(counter .. " " .. labels) or 0)
  end
  for _, bound in ipairs(BUCKETS) do
    add("bucket", (',le="%s"'):format(bound), bound)
  end
  add("bucket", ',le="+Inf"', "count")
  add("sum", "", "sum")
  add("count", "", "count")
end

--- Visitors choose these names, so there is a limit to how many are kept.
local function count_miss(counters, text)
  local name = "miss " .. text:lower():gsub("[%s%c]+", " "):match("^ ?(.-) ?$")
  if #text > LONGEST_MISS or not counters:get(name) and (counters:get("misses") or 0) >= MOST_MISSES then
    return
  end
  counters:incr("misses", counters:get(name) and 0 or 1, 0)
  counters:incr(name, 1, 0)
end

local function commonest_misses(counters, wanted)
  local misses = {}
  for _, name in ipairs(counters:get_keys(0)) do
    local text = name:match("^miss (.*)")
    misses[#misses + 1] = text and { text = text, count = counters:get(name) or 0 }
  end
  table.sort(misses, function(a, b) return a.count > b.count or a.count == b.count and a.text < b.text end)
  for i = #misses, wanted + 1, -1 do
    misses[i] = nil
  end
  return misses
end

---@param options { slow: number, log: fun(line: string), counters: table? }
function monitor.new(options)
  local counters, watch = options.counters or own_counters(), {}

  function watch.on_query(event)
    local labels = " " .. series(event)
    counters:incr("count" .. labels, 1, 0)
    counters:incr("sum" .. labels, event.seconds, 0)
    for _, bound in ipairs(BUCKETS) do
      if event.seconds <= tonumber(bound) then
        counters:incr(bound .. labels, 1, 0)
      end
    end
    if event.seconds >= options.slow then
      options.log(log_line(event))
    end
    if event.search and event.total == 0 and not event.search.redirect then
      count_miss(counters, event.search.text)
    end
  end

  --- The texts that found nothing, as `{ text, count }`, the commonest first.
  function watch.misses(wanted)
    return commonest_misses(counters, wanted)
  end

  function watch.metrics()
    local lines, names = { "# TYPE vitrine_query_seconds histogram" }, counters:get_keys(0)
    table.sort(names)
    for _, name in ipairs(names) do
      if name:find("^count ") then
        add_histogram(lines, counters, name:sub(#"count " + 1))
      end
    end
    return table.concat(lines, "\n") .. "\n"
  end

  return watch
end

return monitor
