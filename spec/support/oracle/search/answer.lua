-- What a search matches, by looking at every word of every variant.
local conditions = require "spec.support.oracle.search.conditions"
local contents = require "spec.support.oracle.search.contents"
local kinds = require "spec.support.oracle.search.kinds"
local rules = require "spec.support.oracle.search.rules"
local senses = require "spec.support.oracle.search.senses"
local suggestions = require "spec.support.oracle.search.suggestions"
local tables = require "spec.support.oracle.tables"

local count_products = contents.count_products

local ENOUGH = 10

local function always() return true end

local function both(first, second)
  return function(has) return first(has) and second(has) end
end

--- The senses that are `needed` and those that are `ignored`, each variant's `count` of them, each product's `most`,
--- and a test for having `at_least` so many.
local function count_words(variants, typed)
  local words = { needed = {}, ignored = {}, count = {}, most = {} }
  for _, sense in ipairs(typed) do
    if not sense.is_small then table.insert(sense.tests[1] and words.needed or words.ignored, sense) end
  end
  for _, has in ipairs(variants) do
    words.count[has] = #tables.filter(words.needed, function(sense) return senses.holds(sense, has) end)
    words.most[has.product.pk] = math.max(words.most[has.product.pk] or 0, words.count[has])
  end
  function words.at_least(least)
    return function(has) return words.count[has] >= least and words.count[has] == words.most[has.product.pk] end
  end
  return words
end

--- The test of the words, relaxed until enough products pass the `others` too.
local function relaxed(job, words, others)
  local least = #words.needed
  if job.request.all_words or least == 0 then return words.at_least(least + #words.ignored) end
  while not job.is_code and least > 1 and count_products(job.variants, both(words.at_least(least), others)) < ENOUGH do
    least = least - 1
  end
  return words.at_least(least)
end

local function matching(job, words, is_of_kind, meets_condition)
  local others = both(job.passes, meets_condition)
  local function is_found(test) return tables.any(job.variants, both(words.at_least(#words.needed), test)) end
  if is_of_kind and is_found(both(is_of_kind, others)) then
    return both(is_of_kind, words.at_least(#words.needed + (job.request.all_words and #words.ignored or 0)))
  elseif is_of_kind and (is_found(both(is_of_kind, job.passes)) or not is_found(others)) then
    return both(is_of_kind, relaxed(job, words, both(is_of_kind, others)))
  end
  return relaxed(job, words, others)
end

--- `shop` has the product's `schema`, and entities by type and key. `request` has the `text`, its options `prefix`,
--- `all_words` and `as_words`, a `language`, `with_unpublished`, the number of `suggestions`, and the other filters as
--- `fixed` and `chosen`: functions of a product and a variant. Gives the `skus` of the variants that the search
--- matches, the `results`, each product's number of `words`, the `pins`, and parts of a response.
return function(shop, request)
  local variants = contents.of_shop(shop, request)
  local typed = senses.of(shop.schema, variants, request)
  local ruling = rules.apply(shop.schema, typed)
  local function is_shown(has) return not tables.index_of(ruling.hide, has.product.pk) end
  local function is_pinned(has) return tables.index_of(ruling.pin, has.product.pk) end
  local function is_chosen(has) return request.chosen(has.product, has.variant) end
  local function or_pinned(test)
    return tables.filter(variants, function(has) return is_shown(has) and (is_pinned(has) or test(has)) end)
  end
  local job = { request = request, variants = variants,
    passes = function(has) return is_shown(has) and request.fixed(has.product, has.variant) end,
    is_code = tables.any(variants, function(has) return has.code == contents.as_code(request.text) end) }

  local condition, meets_condition = conditions.read(shop, request)
  if request.as_words or not condition then condition, meets_condition = nil, always end
  local plain = tables.slice(typed, 1, condition and #typed - 2)
  local words = count_words(variants, plain)
  local is_of_kind = not request.as_words
    and kinds.test(shop, variants, plain, request, request.prefix and typed[#typed])
  local matches = tables.filter(or_pinned(matching(job, words, is_of_kind, meets_condition)), meets_condition)
  local baseline = tables.filter(matches, job.passes)
  local results = tables.filter(baseline, is_chosen)

  local wider = count_products(or_pinned(relaxed(job, count_words(variants, typed), job.passes)),
    both(job.passes, is_chosen))
  local corrected = suggestions.mended(plain, results)
    .. (condition and (plain[1] and " " or "") .. condition.text or "")
  local has_words = words.needed[1] and not (request.all_words and words.ignored[1])
  local most = tables.with(words.most)
  for _, pk in ipairs(ruling.pin) do most[pk] = #words.needed end
  return {
    skus = tables.map(matches, function(has) return has.sku end),
    results = results, words = most, pins = ruling.pin,
    suggestions = has_words and not condition and suggestions.of(shop, typed, baseline, request) or {},
    search = {
      complete = count_products(results, function(has)
        return not words.ignored[1] and most[has.product.pk] == #words.needed
      end),
      corrected = corrected ~= request.text and corrected or nil,
      ignored = words.ignored[1] and tables.map(words.ignored, function(sense) return sense.word end),
      conditions = condition and { condition },
      wider = wider > count_products(results, always) and wider or nil,
      redirect = ruling.redirect, data = ruling.data,
    },
  }
end
