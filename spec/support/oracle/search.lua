-- What a search matches, by looking at every word of every variant. It knows the words that ../random/searches.lua
-- uses: English whose only ending is the plural's s, without accents, and codes that are typed without spaces.
local tables = require "spec.support.oracle.tables"

local search = {}

local ENOUGH, SMALL = 10, {}
for word in ("a an and at by for from in of on or the to with"):gmatch "%S+" do SMALL[word] = true end

local function stem(word)
  return #word > 3 and (word:gsub("s$", "")) or word
end

local function words_in(text)
  local words = {}
  for word in (text or ""):gsub("<.->", " "):lower():gmatch "%S+" do words[#words + 1] = word end
  return words
end

local function begins(text, start)
  return text:sub(1, #start) == start
end

local function as_code(text)
  return (text:lower():gsub("%W", ""))
end

local function slips(a, b)
  local cost = {}
  for i = 0, #a do
    cost[i] = { [0] = i }
    for j = 1, #b do
      cost[i][j] = i == 0 and j or math.min(cost[i - 1][j] + 1, cost[i][j - 1] + 1,
        cost[i - 1][j - 1] + (a:byte(i) == b:byte(j) and 0 or 1))
      if i > 1 and j > 1 and a:sub(i - 1, i) == b:sub(j - 1, j):reverse() then
        cost[i][j] = math.min(cost[i][j], cost[i - 2][j - 2] + 1)
      end
    end
  end
  return cost[#a][#b]
end

local function is_seen(holder, request)
  return request.with_unpublished or holder.attributes.published ~= false
end

--- What a variant can be found by: its `words`, their `stems`, the stems of neighbours `joined`, and its `code`.
local function contents(shop, product, variant, request)
  local has = { words = {}, stems = {}, joined = {}, product = product, variant = variant }
  local function add(text, joins)
    local words = words_in(text)
    for i, word in ipairs(words) do
      has.words[word], has.stems[stem(word)] = true, true
      if joins and i > 1 then has.joined[stem(words[i - 1] .. word)] = true end
    end
  end
  local own = variant.attributes
  has.sku = own.sku or product.attributes.sku
  has.code = as_code(has.sku)
  has.title = request.language and product.localized and product.localized[request.language].attributes.title
  add(product.attributes.name, true)
  add(has.title, true)
  add(product.associated_data.description)
  for _, tag in ipairs(own.tags or product.attributes.tags or {}) do add(tag, true) end
  for _, reference in ipairs(tables.append(tables.filter(product.references, function(inherited)
    return not tables.any(variant.references, function(other) return other.name == inherited.name end)
  end), variant.references)) do
    local target = shop[reference.name][reference.pk]
    while target do
      add(is_seen(target, request) and target.attributes.name or nil, true)
      target = shop[reference.name][target.parent]
    end
  end
  return has
end

--- For each typed word, a list of tests, of which a variant must pass one.
local function ways_of(typed, request, synonyms)
  local ways = tables.map(typed, function() return {} end)
  local function add(first, last, test)
    for i = first, last do table.insert(ways[i], test) end
  end
  for first = 1, #typed do
    for last = first, #typed do
      local joined = table.concat(typed, "", first, last)
      local code, is_typing = as_code(joined), request.prefix and last == #typed
      add(first, last, function(has) return has.code == code or #code >= 4 and begins(has.code, code) end)
      local is_word = last == first and (not SMALL[joined] or is_typing or typed.are_small)
      if is_word or last == first + 1 and #typed[last] > 1 then
        add(first, last, function(has)
          return has.stems[stem(joined)] or last == first and has.joined[stem(joined)]
            or is_typing and tables.any(tables.keys(has.words), function(word) return begins(word, joined) end)
        end)
      end
    end
    add(first, first, synonyms(typed[first]))
  end
  return ways
end

local function synonym_tests(schema)
  return function(word)
    local phrases = {}
    for _, synonym in ipairs(schema.synonyms or {}) do
      if tables.index_of(synonym.words or { synonym.from }, stem(word)) then
        tables.append(phrases, synonym.words or synonym.to)
      end
    end
    return function(has)
      return tables.any(phrases, function(phrase)
        return tables.all(words_in(phrase), function(part) return has.stems[stem(part)] end)
      end)
    end
  end
end

local function nearest(word, all)
  local known, found, fewest = {}, {}, #word >= 7 and 2 or #word >= 4 and 1 or -1
  for _, has in ipairs(all) do
    for other in pairs(has.words) do known[other] = true end
  end
  for _, other in ipairs(word:find "%d" and {} or tables.keys(known)) do
    local distance = slips(word, other)
    if distance < fewest then found, fewest = {}, distance end
    if distance == fewest then found[#found + 1] = other end
  end
  return found
end

local function holds(tests, has)
  return tables.any(tests, function(test) return test(has) end)
end

--- The words that count, each with its `tests`, and `mends` if it is a typo.
local function understand(shop, all, request)
  local typed, synonyms = words_in(request.text), synonym_tests(shop.schema)
  typed.are_small = tables.all(typed, function(word) return SMALL[word] end)
  -- The words of a synonym need not stand together for it to be known.
  local anywhere = { words = {}, stems = {}, joined = {}, code = "" }
  for _, has in ipairs(all) do anywhere.stems = tables.with(anywhere.stems, has.stems) end
  local understood = { typed = typed, words = {}, ignored = {}, mends = {} }
  for i, tests in ipairs(ways_of(typed, request, synonyms)) do
    if typed.are_small or not SMALL[typed[i]] then
      if not (holds(tests, anywhere) or tables.any(all, function(has) return holds(tests, has) end)) then
        tests, understood.mends[i] = {}, nearest(typed[i], all)
        for _, mend in ipairs(understood.mends[i]) do
          tables.append(tests, { function(has) return has.stems[stem(mend)] end, synonyms(mend) })
        end
      end
      table.insert(#tests > 0 and understood.words or understood.ignored, #tests > 0 and tests or typed[i])
    end
  end
  return understood
end

local function count_products(variants, test)
  local keys = {}
  for _, has in ipairs(variants) do keys[has.product.pk] = keys[has.product.pk] or test(has) or nil end
  return #tables.keys(keys)
end

local function corrected(understood, results)
  local words, is_mended = tables.slice(understood.typed, 1), false
  for i, mends in pairs(understood.mends) do
    local most = 0
    for _, mend in ipairs(mends) do
      local count = count_products(results, function(has) return has.stems[stem(mend)] end)
      if count > most then words[i], most, is_mended = mend, count, true end
    end
  end
  return is_mended and table.concat(words, " ") or nil
end

local function suggestions(typed, baseline)
  local holders, before = {}, table.concat(typed, " ", 1, #typed - 1) .. (#typed > 1 and " " or "")
  for _, has in ipairs(baseline) do
    for _, word in ipairs(words_in(has.product.attributes.name .. " " .. (has.title or ""))) do
      if begins(word, typed[#typed]) and not SMALL[word] then
        holders[word] = tables.with(holders[word] or {}, { [has.product.pk] = true })
      end
    end
  end
  return tables.sorted(tables.map(tables.keys(holders), function(word)
    return { text = before .. word, count = #tables.keys(holders[word]) }
  end), function(suggestion) return { -suggestion.count, suggestion.text } end)
end

--- `shop` has the product's `schema`, and entities by type and key. `request` has the `text`, `prefix`, `all_words`, a
--- `language`, `with_unpublished`, and the other filters as `fixed` and `chosen`: functions of a product and a variant.
--- Gives the `skus` of the variants that the search matches, each product's number of `words`, and parts of a response.
function search.answer(shop, request)
  local all, most = {}, {}
  for _, product in ipairs(tables.values(shop.product)) do
    for _, variant in ipairs(product.variants or { { attributes = {}, references = {} } }) do
      local is_there = is_seen(product, request) and is_seen(variant, request)
      all[#all + 1] = is_there and contents(shop, product, variant, request) or nil
    end
  end
  local understood = understand(shop, all, request)
  for _, has in ipairs(all) do
    has.count = #tables.filter(understood.words, function(tests) return holds(tests, has) end)
    most[has.product.pk] = math.max(most[has.product.pk] or 0, has.count)
  end
  local function matching(least)
    return tables.filter(all, function(has) return has.count >= least and has.count == most[has.product.pk] end)
  end
  local function passing(variants, test)
    return tables.filter(variants, function(has) return test(has.product, has.variant) end)
  end

  local needed = #understood.words + #understood.ignored
  local least = request.all_words and needed or math.max(#understood.words, 1)
  local is_strict = request.all_words or tables.any(all, function(has) return has.code == as_code(request.text) end)
  while not is_strict and least > 1 and count_products(passing(matching(least), request.fixed), next) < ENOUGH do
    least = least - 1
  end
  local baseline = passing(matching(least), request.fixed)
  local results = passing(baseline, request.chosen)
  return {
    skus = tables.map(matching(least), function(has) return has.sku end),
    words = most,
    suggestions = suggestions(understood.typed, baseline),
    search = {
      complete = count_products(results, function(has) return has.count == needed end),
      corrected = corrected(understood, results),
      ignored = understood.ignored[1] and understood.ignored,
    },
  }
end

return search
