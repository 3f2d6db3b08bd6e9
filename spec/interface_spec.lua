-- All that programs may rely on. A release may add to these lists, and never takes from them.
local vitrine = require "vitrine"
local resty = require "vitrine.resty"
local testing = require "vitrine.testing"
local cluster = require "spec.support.cluster"
local shell = require "spec.support.shell"

local function words(text)
  local list = {}
  for word in text:gmatch("[^%s,]+") do
    list[#list + 1] = word
  end
  table.sort(list)
  return list
end

local function assert_has(listed, module)
  local names = {}
  for name in pairs(module) do
    names[#names + 1] = not name:find("^__") and name or nil
  end
  assert.same(words(listed), words(table.concat(names, " ")))
end

local function methods(object)
  return getmetatable(object).__index
end

--- An unknown option is answered with those that there are.
local function assert_takes(listed, call)
  local _, message = pcall(call, { ["?"] = true })
  assert.same(words(listed), words(message:match("there are (.*)%)$")))
end

local TRANSPORT = "hosts discover timeout gzip username password api_key ca_file aws_region aws_credentials"
local OPENING = TRANSPORT .. [[ create read_only lock_timeout shards replicas lease locking history key_prefetch
  bulk_bytes mirror max_lag max_stale follow query_timeout on_query]]

describe("the public interface", function()
  local shop
  setup(function() shop = testing.catalog() end)

  it("has these functions", function()
    assert_has("_VERSION open drop salvage attach join query bitmap decimal encode decode array null", vitrine)
    assert_has([[query query_json explain each get schema count types info transaction define upsert update delete
      rename_field drop_field widen_field import export backup check upgrade sync follow status close]], methods(shop))
    assert(shop:transaction(function(tx)
      assert_has("get prefetch query upsert update delete delete_subtree delete_where define drop_type"
        .. " import rename_field drop_field widen_field", methods(tx))
    end))
    assert_has("added changed unchanged deleted types missing notes", getmetatable(shop:import {}).__index)
    assert_has("deserialize", vitrine.bitmap)
    assert_has("add remove contains each union intersection difference symmetric_difference serialize",
      methods(vitrine.bitmap()))
    assert_has("divide round places", methods(vitrine.decimal(1)))
    assert_has("catalog fix_now at", testing)
    assert_has("shared form field templates safe_html safe_url highlighted structured_data cache_headers is_cached"
      .. " picker", resty)
    assert_has("get start", methods(resty.shared("shop.vitrine")))
    assert_has("read filter encode", methods(resty.form {}))
    assert_has("facet at_least at_most flag contains search choice integer text discounted", resty.field)
  end)

  it("has these constraints", function()
    assert_has([[parse query entities filter_by order_by require and_ or_ not_ user_filter
      equals eq in_set greater_than greater_than_equals greater_than_eq less_than less_than_equals less_than_eq between
      in_range in_range_now contains starts_with ends_with like is_true is_false is_null is_not_null
      primary_key language facet es_query reference_having_attribute entity_having
      within_hierarchy within_root_hierarchy direct_relation excluding_root excluding
      price_in_currency price_in_price_lists price_valid_in price_valid_now price_between
      ascending asc descending desc random price_ascending price_descending reference_attribute
      page strip distinct use_of_price entity_body attributes associated_data references prices all_prices
      data_in_language facet_summary facet_groups_conjunction facet_groups_disjunction facet_groups_negation
      facet_groups_exclusivity count_descending top attribute_histogram price_histogram
      hierarchy_statistics parents parents_of_type
      any_variant variants first key_order discount_descending discount_at_least reference_price count depth
      current_node freshness search relevance highlights suggestions]], vitrine.query)
  end)

  it("has these options", function()
    assert_takes(OPENING, function(options) vitrine.open("shop.vitrine", options) end)
    assert_takes(OPENING, function(options) vitrine.drop("shop.vitrine", options) end)
    assert_takes(TRANSPORT, function(options) vitrine.attach("", options) end)
    assert_takes("timeout", function(options) shop:query("", nil, options) end)
    assert_takes("lock_timeout", function(options) shop:transaction(print, options) end)
    assert_takes("replace on_progress lock_timeout encoding currency map decimal"
      .. " sync delete_limit update_only merge dry_run variants language",
      function(options) shop:import({}, options) end)
    assert_takes("replace", function(options) shop:backup("copy.vitrine", options) end)
    assert_takes("type from to left filter require batch", function(options) vitrine.join({}, {}, options) end)
  end)

  it("has these commands and flags", function()
    local flags, sh = {}, shell.new()
    finally(function() sh:remove() end)
    assert.equal("vitrine " .. vitrine._VERSION .. "\n", sh:output("vitrine --version"))
    for command in sh:output("vitrine --help"):match("\nCommands:(.-)\n\n"):gmatch("\n  (%l+)") do
      local listed = {}
      for flag in sh:output("vitrine " .. command .. " --help"):match("\nOptions:(.-)\n\n"):gmatch("\n  (%-%-%S+)") do
        listed[#listed + 1] = flag
      end
      flags[command] = table.concat(listed, " ")
    end
    assert.same({
      import = "--mirror --replace --sync --delete-limit --update-only --merge --dry-run --encoding --currency --map"
        .. " --decimal --variants --language --shards --replicas",
      alter = "--mirror --rename --drop --widen",
      query = "--mirror --attach --json --all",
      search = "--mirror --type --language --page --prefix --all-words --json --explain",
      explain = "--mirror --attach",
      export = "--mirror --attach --type",
      info = "--mirror --attach",
      drop = "--mirror",
      run = "--mirror --dry-run",
      check = "--mirror",
      backup = "--mirror --replace --salvage",
      upgrade = "--mirror",
      follow = "--every",
    }, flags)
  end)
end)

cluster.describe("the public interface of attached indexes", function()
  it("has these functions and options", function()
    local indexes = assert(vitrine.attach(cluster.URL))
    assert_has("query query_json explain each keys get schema count types info export close", methods(indexes))
    assert_takes("types", function(options) indexes:export(print, options) end)
  end)
end)
