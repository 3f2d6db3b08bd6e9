-- What the storefront adds to a category's query, in one process and with no server.
local pages = require "vitrine.shop.pages"
local profile = require "vitrine.shop.profile"
local q = require "vitrine.query"
local queries = require "vitrine.shop.queries"
local timing = require "spec.bench.timing"
local view = require "vitrine.shop.view"
local visit = require "vitrine.shop.visit"

local ROUNDS = 11 -- in the first few, LuaJIT is still compiling

--- Seconds for each of the visits: of the page's query as JSON text, of the same as tables, and of the whole HTML page.
--- Each is the median of some rounds, and has its share of the collector's work.
return function(catalog, visits)
  local shop, trees = assert(profile.of(catalog)), {}
  for index, one in ipairs(visits) do
    local scope = q.within_hierarchy("category", q.entity_having(q.equals("code", one.code)))
    trees[index] = queries.listing(visit.new(shop, one.path, assert(shop.form:read(one.arguments))), scope)
  end
  local ways = {
    function(index) return catalog:query_json(trees[index]) end,
    function(index) return catalog:query(trees[index]) end,
    function(_, one) return view.render(assert(pages.at(catalog, one.path, one.arguments, true))) end,
  }
  local times = { {}, {}, {} }
  for round = 1, ROUNDS do
    for way, run in ipairs(ways) do
      times[way][round] = timing.of(function()
        for index, one in ipairs(visits) do assert(run(index, one)) end
      end) / #visits
    end
  end
  return timing.percentile(times[1], 50), timing.percentile(times[2], 50), timing.percentile(times[3], 50)
end
