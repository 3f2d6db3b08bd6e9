-- vitrine search CATALOG WORDS...
local failure = require "vitrine.cli.failure"
local input = require "vitrine.cli.input"
local output = require "vitrine.cli.output"
local q = require "vitrine.query"
local sorted_keys = require "vitrine.sorted_keys"

local FACETS_OF_A_GROUP, SUGGESTIONS = 5, 5

local search = {
  summary = "Find products by words.",
  description = [[
Searches as a shop's search box would, and prints the best products, what was
corrected or left out, and the commonest facets. Without --language, a type with
localized names is searched in a language of its first entity.]],
  examples = [[
  vitrine search shop.vitrine light tent
  vitrine search shop.vitrine jacket size m under 150 --currency EUR
  vitrine search shop.vitrine spac --prefix --language cs-CZ
  vitrine search shop.vitrine slepping bag --explain]],
}

---@param parser table
function search.declare(parser)
  parser:argument("WORDS", "What a visitor would type."):args("+"):target("words")
  parser:option("--type", "What to search.", "product"):argname("TYPE")
  parser:option("--language", "Also search the fields in this locale."):argname("LOCALE")
  parser:option("--page", "Which twenty to show.", "1"):argname("N"):convert(tonumber)
  parser:flag("--prefix", "The last word is still being typed; also suggest completions.")
  parser:flag("--all-words", "Show only what has every word.")
  parser:flag("--as-words", "Read no kind of thing and no condition in the text.")
  parser:option("--currency", "Show prices, so that the text may limit them."):argname("CODE")
  parser:option("--list", "With --currency: the price list.", "basic"):argname("NAME")
  parser:mutex(parser:flag("--json", "Print the response as JSON."),
    parser:flag("--explain", "Show how the text was understood and ranked, and the query."))
end

--- The attributes that are names or single codes, and whether any name is localized.
local function titles_of(schema)
  local names, is_localized = {}, false
  for name, attribute in pairs(schema.attributes or {}) do
    if attribute.searchable == "name" or attribute.searchable == "code" and not attribute.array then
      names[#names + 1] = name
      is_localized = is_localized or attribute.localized == true
    end
  end
  table.sort(names)
  return names, is_localized
end

--- English, as this program speaks it, or else the first.
local function some_language(catalog, entity_type)
  local first = q.query(q.entities(entity_type), q.require(q.page(1, 1)))
  local record = failure.check(catalog:query(first)).records[1]
  local locales = sorted_keys(record and catalog:get(entity_type, record.pk).localized)
  for _, locale in ipairs(locales) do
    if locale:find("^en%f[%A]") then
      return locale
    end
  end
  return locales[1]
end

local function has_facets(schema)
  for _, reference in pairs(schema.references or {}) do
    if reference.faceted then
      return true
    end
  end
  return false
end

local function query_for(catalog, arguments)
  local schema = catalog:schema(arguments.type) or {}
  local titles, is_localized = titles_of(schema)
  local language = arguments.language or is_localized and some_language(catalog, arguments.type)
  return tostring(q.query(q.entities(arguments.type),
    q.filter_by(
      q.search(table.concat(arguments.words, " "), arguments.prefix and "PREFIX", arguments.all_words and "ALL_WORDS",
        arguments.as_words and "AS_WORDS"),
      language and q.language(language),
      arguments.currency and { q.price_in_currency(arguments.currency), q.price_in_price_lists(arguments.list) }),
    q.require(q.page(arguments.page, 20), q.attributes(titles), arguments.currency and q.prices "NONE",
      has_facets(schema) and q.facet_summary(q.count_descending(), q.top(FACETS_OF_A_GROUP)),
      arguments.prefix and q.suggestions(SUGGESTIONS))))
end

---@param arguments vitrine.cli.Arguments|table
function search.run(arguments)
  local catalog = input.catalog(arguments)
  local query = query_for(catalog, arguments)
  if arguments.json then
    output.json_writer()(failure.check(catalog:query_json(query)) .. "\n")
  elseif arguments.explain then
    local text = require "vitrine.cli.render.text"
    output.lines { text.escape_lines(failure.check(catalog:explain(query)) .. "\n" .. query) }
  else
    output.lines(require("vitrine.cli.render.page").render(catalog, query, failure.check(catalog:query(query))))
  end
end

return search
