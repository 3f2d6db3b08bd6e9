-- The shop's request logic: from a path and URL arguments to a page's data. It needs no server.
local present = require "storefront.present"
local profile = require "storefront.profile"
local q = require "vitrine.query"
local visit = require "storefront.visit"

local PAGE_SIZE, BARS, FEW_FACETS, MANY_FACETS = 12, 24, 8, 500

local NO_PAGE = "there is no such page"

--- The whole of a category page. Without a `category` filter, that of all products.
local function category_query(here, category)
  local shop, chosen = here.shop, here.chosen
  return q.query(
    q.entities "product",
    q.filter_by(
      here:language(),
      here:prices(),
      here:published(),
      category and q.within_hierarchy(shop.tree, q.entity_having(category)),
      shop.form:filter(chosen)),
    q.order_by(shop.orderings[chosen.sort]),
    q.require(
      q.page(chosen.page, PAGE_SIZE),
      q.attributes(),
      q.prices(),
      shop.schemas.product.references.brand and q.references("brand", q.attributes()),
      shop.tree and q.parents_of_type(shop.tree, q.attributes()),
      shop.tree and q.hierarchy_statistics(shop.tree, q.attributes()),
      shop.facets[1] and q.facet_summary("IMPACT", shop.facets, q.attributes(), q.count_descending(),
        q.top(chosen.all and MANY_FACETS or FEW_FACETS)),
      chosen.currency and q.price_histogram(BARS, "ALL_OFFERS")))
end

--- The categories from the root down to the page's own, which any product on the page tells.
local function trail_of(here, response, slug)
  for _, record in ipairs(response.parents[here.shop.tree]) do
    for _, path in ipairs(record.paths) do
      local trail = {}
      for depth, node in ipairs(path) do
        trail[depth] = node.entity
        if here:slug(node.entity) == slug then
          return trail
        end
      end
    end
  end
end

--- The same for a page with no products, which takes a second query. It also tells whether the category exists.
local function look_up_trail(catalog, here, category)
  local tree = here.shop:target(here.shop.tree)
  local response, message, code = catalog:query(q.query(q.entities(tree), q.filter_by(category),
    q.require(q.attributes(), q.data_in_language(), q.parents(q.attributes(), q.data_in_language()))))
  if not response or response.total == 0 then
    return nil, message or NO_PAGE, code or "no_page"
  end
  local trail = {}
  for depth, node in ipairs(response.parents[tree][1].paths[1] or {}) do
    trail[depth] = node.entity
  end
  trail[#trail + 1] = response.records[1]
  return trail
end

local function category_page(catalog, here, slug)
  local category = slug and here.shop.tree and here:named(here.shop:target(here.shop.tree), slug)
  if slug and not category then
    return nil, NO_PAGE, "no_page"
  end
  local response, message, code = catalog:query(category_query(here, category))
  if not response then
    return nil, message, code
  end
  local trail = not slug and {} or trail_of(here, response, slug)
  if not trail then
    trail, message, code = look_up_trail(catalog, here, category)
  end
  return trail and present.category(here, response, trail), message, code
end

local function product_page(catalog, here, slug)
  local product = here:named("product", slug)
  if not product then
    return nil, NO_PAGE, "no_page"
  end
  local response, message, code = catalog:query(q.query(
    q.entities "product",
    q.filter_by(here:language(), here:prices(), here:published(), product),
    q.require(q.attributes(), q.associated_data(), q.prices(), q.references(q.attributes()),
      here.shop.tree and q.parents_of_type(here.shop.tree, q.attributes()))))
  if not response or response.total == 0 then
    return nil, message or NO_PAGE, code or "no_page"
  end
  return present.product(here, response)
end

--- Only the products, and facet counts among them. The engine writes the JSON, so no table is built.
local function listing(catalog, here, slug)
  local category = slug and here.shop.tree and here:named(here.shop:target(here.shop.tree), slug)
  if slug and not category then
    return nil, NO_PAGE, "no_page"
  end
  local narrowing = here.shop.form:filter(here.chosen)
  narrowing.name = "and" -- outside a userFilter, what is ticked narrows the counts too
  return catalog:query_json(q.query(
    q.entities "product",
    q.filter_by(here:language(), here:prices(), here:published(), narrowing,
      category and q.within_hierarchy(here.shop.tree, q.entity_having(category))),
    q.order_by(here.shop.orderings[here.chosen.sort]),
    q.require(q.page(here.chosen.page, PAGE_SIZE), q.attributes(), q.prices "NONE", q.facet_summary())))
end

local ROUTES = { c = category_page, p = product_page }

local function follow(route, catalog, path, arguments, slug)
  if not route then
    return nil, NO_PAGE, "no_page"
  end
  local shop, message, code = profile.of(catalog)
  if not shop then
    return nil, message, code
  end
  local chosen, complaint, refusal = shop.form:read(arguments)
  if not chosen then
    return nil, complaint, refusal
  end
  return route(catalog, visit.new(shop, path, chosen), slug)
end

local pages = {}

--- The paths are /, /c/CATEGORY and /p/PRODUCT. Fails with `bad_argument`, `no_page`, or a code of the catalog's.
---@param catalog vitrine.Catalog
---@param path string decoded
---@param arguments table as `ngx.req.get_uri_args` gives them
---@return table? page, string? message, string? code
function pages.at(catalog, path, arguments)
  local kind, slug = path:match("^/(.)/(.+)$")
  return follow(path == "/" and category_page or ROUTES[kind], catalog, path, arguments, slug)
end

--- The same for the listing of / or /c/CATEGORY, as JSON text. A category that does not exist has no products.
---@return string? json, string? message, string? code
function pages.listing_at(catalog, path, arguments)
  local slug = path:match("^/c/(.+)$")
  return follow((path == "/" or slug) and listing, catalog, path, arguments, slug)
end

return pages
