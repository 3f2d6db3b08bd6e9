-- Damages copies of the example shop, and sorts what then happens to queries, `check` and a salvage. Each copy is tried
-- in a process of its own. LuaJIT only.
local bit = require "bit"
local vitrine = require "vitrine"
local process = require "spec.torture.process"
local scratch = require "spec.support.scratch"

local trial = {}

local PAGE = 4096
local QUERIES = {
  scratch.read "examples/shop/category-page.evitaql",
  "query(entities('product'), require(page(1, 100), attributes(), prices(), references(), associatedData()))",
  "query(entities('product'), filterBy(equals('code', 'ridge-2')), require(attributes()))",
  "query(entities('product'), filterBy(primaryKey(7), lessThan('weight', 100)))",
  [[query(entities('product'), filterBy(language('cs-CZ'), priceInCurrency('EUR'), priceInPriceLists('basic')),
    orderBy(ascending('name')), require(facetSummary(), priceHistogram(5), hierarchyStatistics('category')))]],
  "query(entities('brand'), require(attributes()))",
  "query(entities('product'), filterBy(language('en-US'), search('ligth tent')), require(facetSummary()))",
}

local function changed(bytes, at, replacement)
  return bytes:sub(1, at) .. replacement .. bytes:sub(at + #replacement + 1)
end

local function flipped(bytes, at)
  return changed(bytes, at, string.char(bit.bxor(bytes:byte(at + 1), 2 ^ math.random(0, 7))))
end

local function some_page(bytes)
  return math.random(0, #bytes / PAGE - 1) * PAGE
end

trial.KINDS = {
  ["a zeroed page"] = function(bytes) return changed(bytes, some_page(bytes), ("\0"):rep(PAGE)) end,
  ["a flipped bit"] = function(bytes) return flipped(bytes, math.random(0, #bytes - 1)) end,
  ["a flipped bit in a page's first 64 bytes"] = function(bytes)
    return flipped(bytes, some_page(bytes) + math.random(0, 63))
  end,
  ["a flipped bit in a meta page"] = function(bytes)
    return flipped(bytes, math.random(0, 1) * PAGE + math.random(0, 151))
  end,
  ["a page written in another's place"] = function(bytes)
    local from = some_page(bytes)
    return changed(bytes, some_page(bytes), bytes:sub(from + 1, from + PAGE))
  end,
}

--- The answers and then the export. One that fails with `storage` is false.
local function answers_of(shop)
  local answers, lines = {}, {}
  local function add(answer, message, code)
    answers[#answers + 1] = answer or code ~= "storage" and message
  end
  for _, query in ipairs(QUERIES) do add(shop:query_json(query)) end
  local exported, message, code = shop:export(function(line) lines[#lines + 1] = line end)
  add(exported and table.concat(lines), message, code)
  return answers, lines
end

--- Whether it saved only true lines, and either all of them or a list of losses.
local function salvages_truly(path, sound)
  local salvaged, saved = vitrine.salvage(path, path .. ".saved", { replace = true }), 0
  if not salvaged then return false end
  for _, line in ipairs(select(2, answers_of(assert(vitrine.open(path .. ".saved"))))) do
    if not sound.has_line[line] then return false end
    saved = saved + 1
  end
  return saved == #sound.lines or #salvaged.problems > 0
end

local function outcome_of(path, sound)
  local shop = vitrine.open(path, { create = false })
  local outcome = "refused"
  if shop then
    local has_failed, is_wrong = false, false
    for i, answer in ipairs((answers_of(shop))) do
      has_failed, is_wrong = has_failed or not answer, is_wrong or (answer and answer ~= sound.answers[i])
    end
    local is_found = not shop:check()
    if is_found then
      outcome = is_wrong and "wrong" or has_failed and "refused" or "found"
    else
      outcome = (is_wrong or has_failed) and "unnoticed" or "harmless"
    end
  end
  return salvages_truly(path, sound) and outcome or "badly salvaged"
end

local function in_a_process(path, sound)
  local child = process.fork()
  if not child then
    scratch.write(path .. ".outcome", (select(2, pcall(outcome_of, path, sound))))
    process.leave()
  end
  return process.state(child, true) == "done" and scratch.read(path .. ".outcome") or "died"
end

--- Counts the outcomes of each kind of damage:
---   harmless   nothing that is stored has changed       wrong       an answer has changed, and `check` finds it
---   found      only `check` finds it                    unnoticed   one has changed or failed, and `check` passes
---   refused    opening or a query fails                 died, badly salvaged
function trial.run(seed, copies)
  local folder, counts = scratch.folder(), {}
  local shop = assert(vitrine.open(folder .. "/shop"))
  assert(shop:import "examples/shop/catalog.jsonl")
  for _ = 1, 2 do assert(shop:transaction(function(tx) tx:define { schema = "spare" } tx:drop_type "spare" end)) end
  local sound = { has_line = {} }
  sound.answers, sound.lines = answers_of(shop)
  for _, line in ipairs(sound.lines) do sound.has_line[line] = true end
  shop:close()
  local bytes = scratch.read(folder .. "/shop")
  for kind, damage in pairs(trial.KINDS) do
    counts[kind] = {}
    math.randomseed(seed)
    for _ = 1, copies do
      local outcome = in_a_process(scratch.write(folder .. "/copy", damage(bytes)), sound)
      counts[kind][outcome] = (counts[kind][outcome] or 0) + 1
    end
  end
  scratch.remove(folder)
  return counts
end

return trial
