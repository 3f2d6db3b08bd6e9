-- Times a scenario's queries on every engine, and checks that all give the same answers.
local cjson = require "cjson"
local difference = require "spec.bench.difference"
local timing = require "spec.bench.timing"

local queries = {}

--- Runs the first `limit` queries, each once, or as many as fit in `seconds`.
local function run(store, texts, limit, seconds)
  local times, answers = {}, {}
  collectgarbage()
  local deadline = timing.now() + seconds
  for i = 1, limit do
    local response
    times[i], response = timing.of(store:prepare(texts[i]))
    -- Kept as text: as tables they would give the collector work while later queries are timed.
    answers[i] = cjson.encode(response)
    if timing.now() > deadline then
      break
    end
  end
  return { times = times, answers = answers }
end

--- Peers are only asked for the amounts of a selling price, and not where it came from.
local function comparable(answer)
  local response = cjson.decode(answer)
  for _, record in ipairs(response.records) do
    local price = record.selling_price or {}
    price.list, price.inner_record, price.highest = nil, nil, nil
  end
  return response
end

local function check_equal(engines, runs, texts)
  for peer = 2, #engines do
    for i, answer in ipairs(runs[1].answers) do
      local found = difference(comparable(answer), comparable(runs[peer].answers[i]))
      if found then
        error(("%s and %s differ at %s\n%s"):format(engines[1].name, engines[peer].name, found, texts[i]), 0)
      end
    end
  end
end

--- For each engine, the times of the same queries: as many of `texts` as the slowest answers in `seconds`.
--- Raises if any answer differs.
function queries.compare(engines, stores, texts, seconds)
  local runs, count = {}, #texts
  for i = #engines, 1, -1 do
    runs[i] = run(stores[i], texts, count, seconds)
    count = #runs[i].times
  end
  check_equal(engines, runs, texts)
  local times = {}
  for i = 1, #engines do
    times[i] = { unpack(runs[i].times, 1, count) }
  end
  return times
end

return queries
