-- vitrine, from a query to its JSON, against floor.c. The answers must be equal.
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

--- For each: its query, the floor's call, and both answers in one shape.
local function scenarios(C, flat)
  local out, values = ffi.new("int32_t[65536]"), ffi.new("int32_t[?]", flat.prices.parts)
  return {
    { "price order", function(case) return priced(case, "orderBy(priceAscending())") end,
      function(case) return C.price_order(flat.prices, arrays.moment(moment_of(case)), values, out) end,
      function(response, total)
        local keys = {}
        for i, record in ipairs(response.records) do keys[i] = record.pk end
        return { response.total, keys }, { total, list(out, 20, function(row) return flat.keys[row + 1] end) }
      end },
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
    end },
    { "histogram of an attribute",
      function() return ("require(page(1, 0), attributeHistogram(%d, 'weight'))"):format(BUCKETS) end,
      function() C.histogram(flat.weights, flat.weight_count, BUCKETS, out) end,
      function(response) return bucket_counts(response.attribute_histograms.weight), list(out, BUCKETS) end },
    { "histogram of prices",
      function(case) return priced(case, ("require(page(1, 0), priceHistogram(%d))"):format(BUCKETS)) end,
      function(case) C.price_histogram(flat.prices, arrays.moment(moment_of(case)), values, BUCKETS, out) end,
      function(response) return bucket_counts(response.price_histogram), list(out, BUCKETS) end },
  }
end

return function(folder, catalog_file, shop)
  local library = folder .. "/floor.so"
  assert(select(2, scratch.run("cc -O3 -march=native -shared -fPIC spec/bench/floor/floor.c -o "
    .. scratch.quote(library))) == 0)
  print "Median milliseconds of a query. The floor is built with `-O3 -march=native`, and parses and writes nothing.\n"
  local print_row = report.table({ "against the floor", "vitrine", "floor", "vitrine / floor" }, 28)
  for _, scenario in ipairs(scenarios(ffi.load(library), arrays.read(catalog_file))) do
    local name, query_of, run_floor, answers_of = unpack(scenario)
    local ours, theirs, responses = {}, {}, {}
    collectgarbage()
    for case = 1, CASES do
      ours[case], responses[case] = timing.of(shop.query_json, shop,
        "query(entities('product'), " .. query_of(case) .. ")")
    end
    for case = 1, CASES do theirs[case] = timing.of(run_floor, case) end
    for case = 1, CASES, 7 do
      local found = difference(answers_of(cjson.decode(responses[case]), run_floor(case)))
      assert(not found, ("the floor's %s differs at %s"):format(name, found))
    end
    local our, their = timing.percentile(ours, 50), timing.percentile(theirs, 50)
    print_row { name, report.number(our * 1e3), report.number(their * 1e3), report.ratio(our / their) }
  end
  print()
end
