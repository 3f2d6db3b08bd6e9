-- vitrine, from a query to its JSON, against the plain loops of floor.c, whose answers must be equal, and against the
-- floor: the time to read the values that the answer depends on, packed into whole bytes.
local cjson = require "cjson"
local ffi = require "ffi"
local arrays = require "spec.bench.floor.arrays"
local difference = require "spec.bench.difference"
local report = require "spec.bench.report"
local scratch = require "spec.support.scratch"
local timing = require "spec.bench.timing"

ffi.cdef [[
typedef struct {
  int32_t products, parts;
  const int32_t *basic, *special, *from, *to, *owner;
  const uint8_t *is_of_set;
} Prices;
int32_t price_order(const Prices *, int32_t, int32_t *, int32_t *);
void facet_counts(const int32_t *, int32_t, const int32_t *, const uint16_t *, int32_t *, int32_t);
void histogram(const int32_t *, int32_t, int32_t, int32_t *);
void price_histogram(const Prices *, int32_t, int32_t *, int32_t, int32_t *);
uint64_t read_through(const uint64_t *, int32_t);
]]

local CASES, BUCKETS = 200, 20

local function moment_of(case)
  return ("2024-%02d-15T12:00:00+00:00"):format(case % 12 + 1)
end

local function priced(case, rest)
  return ("filterBy(priceInCurrency('%s'), priceInPriceLists('%s', '%s'), priceValidIn(%s)), %s")
    :format(arrays.CURRENCY, arrays.SPECIAL, arrays.BASIC, moment_of(case), rest)
end

local function list(numbers, count, change)
  local all = {}
  for i = 1, count do all[i] = change and change(numbers[i - 1]) or numbers[i - 1] end
  return all
end

local function bucket_counts(histogram)
  local counts = {}
  for i, bucket in ipairs(histogram.buckets) do counts[i] = bucket.count end
  return counts
end

--- A byte for each facet of a category's products, in the mean.
local function facet_bytes(flat)
  local bytes = 0
  for category = 1, 10 do
    local members, count = unpack(flat.members["category " .. category])
    for i = 0, count - 1 do bytes = bytes + flat.facet_starts[members[i] + 1] - flat.facet_starts[members[i]] end
  end
  return bytes / 10
end

local function time_to_read(C, bytes)
  local words, times = math.ceil(bytes / 256) * 32, {}
  local memory = ffi.new("uint64_t[?]", words, 1)
  for case = 1, CASES do times[case] = timing.of(C.read_through, memory, words) end
  return timing.percentile(times, 50)
end

--- For each: its query, the loops' call, both answers in one shape, and the floor's bytes.
local function scenarios(C, flat)
  local out, values = ffi.new("int32_t[65536]"), ffi.new("int32_t[?]", flat.prices.parts)
  return {
    { "price order", function(case) return priced(case, "orderBy(priceAscending())") end,
      function(case) return C.price_order(flat.prices, arrays.moment(moment_of(case)), values, out) end,
      function(response, total)
        local keys = {}
        for i, record in ipairs(response.records) do keys[i] = record.pk end
        return { response.total, keys }, { total, list(out, 20, function(row) return flat.keys[row + 1] end) }
      end, flat.price_bytes.amounts },
    { "facet counts of a category", function(case)
      return ("filterBy(withinHierarchy('category', %d, directRelation())), require(page(1, 0), facetSummary())")
        :format(case % 10 + 1)
    end, function(case)
      local members = flat.members["category " .. case % 10 + 1]
      C.facet_counts(members[1], members[2], flat.facet_starts, flat.facets, out, #flat.facet_names)
    end, function(response)
      local ours, theirs = {}, {}
      for _, group in ipairs(response.facets) do
        for _, facet in ipairs(group.facets) do ours[group.reference .. " " .. facet.pk] = facet.count end
      end
      for i, name in ipairs(flat.facet_names) do theirs[name] = out[i - 1] > 0 and out[i - 1] or nil end
      return ours, theirs
    end, facet_bytes(flat) },
    { "histogram of an attribute",
      function() return ("require(page(1, 0), attributeHistogram(%d, 'weight'))"):format(BUCKETS) end,
      function() C.histogram(flat.weights, flat.weight_count, BUCKETS, out) end,
      function(response) return bucket_counts(response.attribute_histograms.weight), list(out, BUCKETS) end,
      2 * flat.weight_count },
    { "histogram of prices",
      function(case) return priced(case, ("require(page(1, 0), priceHistogram(%d))"):format(BUCKETS)) end,
      function(case) C.price_histogram(flat.prices, arrays.moment(moment_of(case)), values, BUCKETS, out) end,
      function(response) return bucket_counts(response.price_histogram), list(out, BUCKETS) end,
      flat.price_bytes.amounts + flat.price_bytes.validities },
  }
end

return function(folder, catalog_file, shop)
  local library = folder .. "/floor.so"
  assert(select(2, scratch.run("cc -O3 -march=native -shared -fPIC spec/bench/floor/floor.c -o "
    .. scratch.quote(library))) == 0)
  print "Median milliseconds of a query. The loops are built with `-O3 -march=native`, and parse and write nothing.\n"
  local print_row = report.table({ "query", "vitrine", "plain loops", "kB", "floor", "vitrine / floor" }, 28)
  local C = ffi.load(library)
  for _, scenario in ipairs(scenarios(C, arrays.read(catalog_file))) do
    local name, query_of, run_loops, answers_of, bytes = unpack(scenario)
    local ours, theirs, responses = {}, {}, {}
    collectgarbage()
    for case = 1, CASES do
      ours[case], responses[case] = timing.of(shop.query_json, shop,
        "query(entities('product'), " .. query_of(case) .. ")")
    end
    for case = 1, CASES do theirs[case] = timing.of(run_loops, case) end
    for case = 1, CASES, 7 do
      local found = difference(answers_of(cjson.decode(responses[case]), run_loops(case)))
      assert(not found, ("the loops' %s differs at %s"):format(name, found))
    end
    local our, floor = timing.percentile(ours, 50), time_to_read(C, bytes)
    print_row { name, report.number(our * 1e3), report.number(timing.percentile(theirs, 50) * 1e3),
      report.number(bytes / 1e3), report.number(floor * 1e3), report.ratio(our / floor) }
  end
  print()
end
