-- The query behind each kind of page, as a text and its parameters. What a visitor gives is only ever a parameter.
-- The parts of the texts are written once for each setup, and a request only joins those that it needs.
local q = require "vitrine.query"

local queries = { FEW_FACETS = 8, SITEMAP_SIZE = 5000 }

local PAGE_SIZE, MANY_FACETS, BARS, MENU_DEPTH = 12, 2000, 24, 2
local SUGGESTED_TEXTS, SUGGESTED_PRODUCTS, COMPLETIONS, NEAREST_PRODUCTS = 4, 4, 20, 100

local NONE = {}

--- Constraints as a part of a list, each with its comma. nil and false are left out.
local function listed(...)
  local text = ""
  for i = 1, select("#", ...) do
    local constraint = select(i, ...)
    text = constraint and text .. tostring(constraint) .. "," or text
  end
  return text
end

--- A constraint with one more argument, which may have parameters.
local function ending_in(constraint, text)
  return tostring(constraint):sub(1, -2) .. "," .. text .. "),"
end

--- The requirement for those of the fields that one of the types has. Names and codes must be single texts.
---@param shop vitrine.shop.Setup
local function content(shop, types, part, ...)
  local found = {}
  for _, name in ipairs { ... } do
    local is_known, is_fit = false, true
    for _, entity_type in ipairs(types) do
      local field = shop:field(entity_type, part, name)
      local is_hidden = not field and ((shop.settings.schemas[entity_type] or NONE)[part] or NONE)[name]
      is_known = is_known or field ~= nil
      is_fit = is_fit and not is_hidden
        and not (field and (field.array or (name == "name" or name == "code") and field.type ~= "string"))
    end
    found[#found + 1] = is_known and is_fit and name or nil
  end
  return found[1] and q[part](found)
end

---@param shop vitrine.shop.Setup
local function names_of(shop, reference, ...)
  local group = shop.settings.schemas.product.references[reference].group
  return content(shop, { shop:target(reference), group }, "attributes", ...)
end

--- What a card shows, and no more. Only a shop without photos needs a category and a colour, for its drawings.
---@param shop vitrine.shop.Setup
local function card_content(shop, struck_price, is_bare)
  local photos = content(shop, { "product" }, "associated_data", "images", "image")
  local function named(reference, ...)
    local names = reference and shop:field("product", "references", reference) and names_of(shop, reference, ...)
    return names and q.references(reference, not is_bare and names)
  end
  return listed(content(shop, { "product" }, "attributes", "code", "name", "in_stock"), photos,
    named("brand", "name", "code"), not photos and named(shop.tree, "code"),
    not photos and named(shop.coloured, "code"), q.prices "NONE", struck_price, q.variants "BEST", q.freshness())
end

--- REFINED counts follow the other ticks, so the top of a group is what still leads somewhere. One more is asked for
--- than is shown, to learn whether "Show more" has anything to show.
---@param shop vitrine.shop.Setup
local function facet_parts(shop, reference, parameter, is_bare)
  local names = not is_bare and names_of(shop, reference, "code", "name", "position")
  local function summary(impact, most)
    return listed(q.facet_summary(reference, "REFINED", "NO_ZEROS", impact, q.count_descending(), q.top(most), names))
  end
  local few = queries.FEW_FACETS + 1
  return {
    reference = reference,
    parameter = parameter,
    filter = ending_in(q.facet(reference),
      (shop.by_code[reference] and "entityHaving(inSet('code',@%s))" or "@%s"):format(parameter)),
    unticked = { few = summary(nil, few), many = summary(nil, MANY_FACETS) },
    ticked = { few = summary("IMPACT", few), many = summary("IMPACT", MANY_FACETS) },
  }
end

--- By whether a slug is a code or a key.
local function by_slug(write)
  return { code = write "equals('code',@slug)", key = write "primaryKey(@slug)" }
end

---@param shop vitrine.shop.Setup
---@param is_bare boolean without the names of what products refer to
local function write_parts(shop, is_bare)
  local settings, tree = shop.settings, shop.tree
  local struck_price = shop.has_prices and settings.reference_lists[1] and q.reference_price(settings.reference_lists)
  local node_names = tree and not is_bare and names_of(shop, tree, "code", "name")
  local visibility = (settings.schemas.product or { attributes = NONE }).attributes.visibility or NONE
  local has_visibility = visibility.type == "string" and visibility.filterable and not visibility.localized
  local function ordered(ordering)
    return ordering and listed(q.order_by(ordering)) or ""
  end
  local rank, date, name = shop.sorted_by.featured, shop.sorted_by.newest, shop.sorted_by.name
  local parts = {
    -- What the visitor may buy: in their language, at the best of the prices that are open to them.
    head = "query(entities('product'),filterBy(" .. (settings.languages[1] and "language(@language)," or "")
      .. (shop.has_prices and "priceInCurrency(@currency),priceInPriceLists(LOWEST,@lists)," or ""),
    -- An export may keep a product for searches only, or out of them.
    browsed = listed(has_visibility and q.not_(q.equals("visibility", "search"))),
    searched = listed(has_visibility and q.not_(q.equals("visibility", "catalog"))),
    ["/p/"] = by_slug(tostring),
    ["/c/"] = tree and by_slug(function(named)
      return ending_in(q.within_hierarchy(tree), "entityHaving(" .. named .. ")")
    end),
    orders = { featured = ordered(rank and q.descending(rank)), cheapest = ordered(q.price_ascending()),
      dearest = ordered(q.price_descending()), discount = ordered(q.discount_descending()),
      newest = ordered(date and q.descending(date)), name = ordered(name and q.ascending(name)) },
    struck_price = listed(struck_price),
    cards = card_content(shop, struck_price, is_bare),
    highlights = listed((shop:field("product", "attributes", "name") or NONE).searchable and q.highlights "name"),
    figures = listed(shop.flags.stock and q.count("stock", q.is_true "in_stock"),
      shop.flags.sale and q.count("sale", q.discount_at_least(1)),
      shop.has_slider and q.price_histogram(BARS, "ALL_OFFERS")),
    top_menu = listed(tree and q.hierarchy_statistics(tree, q.depth(MENU_DEPTH), node_names)),
    category_menu = tree
      and listed(q.current_node(node_names), q.hierarchy_statistics(tree, q.depth(MENU_DEPTH + 1), node_names)),
    parents = listed(tree and q.parents_of_type(tree, node_names)),
    sitemap = listed(tree and q.hierarchy_statistics(tree, names_of(shop, tree, "code")),
      shop.ranks.product_type and q.facet_summary("product_type", names_of(shop, "product_type", "code"))),
    facets = {},
  }
  for index, reference in ipairs(shop.facets) do
    parts.facets[index] = facet_parts(shop, reference, "ticks" .. index, is_bare)
  end
  return parts
end

local written = setmetatable({}, { __mode = "k" })

---@class vitrine.shop.Scope what a path names
---@field folder "/c/"|"/t/"|"/p/"
---@field by "code"|"key"
---@field slug string|integer

---@param here vitrine.shop.Visit
---@param scope vitrine.shop.Scope?
local function begin(here, scope)
  local both = written[here.shop]
  if not both then
    both = { named = write_parts(here.shop, false), bare = write_parts(here.shop, true) }
    written[here.shop] = both
  end
  local parameters = { language = here.language, currency = here.currency, lists = here.customer.lists,
    slug = scope and scope.slug, text = here.chosen.q, min = here.min, max = here.max, page = here.chosen.page }
  return here.is_bare and both.bare or both.named, parameters
end

---@param scope vitrine.shop.Scope?
local function within(parts, scope)
  if not scope then
    return ""
  end
  return scope.folder == "/t/" and "referenceHavingAttribute('product_type',entityHaving(primaryKey(@slug))),"
    or parts[scope.folder][scope.by]
end

local SEARCHES = { whole = "search(@text", unfinished = "search(@text,PREFIX" }

--- The engine drops a text without words, which would leave the whole shop.
---@param here vitrine.shop.Visit
local function found(here, parts, reading)
  return not here.chosen.q and parts.browsed or reading == "wordless" and "primaryKey(),"
    or SEARCHES[reading] .. (here.chosen.words and ",AS_WORDS)," or "),") .. parts.searched
end

--- A whole page of products: cards, menu, breadcrumbs, filters and slider.
---@param here vitrine.shop.Visit
---@param scope vitrine.shop.Scope? its category, or the key of its type
---@return string query, table parameters
function queries.listing(here, scope)
  local chosen, parts, parameters = here.chosen, begin(here, scope)
  local opened = chosen.open and chosen.open:gsub("%.%d+$", "")
  local filters, summaries = "", ""
  for i = 1, #parts.facets do
    local facet = parts.facets[i]
    local reference = facet.reference
    local ticked = chosen[reference]
    if ticked then
      parameters[facet.parameter], filters = ticked, filters .. facet.filter
    end
    local is_long = chosen.all or opened == reference or reference == "product_type" and not scope -- perhaps the menu
    summaries = summaries .. (ticked and facet.ticked or facet.unticked)[is_long and "many" or "few"]
  end
  return parts.head .. within(parts, scope) .. found(here, parts, here.reading) .. "userFilter(" .. filters
    .. (here.min and "priceBetween(@min,null)," or "") .. (here.max and "priceBetween(null,@max)," or "")
    .. (chosen.stock and "isTrue('in_stock')," or "") .. (chosen.sale == true and "discountAtLeast(1)," or "") .. ")),"
    .. (chosen.q and chosen.sort == "featured" and "" or parts.orders[chosen.sort])
    .. "require(page(@page," .. PAGE_SIZE .. ")," .. summaries .. parts.figures .. parts.cards
    .. (not scope and parts.top_menu or scope.folder == "/c/" and parts.category_menu or "")
    .. (chosen.q and here.reading ~= "wordless" and parts.highlights or "") .. "))", parameters
end

--- Only how the text is understood: as it stands, or with the ways in which its last word could go on.
---@param here vitrine.shop.Visit
---@param scope vitrine.shop.Scope?
---@param reading "whole"|"unfinished"
---@return string query, table parameters
function queries.reading(here, scope, reading)
  local parts, parameters = begin(here, scope)
  return parts.head .. within(parts, scope) .. found(here, parts, reading) .. "),require(page(1,0),"
    .. (reading == "unfinished" and ("suggestions(%d)"):format(COMPLETIONS) or "") .. "))", parameters
end

--- Completions of the text that is being typed, and its best products.
---@param here vitrine.shop.Visit
---@return string query, table parameters
function queries.suggestions(here)
  local parts, parameters = begin(here)
  return ("%s%s),require(page(1,%d),suggestions(%d),%s%s))"):format(parts.head, found(here, parts, "unfinished"),
    SUGGESTED_PRODUCTS, SUGGESTED_TEXTS, parts.cards, parts.highlights), parameters
end

--- The products nearest to a limit that is in another currency than the page's, with their prices in both.
---@param here vitrine.shop.Visit
---@param side "min"|"max"
---@param is_inside boolean on the side of it that passes
---@return string query, table parameters
function queries.nearest(here, side, is_inside)
  local parts, parameters = begin(here)
  parameters.currency, parameters.limit = here.chosen.limits, here.chosen[side]
  local nearest = (side == "max") == is_inside and "priceBetween(null,@limit)),orderBy(priceDescending())"
    or "priceBetween(@limit,null)),orderBy(priceAscending())"
  return ("%s%s,require(page(1,%d),prices(ALL)))"):format(parts.head, nearest, NEAREST_PRODUCTS), parameters
end

---@param here vitrine.shop.Visit
---@param scope vitrine.shop.Scope
---@return string query, table parameters
function queries.product(here, scope)
  local parts, parameters = begin(here, scope)
  return parts.head .. parts["/p/"][scope.by] .. "),require(attributes(),associatedData(),prices(NONE),"
    .. "references(attributes()),variants(),variants(BEST),freshness()," .. parts.struck_price .. parts.parents .. "))",
    parameters
end

---@param here vitrine.shop.Visit
---@param scope vitrine.shop.Scope
---@return string query, table parameters
function queries.product_type(here, scope)
  local parts, parameters = begin(here, scope)
  return "query(" .. listed(q.entities(here.shop:target "product_type")) .. "filterBy(" .. parts["/p/"][scope.by]
    .. "),require(attributes(),dataInLanguage()))", parameters
end

--- One file of a sitemap. The first also has the categories and types that are not empty.
---@param here vitrine.shop.Visit
---@return string query, table parameters
function queries.sitemap(here)
  local parts, parameters = begin(here)
  return ("%s),require(page(@page,%d),freshness(),%s%s))"):format(parts.head, queries.SITEMAP_SIZE,
    here.shop.by_code["/p/"] and "attributes('code')," or "", here.chosen.page == 1 and parts.sitemap or ""), parameters
end

return queries
