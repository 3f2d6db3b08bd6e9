-- The shop's own words, and how each language writes numbers and money.
local memo = require "vitrine.resty.memo"

local wording = {}

local ENGLISH = {
  thousands = ",", point = ".",
  all_products = "All products", categories = "Categories", breadcrumbs = "You are here", pages = "Pages",
  previous = "Previous", next = "Next", to_products = "Skip to the products", to_filters = "Skip to the filters",
  lang = "Language", currency = "Currency",

  search = "Search", results_for = "Results for “%s”", corrected = "Showing results for “%s”.",
  ignored = "Nothing has “%s”.", partial = "With only some of your words", not_found = "We found nothing for “%s”.",
  advice = "Check the spelling, or try fewer or more general words.", nothing = "Nothing matches.",
  loosen = "Take away a filter to see more.", wider = "Show all %d with these words",

  filters = "Filters", price = "Price", apply = "Apply", show = "Show", clear = "Clear filters", close = "Close",
  stock = "In stock", sale = "On sale", from = "from", to = "to", up_to = "up to", more = "Show more",
  more_filters = "More filters", find = "Find", reversed = "The lowest price is above the highest.",

  sort = "Sort", featured = "Featured", relevance = "Best match", cheapest = "Cheapest", dearest = "Dearest",
  discount = "Discount", newest = "Newest", name = "Name",

  sold_out = "Sold out", with_tax = "including tax", usually = "Usually", photo = "Photo %d", sku = "SKU",

  sorry = "Sorry", no_page = "There is no such page.", unavailable = "The shop cannot answer just now.",
  bad_argument = function(message) return message:gsub("^%l", string.upper) .. "." end,
  products = function(count) return count == 1 and "product" or "products" end,
  names = {},
}

local CZECH = {
  thousands = "\194\160", point = ",", sign_follows = true,
  all_products = "Všechno zboží", categories = "Kategorie", breadcrumbs = "Jste zde", pages = "Stránky",
  previous = "Předchozí", next = "Další", to_products = "Přeskočit na zboží", to_filters = "Přeskočit na filtry",
  lang = "Jazyk", currency = "Měna",

  search = "Hledat", results_for = "Výsledky pro „%s“", corrected = "Zobrazujeme výsledky pro „%s“.",
  ignored = "Nic neobsahuje „%s“.", partial = "Jen s některými z hledaných slov",
  not_found = "Pro „%s“ jsme nic nenašli.", advice = "Zkontrolujte překlepy, nebo zkuste méně slov či obecnější.",
  nothing = "Nic neodpovídá.", loosen = "Zkuste některý filtr zrušit.",
  wider = "Zobrazit vše s těmito slovy (%d)",

  filters = "Filtry", price = "Cena", apply = "Použít", show = "Zobrazit", clear = "Zrušit filtry", close = "Zavřít",
  stock = "Skladem", sale = "Ve slevě", from = "od", to = "do", up_to = "do", more = "Zobrazit další",
  more_filters = "Další filtry", find = "Najít", reversed = "Nejnižší cena je vyšší než nejvyšší.",

  sort = "Řazení", featured = "Doporučené", relevance = "Nejlepší shoda", cheapest = "Nejlevnější",
  dearest = "Nejdražší", discount = "Sleva", newest = "Nejnovější", name = "Název",

  sold_out = "Vyprodáno", with_tax = "včetně DPH", usually = "Běžně", photo = "Fotografie %d", sku = "Kód",

  sorry = "Omlouváme se", no_page = "Taková stránka neexistuje.", unavailable = "Obchod teď nemůže odpovědět.",
  bad_argument = function(message) return ("Parametr „%s“ v adrese není platný."):format(message:match("'(.-)'")) end,
  products = function(count)
    return count == 1 and "produkt" or count >= 2 and count <= 4 and "produkty" or "produktů"
  end,
  names = {
    brand = "Značka", series = "Řada", weight = "Hmotnost",
    released = "V prodeji od", variant = "Varianta", product_type = "Druh", tag = "Štítek",
  },
}
setmetatable(CZECH, { __index = ENGLISH })

local LANGUAGES = { cs = CZECH }
local SIGNS = { EUR = "€", USD = "$", GBP = "£", CZK = "Kč" }
local SIGN_LEADS = { EUR = true, USD = true, GBP = true }

--- The helpers of the templates, for one language and currency.
---@class vitrine.shop.Ui
---@field words table
---@field sign string?
---@field sign_leads boolean?
---@field [string] any what view.lua adds
local Ui = {}
Ui.__index = Ui

---@param digits string|integer
---@return string|integer
function Ui:number(digits)
  if type(digits) == "number" and digits >= 0 and digits < 1000 then
    return digits
  end
  local text = tostring(digits)
  if #text <= (text:sub(1, 1) == "-" and 4 or 3) then
    return text
  end
  return self:number(text:sub(1, -4)) .. self.words.thousands .. text:sub(-3)
end

--- `amount` is exact text, and never becomes a float here.
function Ui:money(amount)
  local point = amount:find(".", 1, true) or #amount + 1
  local text, fraction = self:number(amount:sub(1, point - 1)), amount:sub(point + 1)
  if (tonumber(fraction) or 0) > 0 then
    text = text .. self.words.point .. fraction .. (#fraction == 1 and "0" or "")
  end
  return self.sign_leads and self.sign .. text or text .. "\194\160" .. self.sign
end

local capitalized = memo(function(name) return (name:gsub("_", " "):gsub("^%l", string.upper)) end)

--- A name from the schema, such as that of a reference, for people.
function Ui:name(name)
  return self.words.names[name] or capitalized(name)
end

--- A language without words of its own gets the English ones.
---@param language string?
---@param currency string?
---@return vitrine.shop.Ui
function wording.new(language, currency)
  local words = language and LANGUAGES[language:sub(1, (language:find("-", 1, true) or 0) - 1)] or ENGLISH
  return setmetatable({
    words = words,
    sign = SIGNS[currency] or currency,
    sign_leads = SIGN_LEADS[currency] and not words.sign_follows,
  }, Ui)
end

return wording
