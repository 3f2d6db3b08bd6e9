-- The shop's request logic: from a path and URL arguments to a page's data. It needs no server.
local labels = require "vitrine.shop.labels"
local present = require "vitrine.shop.present"
local profile = require "vitrine.shop.profile"
local q = require "vitrine.query"
local queries = require "vitrine.shop.queries"
local visit = require "vitrine.shop.visit"

local function no_page()
  return nil, "there is no such page", "no_page"
end

local function category_scope(here, slug)
  local tree = here.shop.tree
  local category = tree and here:named(here.shop:target(tree), slug)
  return category and q.within_hierarchy(tree, q.entity_having(category))
end

local function labelled(catalog, here, query)
  local response, message, code = catalog:query(query)
  if not response then
    return nil, message, code
  end
  return labels.add(catalog, here.shop, response)
end

---@param trail table[]? the entities that lead to the page; a category's are in the response
local function listing_page(catalog, here, scope, trail)
  local response, message, code = labelled(catalog, here, queries.listing(here, scope))
  if response and here.chosen.page > response.page.last then
    here.chosen.page = response.page.last
    response, message, code = labelled(catalog, here, queries.listing(here, scope))
  end
  if not response then
    return nil, message, code
  elseif not trail and not response.current_node then
    return no_page()
  end
  return present.listing(here, response, trail or present.entities(response.current_node.path))
end

local function front_page(catalog, here)
  return listing_page(catalog, here, nil, {})
end

local function category_page(catalog, here, slug)
  local scope = category_scope(here, slug)
  if not scope then
    return no_page()
  end
  return listing_page(catalog, here, scope)
end

--- The response with the one entity that a slug names.
local function look_up(catalog, here, query_for, entity_type, slug)
  local named = here:named(entity_type, slug)
  if not named then
    return no_page()
  end
  local response, message, code = catalog:query(query_for(here, named))
  if response and response.total == 0 then
    return no_page()
  end
  return response, message, code
end

local function type_page(catalog, here, slug)
  if not here.shop.references.product_type then
    return no_page()
  end
  local response, message, code = look_up(catalog, here, queries.product_type, here.shop:target "product_type", slug)
  if not response then
    return nil, message, code
  end
  local scope = q.reference_having_attribute("product_type", q.entity_having(q.primary_key(response.records[1].pk)))
  return listing_page(catalog, here, scope, response.records)
end

local function product_page(catalog, here, slug)
  local response, message, code = look_up(catalog, here, queries.product, "product", slug)
  return response and present.product(here, response), message, code
end

local function suggestions(catalog, here)
  if not here.chosen.q then
    return no_page()
  end
  local response, message, code = labelled(catalog, here, queries.suggestions(here))
  return response and present.suggestions(here, response), message, code
end

local function sitemap(catalog, here)
  local response, message, code = catalog:query(queries.sitemap(here))
  if response and here.chosen.page > response.page.last then
    return no_page()
  end
  return response and present.sitemap(here, response), message, code
end

local function sitemap_index(catalog, here)
  local page, message, code = sitemap(catalog, here)
  return page and page.files > 1 and present.sitemap_index(page) or page, message, code
end

--- Routes that give a query's response as the engine writes it, so that no table is built.
local function json_routes(query_for)
  local function route(catalog, here, slug)
    local scope = slug and category_scope(here, slug)
    if slug and not scope then
      return no_page()
    end
    return catalog:query_json(query_for(here, scope))
  end
  return { ["/"] = route, ["/search"] = route, ["/c/"] = route }
end

local ROUTES = {
  ["/"] = front_page, ["/search"] = front_page, ["/suggest"] = suggestions,
  ["/c/"] = category_page, ["/t/"] = type_page, ["/p/"] = product_page,
  ["/sitemap.xml"] = sitemap_index, ["/sitemap-part.xml"] = sitemap,
}
local LIST_ROUTES, RESPONSE_ROUTES = json_routes(queries.list), json_routes(queries.listing)

local function follow(routes, catalog, path, arguments, is_html)
  local folder, slug = path:match("^(/./)(.*)$")
  local route = slug ~= "" and routes[folder or path]
  if not route then
    return no_page()
  end
  local shop, message, code = profile.of(catalog)
  if not shop then
    return nil, message, code
  end
  local chosen, complaint, refusal = shop.form:read(arguments)
  if not chosen then
    return nil, complaint, refusal
  end
  return route(catalog, visit.new(shop, path, chosen, is_html), slug)
end

local pages = {}

--- Fails with `bad_argument`, `no_page`, or a code of the catalog's.
---@param catalog vitrine.Catalog
---@param path string decoded
---@param arguments table as `ngx.req.get_uri_args` gives them
---@param is_html boolean? the page is for `view.render`
---@return table? page, string? message, string? code
function pages.at(catalog, path, arguments, is_html)
  local page, message, code = follow(ROUTES, catalog, path, arguments, is_html)
  if code == "no_page" and path:find("./$") then -- unless the slash belongs to a code
    return follow(ROUTES, catalog, path:sub(1, -2), arguments, is_html)
  end
  return page, message, code
end

--- The same for the lean list of /, /search or /c/CATEGORY, as JSON text. A category that does not exist has no
--- products.
---@return string? json, string? message, string? code
function pages.listing_at(catalog, path, arguments)
  return follow(LIST_ROUTES, catalog, path, arguments)
end

--- And for the response to the whole page's query, which has keys where the page has names and links.
---@return string? json, string? message, string? code
function pages.response_at(catalog, path, arguments)
  return follow(RESPONSE_ROUTES, catalog, path, arguments)
end

--- The page that tells of a failure, with as much of the visitor's language and prices as can be made out.
---@param catalog vitrine.Catalog?
---@param failure { code: string, message: string }
function pages.failure(catalog, arguments, failure)
  local shop = catalog and profile.of(catalog)
  local kept = { lang = arguments.lang, currency = arguments.currency, list = arguments.list }
  local chosen = shop and (shop.form:read(kept) or shop.form:read { lang = kept.lang } or shop.form:read {})
  local page = chosen and present.frame(visit.new(shop, "/", chosen), "error", {})
    or { kind = "error", language = type(arguments.lang) == "string" and arguments.lang:match("^%a%a") or nil }
  page.error, page.switches = failure, nil
  return page
end

return pages
