-- The query behind each kind of page.
local q = require "vitrine.query"

local queries = { PAGE_SIZE = 12, FEW_FACETS = 8, SITEMAP_SIZE = 5000 }

local MANY_FACETS, BARS, MENU_DEPTH, SUGGESTED_TEXTS, SUGGESTED_PRODUCTS = 2000, 24, 2, 4, 4

--- What the visitor may buy: in their language, at the best of the prices that are open to them.
---@param here vitrine.shop.Visit
local function on_offer(here)
  local shop, chosen = here.shop, here.chosen
  return q.and_(
    chosen.lang and q.language(chosen.lang),
    chosen.currency and q.price_in_currency(chosen.currency),
    chosen.currency and q.price_in_price_lists("LOWEST", shop.promotions, chosen.list, shop.lists[1]))
end

--- The search, if there is one. An export may keep a product for searches only, or out of them.
local function found(here, option)
  local text = here.chosen.q
  return q.and_(
    text and q.search(text, option, here.chosen.words and "AS_WORDS"),
    here.shop:can_filter("visibility", "string") and q.not_(q.equals("visibility", text and "catalog" or "search")))
end

local function order(here)
  local shop, chosen = here.shop, here.chosen
  return q.order_by(not (chosen.q and chosen.sort == "featured") and shop.orderings[chosen.sort])
end

local function struck_price(here)
  return here.chosen.currency and q.reference_price(here.shop.struck_lists)
end

--- What a card shows, and no more: each value of a response takes time to build.
local function card_content(here)
  local shop = here.shop
  local attributes = shop:existing("attributes", "code", "name", "in_stock")
  local photos = shop:existing("associated_data", "images", "image")
  local references = shop:existing("references", "brand", shop.tree or "", shop.coloured or "")
  return attributes and q.attributes(attributes), photos and q.associated_data(photos),
    references and q.references(references), q.prices "NONE", struck_price(here), q.variants "MATCHING",
    here.chosen.q and shop:attribute("product", "name").searchable and q.highlights "name"
end

--- REFINED counts follow the other ticks, so the top of a group is what still leads somewhere. One more is asked for
--- than is shown, to learn whether "Show more" has anything to show.
local function facet_summaries(here)
  local shop, chosen, summaries = here.shop, here.chosen, {}
  for index, reference in ipairs(shop.facets) do
    local is_open = chosen.all or chosen.open and chosen.open:gsub("%.%d+$", "") == reference
      or shop.by_type and reference == "product_type"
    summaries[index] = q.facet_summary(reference, "REFINED", chosen[reference] and "IMPACT", q.count_descending(),
      q.top(is_open and MANY_FACETS or queries.FEW_FACETS + 1))
  end
  return summaries
end

--- A whole page of products: cards, menu, breadcrumbs, filters and slider. `labels.add` gives them their names.
---@param here vitrine.shop.Visit
---@param scope vitrine.Constraint? its category or type
function queries.listing(here, scope)
  local shop, chosen = here.shop, here.chosen
  local is_category = scope and scope.name == "withinHierarchy"
  return q.query(
    q.entities "product",
    q.filter_by(on_offer(here), scope, found(here), shop.form:filter(chosen)),
    order(here),
    q.require(
      q.page(chosen.page, queries.PAGE_SIZE),
      facet_summaries(here),
      is_category and q.current_node(),
      shop.tree and q.hierarchy_statistics(shop.tree, q.depth(MENU_DEPTH + (is_category and 1 or 0))),
      shop.has_stock and q.count("stock", q.is_true "in_stock"),
      shop.on_sale and q.count("sale", shop.on_sale.constraint(true)),
      chosen.currency and q.price_histogram(BARS, "ALL_OFFERS"),
      q.freshness(),
      card_content(here)))
end

--- Only the products, and the facet counts among them.
function queries.list(here, scope)
  local narrowing = here.shop.form:filter(here.chosen)
  narrowing.name = "and" -- outside a userFilter, what is ticked narrows the counts too
  return q.query(q.entities "product", q.filter_by(on_offer(here), scope, found(here), narrowing), order(here),
    q.require(q.page(here.chosen.page, queries.PAGE_SIZE), q.attributes(), q.prices "NONE", q.facet_summary(),
      here.chosen.sale and struck_price(here)))
end

--- Completions of the text that is being typed, and its best products.
function queries.suggestions(here)
  return q.query(q.entities "product", q.filter_by(on_offer(here), found(here, "PREFIX")),
    q.require(q.page(1, SUGGESTED_PRODUCTS), q.suggestions(SUGGESTED_TEXTS), q.freshness(), card_content(here)))
end

---@param named vitrine.Constraint
function queries.product(here, named)
  local tree = here.shop.tree
  return q.query(q.entities "product", q.filter_by(on_offer(here), named),
    q.require(q.attributes(), q.associated_data(), q.prices "NONE", struck_price(here), q.references(q.attributes()),
      q.variants(), tree and q.parents_of_type(tree, q.attributes()), q.freshness()))
end

---@param named vitrine.Constraint
function queries.product_type(here, named)
  return q.query(q.entities(here.shop:target "product_type"), q.filter_by(named),
    q.require(q.attributes(), q.data_in_language()))
end

--- One file of a sitemap. The first also has the categories and types that are not empty.
function queries.sitemap(here)
  local shop, is_first = here.shop, here.chosen.page == 1
  return q.query(q.entities "product", q.filter_by(on_offer(here)),
    q.require(q.page(here.chosen.page, queries.SITEMAP_SIZE), shop:slug_attribute "product" and q.attributes "code",
      is_first and shop.tree and q.hierarchy_statistics(shop.tree, q.attributes()),
      is_first and shop.by_type and q.facet_summary("product_type", q.attributes()), q.freshness()))
end

return queries
