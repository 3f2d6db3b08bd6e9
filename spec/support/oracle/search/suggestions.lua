-- A text with its typos mended, and its last word completed.
local contents = require "spec.support.oracle.search.contents"
local english = require "spec.support.oracle.search.english"
local senses = require "spec.support.oracle.search.senses"
local tables = require "spec.support.oracle.tables"

local suggestions = {}

local FEW_LENT_WORDS, MOST_STARTS = 8, 4

local function likeliest(candidates, test_of, variants)
  local best, most = nil, 0
  for _, candidate in ipairs(candidates) do
    local count = contents.count_products(variants, test_of(candidate))
    if count > most then best, most = candidate, count end
  end
  return best
end

--- Each sense's word, or what most of the variants have in its place.
function suggestions.mended(typed, variants)
  return table.concat(tables.map(typed, function(sense)
    return likeliest(sense.mends, senses.has_stem, variants) or likeliest(sense.starts, senses.has_start, variants)
      or sense.word
  end), " ")
end

local function words_of(names, start)
  local words = {}
  for _, word in ipairs(english.words_in(table.concat(names, " "))) do words[word] = english.begins(word, start)
    or nil end
  return words
end

local function best_of(found, wanted)
  local worthy = tables.filter(found, function(one) return not english.SMALL[one.word] end)
  return tables.slice(tables.sorted(worthy, function(one) return { -one.count, one.word } end), 1, wanted)
end

local function of_names(baseline, start)
  local words = {}
  for _, has in ipairs(baseline) do words = tables.with(words, words_of(has.names, start)) end
  return tables.map(tables.keys(words), function(word)
    return { word = word, count = contents.count_products(baseline,
      function(has) return words_of(has.names, word)[word] end) }
  end)
end

local function add_lent(found, baseline, start, reference, nodes)
  local function words_in(some)
    return words_of(tables.map(some, function(node) return node.attributes.name end), start)
  end
  local words = tables.keys(words_in(nodes))
  for _, word in ipairs(#words <= FEW_LENT_WORDS and words or {}) do
    local count = contents.count_products(baseline, function(has)
      return words_in(tables.filter(has.lenders[reference] or {},
        function(node) return tables.index_of(nodes, node) end))[word]
    end)
    local same = tables.filter(found, function(one) return english.stem(one.word) == english.stem(word) end)[1]
    if same then
      same.count = math.max(same.count, count)
    elseif count > 0 then
      found[#found + 1] = { word = word, count = count }
    end
  end
end

function suggestions.of(shop, typed, baseline, request)
  local last, all = typed[#typed], {}
  for _, start in ipairs(last.starts[1] and tables.slice(last.starts, 1, MOST_STARTS) or { last.word }) do
    local found = best_of(of_names(baseline, start), request.suggestions)
    for _, reference in ipairs { "brand", shop.schema.references.category.searchable == "kind" and "category"
      or nil } do
      for _, is_draft in ipairs { false, request.with_unpublished or nil } do
        add_lent(found, baseline, start, reference,
          tables.filter(tables.values(shop[reference]), function(node)
            return node.attributes.published ~= is_draft
          end))
      end
    end
    tables.append(all, found)
  end
  local before = #typed > 1 and suggestions.mended(tables.slice(typed, 1, #typed - 1), baseline) .. " " or ""
  return tables.map(best_of(all, request.suggestions), function(one)
    return { text = before .. one.word, count = one.count }
  end)
end

return suggestions
