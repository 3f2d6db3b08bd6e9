-- A page's data from a response: what the templates show, and the JSON route gives.
local cards = require "vitrine.shop.cards"
local controls = require "vitrine.shop.controls"
local facets = require "vitrine.shop.facets"
local filters = require "vitrine.shop.filters"
local names = require "vitrine.shop.names"
local product = require "vitrine.shop.product"
local search_of = require "vitrine.shop.search"
local visit = require "vitrine.shop.visit"
local vitrine = require "vitrine"

local array, each, get = vitrine.array, vitrine.lazy.each, vitrine.lazy.get

local present = {}

--- A longer menu does not show what is below its items.
local FEW_WITH_CHILDREN = 6
local KEPT = { "currency", "lang" }

---@param here vitrine.shop.Visit
local function note_freshness(here, response)
  local tag, valid_until = get(response, "freshness.tag", "freshness.valid_until")
  here.freshness, here.names = { tag = tag, valid_until = valid_until }, names.begin(here, tag)
end

--- What every page has. Its links up the tree keep the filters, as those down it do.
---@param here vitrine.shop.Visit
---@param trail { label: string, path: string }[] the categories from the root down to the page's own, or its type
---@return table page
function present.frame(here, kind, trail)
  here:prepare_links()
  local breadcrumbs, settings = array {}, here.shop.settings
  for depth = 1, #trail do
    breadcrumbs[depth] = { label = trail[depth].label, url = here:filtered_link_to(trail[depth].path) }
  end
  return {
    kind = kind,
    shop_name = settings.name,
    language = here.language,
    currency = here.currency,
    home_url = "/" .. here.kept,
    top_url = here:filtered_link_to(nil),
    search_box = settings.has_search and { text = here.chosen.q, hidden = here:hidden(KEPT) } or nil,
    switches = controls.switches(here),
    breadcrumbs = breadcrumbs,
    omitted_ticks = here.omitted,
  }
end

--- One step of a trail, from a plain entity.
---@param here vitrine.shop.Visit
local function step_to(here, folder, entity)
  return { label = here:label(entity), path = here:path_of(folder, entity.pk, get(entity, "attributes.code")) }
end

--- A page's address for search engines: in its language, whoever asks.
---@param here vitrine.shop.Visit
local function canonical(here, path, page)
  local url = here.language ~= here.shop.settings.languages[1] and path .. "?lang=" .. here.language or path
  return page > 1 and visit.with(url, ("page=%d"):format(page)) or url
end

--- Its links keep the filters, so that each leads to as many products as it says.
---@param here vitrine.shop.Visit
---@return table[] items, integer products
local function menu(here, folder, nodes)
  local items, products, known = array {}, 0, here.names:known("menu", folder)
  local is_nested = nodes and (not here.is_html or #nodes <= FEW_WITH_CHILDREN)
  for _, pk, count, children, first_child in
    each(nodes, "pk", "count", is_nested and "children" or "none", is_nested and "children.1.pk" or "none") do
    if count > 0 then
      local name = known[pk] or here.names:learn(known, nodes, pk)
      items[#items + 1], products = {
        label = name.label,
        url = here:filtered_link_to(here:path_of(folder, pk, name.code)),
        count = count,
        children = first_child and (menu(here, folder, children)),
      }, products + count
    end
  end
  return items, products
end

local function take_types(summaries)
  for index, summary in ipairs(summaries) do
    if summary.id == "product_type" then
      return table.remove(summaries, index).facets
    end
  end
end

--- Where most of the products are in no category, their types are the menu, and so no group of tick boxes.
---@param here vitrine.shop.Visit
local function navigation(here, response, summaries, is_category, is_type)
  local nodes = here.shop.tree and not is_type and response.hierarchy[here.shop.tree] or nil
  if is_category then
    return (menu(here, "/c/", get(nodes, "1.children")))
  end
  local items, filed = menu(here, "/c/", nodes)
  local types = not here.chosen.product_type and (is_type or 2 * filed < response.total) and take_types(summaries)
  return types and not is_type and (menu(here, "/t/", types)) or items
end

---@param here vitrine.shop.Visit
---@param response any a lazy one
---@param product_type table? the entity, on its page
---@return table page
function present.listing(here, response, product_type)
  local total, last_page, records, groups, path =
    get(response, "total", "page.last", "records", "facets", "current_node.path")
  local trail = { product_type and step_to(here, "/t/", product_type) }
  note_freshness(here, response)
  local known = here.names:known("menu", "/c/")
  for depth, pk in each(path, "pk") do
    local name = known[pk] or here.names:learn(known, path, pk)
    trail[depth] = { label = name.label, path = here:path_of("/c/", pk, name.code) }
  end
  local page, chosen, own = present.frame(here, "category", trail), here.chosen, trail[#trail]
  local summaries, more_facets_url = facets.summaries(here, groups)
  page.title = own and own.label
  page.canonical = not chosen.q and canonical(here, own and own.path or "/", chosen.page) or nil
  page.total = total
  page.products = cards.all(here, records)
  page.search = chosen.q and search_of(here, response, #page.products)
  page.menu = navigation(here, response, summaries, path, product_type)
  page.facets, page.more_facets_url = facets.groups(here, summaries), more_facets_url
  page.filter = filters.form(here, response)
  page.chips = filters.chips(here, page.facets)
  page.slider = filters.slider(here, response)
  page.sorts = controls.sorts(here)
  page.paging = controls.paging(here, last_page)
  return page
end

--- The deepest of a product's categories with those above it, or else its type.
---@param here vitrine.shop.Visit
local function trail_of(here, response)
  local trail, deepest = {}, {}
  for _, path in ipairs(response.parents and response.parents[here.shop.tree][1].paths or {}) do
    deepest = #path > #deepest and path or deepest
  end
  for _, node in ipairs(deepest) do
    trail[#trail + 1] = step_to(here, "/c/", node.entity or { type = "category", pk = node.pk })
  end
  local product_type = not trail[1] and here.shop.ranks.product_type
    and product.referenced(response.records[1], "product_type")
  return product_type and { step_to(here, "/t/", product_type) } or trail
end

---@param here vitrine.shop.Visit
---@param response table with one record
---@return table page
function present.product(here, response)
  note_freshness(here, response)
  local record, page = response.records[1], present.frame(here, "product", trail_of(here, response))
  local description, path = here:value(record, "associated_data", "description"), step_to(here, "/p/", record).path
  page.product = product.summary(here, record, path .. here.kept)
  page.title = page.product.name
  page.canonical = canonical(here, path, 1)
  page.description = type(description) == "string" and description or nil
  page.variant, page.picker, page.offers = product.choose(here, record, page.product.url)
  page.gallery, page.photo = product.gallery(here, record, page.variant, page.offers)
  page.details = product.details(here, record, page.picker)
  page.tells_stock = here.shop:field("product", "attributes", "in_stock") ~= nil
  return page
end

---@param here vitrine.shop.Visit
---@return table page
function present.suggestions(here, response)
  note_freshness(here, response)
  local chosen, page = here.chosen, present.frame(here, "suggestions", {})
  page.texts = array {}
  for index, text in each(response.suggestions, "text") do
    local arguments = { q = text, lang = chosen.lang, currency = chosen.currency }
    page.texts[index] = { text = text, url = "/search" .. here.shop.form:encode(arguments) }
  end
  page.products = cards.all(here, response.search and response.records)
  return page
end

---@param here vitrine.shop.Visit
---@return table page
function present.sitemap(here, response)
  local paths = array { here.chosen.page == 1 and "/" or nil }
  local function add(folder, items, code_path)
    for _, pk, code, children in each(items, "pk", code_path, "children") do
      paths[#paths + 1] = here:path_of(folder, pk, code)
      add(folder, children, code_path)
    end
  end
  add("/c/", response.hierarchy and response.hierarchy[here.shop.tree], "entity.attributes.code")
  add("/t/", get(response, "facets.1.facets"), "entity.attributes.code")
  add("/p/", response.records, "attributes.code")
  note_freshness(here, response)
  return { kind = "sitemap", paths = paths, files = response.page.last }
end

--- A sitemap of several files begins with a list of them.
---@param first_file table
---@return table page
function present.sitemap_index(first_file)
  first_file.is_index, first_file.paths = true, {}
  for number = 1, first_file.files do
    first_file.paths[number] = ("/sitemap-part.xml?page=%d"):format(number)
  end
  return first_file
end

return present
