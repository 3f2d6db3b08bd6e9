-- The shop's own words, and how each language writes numbers and money.
local wording = {}

local ENGLISH = {
  thousands = ",", point = ".",
  all_products = "All products", categories = "Categories", filters = "Filters", price = "Price", apply = "Apply",
  clear = "Clear filters", in_stock = "In stock only", sold_out = "Sold out", from = "from", to = "to",
  more = "Show %s more", left_out = "and %s more", nothing = "Nothing matches.", previous = "Previous", next = "Next",
  sort = "Sort", featured = "Featured", cheapest = "Cheapest", dearest = "Dearest", newest = "Newest", name = "Name",
  list = "Price list", lang = "Language", currency = "Currency", pages = "Pages", with_tax = "including tax",
  products = function(count) return count == 1 and "product" or "products" end,
}

local CZECH = setmetatable({
  thousands = "\194\160", point = ",", sign_follows = true,
  all_products = "Všechno zboží", categories = "Kategorie", filters = "Filtry", price = "Cena", apply = "Použít",
  clear = "Zrušit filtry", in_stock = "Jen skladem", sold_out = "Vyprodáno", from = "od", to = "do",
  more = "Zobrazit další (%s)", left_out = "a další (%s)", nothing = "Nic neodpovídá.", previous = "Předchozí",
  next = "Další", sort = "Řazení", featured = "Doporučené", cheapest = "Nejlevnější", dearest = "Nejdražší",
  newest = "Nejnovější", name = "Název", list = "Ceník", lang = "Jazyk", currency = "Měna", pages = "Stránky",
  with_tax = "včetně DPH",
  products = function(count)
    return count == 1 and "produkt" or count >= 2 and count <= 4 and "produkty" or "produktů"
  end,
  names = {
    basic = "Běžný", member = "Klub", sale = "Akce", brand = "Značka", code = "Kód", series = "Řada",
    weight = "Hmotnost", released = "V prodeji od",
  },
}, { __index = ENGLISH })

local LANGUAGES = { cs = CZECH }
local SIGNS = { EUR = "€", USD = "$", GBP = "£", CZK = "Kč" }
local SIGN_LEADS = { EUR = true, USD = true, GBP = true }

--- The helpers of the templates. A language without words of its own gets the English ones.
---@param language string?
---@param currency string?
---@return table ui
function wording.new(language, currency)
  local words = LANGUAGES[(language or ""):match("^%a*")] or ENGLISH
  local ui = { words = words, sign = SIGNS[currency] or currency }

  function ui.number(digits)
    local text, found = tostring(digits), 1
    while found > 0 do
      text, found = text:gsub("^(%-?%d+)(%d%d%d)", "%1" .. words.thousands .. "%2")
    end
    return text
  end

  --- `amount` is exact text, and never becomes a float here.
  function ui.money(amount)
    local whole, fraction = amount:match("^([^.]*)%.?(.*)$")
    local text = ui.number(whole) .. (fraction:find("[1-9]") and words.point .. fraction or "")
    return SIGN_LEADS[currency] and not words.sign_follows and ui.sign .. text or text .. "\194\160" .. ui.sign
  end

  --- A name from the schema, such as that of a reference or price list, for people.
  function ui.name(name)
    return (words.names or {})[name] or name:gsub("_", " "):gsub("^%l", string.upper)
  end

  return ui
end

return wording
