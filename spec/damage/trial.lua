-- Damages copies of a file, and sorts what then happens to a salvage, queries, `check` and writes. Each copy is tried
-- in a process of its own. LuaJIT only.
local bit = require "bit"
local vitrine = require "vitrine"
local process = require "spec.torture.process"
local sample = require "spec.damage.sample"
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
  ["zeroed meta pages"] = function(bytes)
    local first = math.random(0, 1)
    return changed(bytes, first * PAGE, ("\0"):rep(math.random(1, 2 - first) * PAGE))
  end,
  ["a file cut short"] = function(bytes)
    return bytes:sub(1, math.random(0, 1) == 0 and math.random(1, #bytes - 1) or math.max(some_page(bytes), PAGE))
  end,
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
  return answers
end

local function keys_by_name(list)
  local keys, counts = {}, {}
  for _, some in ipairs(list) do
    counts[some.type or ""] = (counts[some.type or ""] or 0) + some.count
    for _, pk in ipairs(some.keys) do keys[(some.type or "") .. " " .. pk] = true end
  end
  return keys, counts
end

--- Raises unless all that is `required` is saved, and each difference from the true lines is told. Gives what is saved
--- for certain.
local function salvage(path, lines, required)
  local told, message = vitrine.salvage(path, path .. ".saved", { replace = true })
  if not told then
    assert(not next(required) and message:find "all is lost", message)
    return {}
  end
  local copy = assert(vitrine.open(path .. ".saved"))
  local saved, doubtful, certain, missing = sample.lines_of(copy), keys_by_name(told.doubtful), {}, {}
  assert(copy:check())
  copy:close()
  for name, line in pairs(saved) do
    assert(line == lines[name] or doubtful[name] or told.may_lack_more and not name:find " ", "false: " .. name)
    certain[name] = line == lines[name] and not doubtful[name] or nil
  end
  for name, line in pairs(lines) do
    assert(saved[name] == line or not required[name], "not found: " .. name)
    local kind = name:match "(%S+) "
    if kind and not saved[name] then
      kind = saved[kind] and kind or ""
      missing[kind] = (missing[kind] or 0) + 1
    end
  end
  local _, lost = keys_by_name(told.lost)
  for kind, count in pairs(missing) do
    assert(told.may_lack_more or (lost[kind] or 0) >= count, "a loss is unsaid: " .. kind)
  end
  return certain
end

local function read(shop, sound)
  local has_failed, is_wrong = false, false
  for i, answer in ipairs(answers_of(shop)) do
    has_failed, is_wrong = has_failed or not answer, is_wrong or (answer and answer ~= sound.answers[i])
  end
  if shop:check() then
    assert(not is_wrong and not has_failed, "check has passed")
    return "harmless"
  end
  return is_wrong and "wrong" or has_failed and "refused" or "found"
end

--- Each write that is not refused is also made to a sound copy. Afterwards all that was whole must still be, and all
--- that was written. Gives how many were taken.
local function write(shop, path, sound, certain, outcome)
  scratch.write(path .. ".twin-lock", sound.lock_file)
  local twin, taken = assert(vitrine.open(scratch.write(path .. ".twin", sound.bytes))), 0
  for _, work in ipairs(sample.WRITES) do
    if math.random() < 0.7 then
      local committed, message, code = shop:transaction(work)
      assert(committed or code == "storage" and outcome ~= "harmless", message)
      taken = taken + (committed and assert(twin:transaction(work)) and 1 or 0)
    end
  end
  local lines, required = sample.lines_of(twin), {}
  for name, line in pairs(lines) do required[name] = certain[name] or line ~= sound.lines[name] or nil end
  salvage(path, lines, required)
  if outcome ~= "wrong" then
    local expected = answers_of(twin)
    for i, answer in ipairs(answers_of(shop)) do
      assert(not answer or answer == expected[i], "a write has spoiled an answer")
    end
  end
  assert(outcome ~= "harmless" or shop:check())
  return taken
end

local function outcome_of(path, sound, bytes)
  local certain = salvage(path, sound.lines, sample.untouched(sound, bytes))
  local shop = vitrine.open(path, { create = false })
  local outcome = shop and read(shop, sound) or "refused"
  local has_written = shop and write(shop, path, sound, certain, outcome) > 0
  return outcome .. (has_written and outcome ~= "harmless" and ", written" or "")
end

local function in_a_process(path, sound, bytes)
  local child = process.fork()
  if not child then
    scratch.write(path .. ".outcome", tostring((select(2, pcall(outcome_of, path, sound, bytes)))))
    process.leave()
  end
  return process.state(child, true) == "done" and scratch.read(path .. ".outcome") or "died"
end

--- A copy is harmless if nothing stored was hit, found if only `check` minds, refused if opening or a read fails, and
--- wrong if an answer has changed and only `check` says so. Written counts the damaged ones that took a transaction.
trial.OUTCOMES = { "harmless", "found", "refused", "wrong", "written" }

--- Counts the outcomes of each kind of damage, and lists the problems, such as a process that died:
---   harmless   nothing that is stored has changed       wrong     an answer has changed, and `check` finds it
---   found      only `check` finds it                    written   beside one of those three: it has taken a write
---   refused    opening or a query fails
--- Three copies in four have their lock file, as if the damage had come after the last commit, and not in transit.
function trial.run(seed, copies)
  local folder, counts, problems = scratch.folder(), {}, {}
  local sound, path = sample.make(folder .. "/shop", answers_of), folder .. "/copy"
  for kind, damage in pairs(trial.KINDS) do
    counts[kind] = {}
    for _, outcome in ipairs(trial.OUTCOMES) do counts[kind][outcome] = 0 end
    for copy = 1, copies do
      math.randomseed(seed * 1000003 + copy)
      local bytes = damage(sound.bytes)
      scratch.write(path .. "-lock", copy % 4 > 0 and sound.lock_file or "")
      local outcome = in_a_process(scratch.write(path, bytes), sound, bytes)
      if not counts[kind][outcome:match "^(%a+), written$" or outcome] then
        problems[#problems + 1] = ("%s, copy %d: %s"):format(kind, copy, outcome)
      else
        for word in outcome:gmatch "%a+" do counts[kind][word] = counts[kind][word] + 1 end
      end
    end
  end
  scratch.remove(folder)
  return counts, problems
end

return trial
