-- What each typed word may stand for. Codes are typed without spaces.
local contents = require "spec.support.oracle.search.contents"
local english = require "spec.support.oracle.search.english"
local tables = require "spec.support.oracle.tables"

local stem, begins, SMALL = english.stem, english.begins, english.SMALL

local senses = {}

function senses.has_stem(word)
  return function(has) return has.stems[stem(word)] end
end

function senses.has_start(start)
  return function(has) return tables.any(tables.keys(has.words), function(word) return begins(word, start) end) end
end

function senses.holds(sense, has)
  return tables.any(sense.tests, function(test) return test(has) end)
end

local function add_synonyms(sense, schema, word)
  for _, synonym in ipairs(schema.synonyms or {}) do
    local is_meant = tables.index_of(synonym.words or { synonym.from }, stem(word))
    for _, phrase in ipairs(is_meant and (synonym.words or synonym.to) or {}) do
      table.insert(sense.forms, stem((phrase:gsub(" ", ""))))
      table.insert(sense.tests, function(has)
        return tables.all(english.words_in(phrase), function(part) return has.stems[stem(part)] end)
      end)
    end
  end
end

local function add_run(all, first, last, request)
  local joined = table.concat(tables.map(all, function(sense) return sense.word end), "", first, last)
  local code, is_typing = contents.as_code(joined), request.prefix and last == #all
  local is_word = last == first and (not all[first].is_small or is_typing) or last == first + 1 and #all[last].word > 1
  for i = first, last do
    local tests = all[i].tests
    table.insert(tests, function(has)
      return has.code == code or #code >= 4 and (begins(has.code, code) or begins(has.part, code))
    end)
    if is_word then
      table.insert(all[i].forms, stem(joined))
      table.insert(tests, senses.has_stem(joined))
      tests[#tests + 1] = last == first and function(has) return has.joined[stem(joined)] end or nil
      tests[#tests + 1] = is_typing and senses.has_start(joined) or nil
    end
  end
end

local function nearest(word, known)
  local found, fewest = {}, english.allowed_slips(word)
  for _, other in ipairs(known) do
    local distance = english.slips(word, other)
    if distance < fewest then found, fewest = {}, distance end
    if distance == fewest then found[#found + 1] = other end
  end
  return found
end

--- The shortest starts of words that have the first letter and one slip.
local function near_starts(word, known)
  local starts = {}
  for _, other in ipairs(english.allowed_slips(word) > 0 and known or {}) do
    for size = 1, other:byte() == word:byte() and #other or 0 do
      local is_covered = tables.any(starts, function(start) return begins(other, start) end)
      starts[#starts + 1] = not is_covered and english.slips(word, other:sub(1, size)) <= 1 and other:sub(1, size)
        or nil
    end
  end
  return starts
end

local function mend(sense, schema, known, is_typing)
  sense.tests, sense.forms, sense.is_unknown = {}, {}, true
  sense.mends, sense.starts = nearest(sense.word, known), is_typing and near_starts(sense.word, known) or {}
  for _, word in ipairs(sense.mends) do
    table.insert(sense.forms, stem(word))
    table.insert(sense.tests, senses.has_stem(word))
    add_synonyms(sense, schema, word)
  end
  tables.append(sense.tests, tables.map(sense.starts, senses.has_start))
end

--- For each typed `word`: the `tests` of which a variant must pass one, the stems that are its `forms`, whether it
--- `is_small`, and if it `is_unknown`, the `mends` and `starts` that it is taken for.
function senses.of(schema, variants, request)
  local typed = english.words_in(request.text)
  local are_small = tables.all(typed, function(word) return SMALL[word] end)
  local all = tables.map(typed, function(word)
    return { word = word, is_small = SMALL[word] and not are_small, tests = {}, forms = {}, mends = {}, starts = {} }
  end)
  for first = 1, #all do
    for last = first, #all do add_run(all, first, last, request) end
    add_synonyms(all[first], schema, typed[first])
  end
  -- The words of a synonym need not stand together for it to be known.
  local anywhere, known = contents.blank(), {}
  for _, has in ipairs(variants) do
    anywhere.stems, known = tables.with(anywhere.stems, has.stems), tables.with(known, has.words)
  end
  for i, sense in ipairs(all) do
    local function holds(has) return senses.holds(sense, has) end
    if not (sense.is_small or holds(anywhere) or tables.any(variants, holds)) then
      mend(sense, schema, tables.keys(known), request.prefix and i == #all)
    end
  end
  return all
end

return senses
