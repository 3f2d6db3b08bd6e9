-- A shop whose texts are drawn from few words, and what its visitors type. ../oracle/search knows these words.
local tables = require "spec.support.oracle.tables"

local Searches = {}
Searches.__index = Searches

-- Some are a slip from each other, begin each other, or join into another. The later ones are rare.
local WORDS = { "tent", "tents", "wool", "lamp", "lamps", "red", "blanket", "for", "head", "set", "headset", "sock",
  "socks", "boot", "boat", "coat", "sofa", "couch", "desk", "desktop", "the", "18", "180", "lantern", "lanterns",
  "blankets", "hammock", "tarp", "camp", "damp", "backpack", "whisk", "zinc" }

local LANGUAGE, LENDERS = "en-GB", 6

local function named(name, more)
  return tables.with({ schema = name, search_language = "en",
    attributes = { name = { type = "string", searchable = "name" }, published = { type = "boolean" } } }, more or {})
end

function Searches.new(dice)
  return setmetatable({ dice = dice, skus = 0 }, Searches)
end

function Searches:word()
  return WORDS[math.floor(self.dice:fraction() ^ 2 * #WORDS) + 1]
end

function Searches:phrase(longest)
  return table.concat(self.dice:list(1, longest, function() return self:word() end), " ")
end

function Searches.lender_schemas()
  return { named "brand", named "colour", named("category", { hierarchy = true }) }
end

--- Some of its keys are of no product.
function Searches:rule()
  local dice = self.dice
  local function keys() return dice:maybe(0.6, dice:list(1, 3, function() return dice:between(1, 8) end)) end
  return { when = dice:pick { "tent", "wool", "lamps", "blanket", "xylophone" }, contains = dice:chance(0.7),
    pin = keys(), hide = keys(), redirect = dice:maybe(0.3, "/" .. self:word()),
    data = dice:maybe(0.3, { self:word() }),
    validity = dice:maybe(0.15, { to = "2001-01-01T00:00:00Z" }) }
end

function Searches:product_schema()
  return {
    schema = "product", search_language = "en",
    search_rules = self.dice:list(1, 3, function() return self:rule() end),
    synonyms = self.dice:several(1, 3, { { words = { "sofa", "couch" } }, { from = "pc", to = { "desk lamp", "zinc" } },
      { from = "boot", to = { "sock" } } }),
    attributes = {
      name = { type = "string", searchable = "name" },
      title = { type = "string", searchable = "name", localized = true },
      tags = { type = "string", searchable = "detail", array = true, varies = true },
      sku = { type = "string", searchable = "code", filterable = true, varies = true },
      in_stock = { type = "boolean", filterable = true, varies = true },
      published = { type = "boolean", varies = true },
      rank = { type = "integer", filterable = true, sortable = true },
    },
    associated_data = { description = { searchable = "html" } },
    references = { brand = { faceted = true, searchable = true },
      category = { searchable = self.dice:chance(0.8) and "kind" or true },
      colour = { faceted = true, searchable = true, varies = true } },
  }
end

--- A category's parent has a lower key, and the last of each type is never referred to.
function Searches:lender(kind, pk)
  pk = pk or self.dice:between(1, LENDERS + 1)
  return { type = kind, pk = pk, attributes = { name = self:phrase(2), published = self.dice:chance(0.85) },
    parent = kind == "category" and pk > 2 and self.dice:between(1, pk - 1) or nil }
end

function Searches:lenders()
  local all = {}
  for _, kind in ipairs { "brand", "colour", "category" } do
    for pk = 1, LENDERS + 1 do all[#all + 1] = self:lender(kind, pk) end
  end
  return all
end

function Searches:reference(name, probability)
  return self.dice:maybe(probability, { name = name, pk = self.dice:between(1, LENDERS) })
end

function Searches:varying(tag_chance)
  self.skus = self.skus + 1
  return { sku = ("QX-%d"):format(self.skus), in_stock = self.dice:chance(0.7), published = self.dice:chance(0.8),
    tags = self.dice:maybe(tag_chance, self.dice:list(1, 2, function() return self:phrase(2) end)) }
end

function Searches:price(variant)
  return { list = "basic", currency = "EUR", with_tax = self.dice:between(1, 50), inner_record = variant }
end

function Searches:product(pk)
  local dice = self.dice
  local product = {
    type = "product", pk = pk, prices = { self:price() },
    attributes = tables.with(self:varying(0.4), { name = self:phrase(4), rank = dice:between(1, 9) }),
    associated_data = { description = ("<p>%s</p><p class='tent'>%s</p>"):format(self:phrase(3), self:phrase(2)) },
    localized = dice:maybe(0.7, { [LANGUAGE] = { attributes = { title = self:phrase(2) } } }),
    references = tables.map({ "brand", "category", "colour" }, function(name) return self:reference(name, 0.5) end),
  }
  if dice:chance(0.4) then
    product.price_handling = "FIRST_OCCURRENCE"
    product.variants = dice:list(1, dice:chance(0.05) and 140 or 4, function(id)
      product.prices[#product.prices + 1] = dice:maybe(0.6, self:price(id))
      return { id = id, attributes = self:varying(0.3), references = tables.list { self:reference("colour", 0.7) } }
    end)
  end
  return product
end

function Searches:slipped(word)
  local at = self.dice:between(1, #word)
  local before, letter, after = word:sub(1, at - 1), word:sub(at, at), word:sub(at + 1)
  return word:find "%d" and word or self.dice:pick { before .. after, before .. "k" .. after,
    before .. letter .. "z" .. after, before .. after:sub(1, 1) .. letter .. after:sub(2) }
end

function Searches:typed_word()
  local kind, word = self.dice:weighted { word = 12, slip = 4, code = 1, other = 1 }, self.dice:pick(WORDS)
  if kind == "slip" then return #word > 3 and self:slipped(word) or word end
  if kind == "code" then return ("qx-%d"):format(self.dice:between(1, self.skus)) end
  return kind == "word" and self:word() or self.dice:pick { "pc", "xylophone", "a" }
end

local FILTERS = {
  { "and()", function() return true end },
  { "isTrue('in_stock')", function(product, variant)
    if variant.attributes.in_stock == nil then return product.attributes.in_stock end
    return variant.attributes.in_stock
  end },
  { "lessThan('rank', 5)", function(product) return product.attributes.rank < 5 end },
  { "facet('brand', 1, 2)", function(product)
    return tables.any(product.references, function(to) return to.name == "brand" and to.pk <= 2 end)
  end },
}

function Searches:condition()
  local dice = self.dice
  return dice:pick { "under " .. dice:between(1, 50), "over " .. dice:between(1, 50), "not " .. self:word(),
    ("%d-%d eur"):format(dice:between(1, 17), dice:between(19, 50)), "colour " .. self:word() }
end

--- Boosts for the oracle, each with its `text` as evitaQL.
function Searches:boosts()
  local dice = self.dice
  return dice:list(0, 3, function()
    local percent, half, filter = dice:pick { -99, -40, 10, 60, 1000 }, dice:between(1, 9),
      FILTERS[dice:between(2, #FILTERS)]
    return dice:pick {
      { percent = percent, test = filter[2], text = ("boost(%d, %s)"):format(percent, filter[1]) },
      { percent = percent, attribute = "rank", half = half, text = ("boostBy('rank', %d, %d)"):format(percent, half) },
    }
  end)
end

--- A request for the oracle, with its other `filters` as evitaQL.
function Searches:request()
  local dice = self.dice
  local words = dice:list(1, 4, function() return self:typed_word() end)
  local fixed, chosen = dice:pick(FILTERS), dice:pick(FILTERS)
  local request = { prefix = dice:chance(0.3), all_words = dice:chance(0.25), language = dice:maybe(0.3, LANGUAGE) }
  request.with_unpublished, request.as_words, request.suggestions = dice:chance(0.25), dice:chance(0.1), 4
  if request.prefix and not words[#words]:find "%-" then words[#words] = words[#words]:sub(1, dice:between(1, 5)) end
  words[#words + 1] = dice:maybe(0.25, self:condition())
  request.text, request.chosen = table.concat(words, " "), chosen[2]
  function request.fixed(product, variant)
    return (product.localized or not request.language) and fixed[2](product, variant)
  end
  request.filters = ("%s, userFilter(%s), priceInCurrency('EUR'), priceInPriceLists('basic')%s")
    :format(fixed[1], chosen[1], request.language and (", language('%s')"):format(LANGUAGE) or "")
  return request
end

return Searches
