-- A page's data from a response: what the templates show, and the JSON route gives.
local cards = require "vitrine.shop.cards"
local controls = require "vitrine.shop.controls"
local filters = require "vitrine.shop.filters"
local product = require "vitrine.shop.product"
local vitrine = require "vitrine"

local present = {}

local NONE = {}
local KEPT = { "currency", "lang", "list" }

local function map(items, change)
  local changed = vitrine.array {}
  for _, item in ipairs(items or NONE) do
    changed[#changed + 1] = change(item)
  end
  return changed
end

--- The entities along a path of the tree.
function present.entities(path)
  return map(path, function(node) return node.entity end)
end

--- What the page depends on.
local function caching(here, response)
  return response.freshness and { freshness = response.freshness, edition = here.shop.edition }
end

--- What every page has. Its links up the tree keep the filters, as those down it do.
---@param here vitrine.shop.Visit
---@param trail table[] the categories from the root down to the page's own
---@param response table?
function present.frame(here, kind, trail, response)
  local breadcrumbs = vitrine.array {}
  for depth, entity in ipairs(trail) do
    breadcrumbs[depth] = { label = here:label(entity), url = here:filtered_link_to(entity) }
  end
  return {
    kind = kind,
    language = here.chosen.lang,
    currency = here.chosen.currency,
    home_url = here:link_to(nil),
    top_url = here:filtered_link_to(nil),
    search_box = here.shop.has_search and { text = here.chosen.q, hidden = here:hidden(KEPT) } or nil,
    switches = controls.switches(here),
    breadcrumbs = breadcrumbs,
    omitted_ticks = here.omitted,
    caching = response and caching(here, response),
  }
end

--- Its links keep the filters, so that each leads to as many products as it says.
local function menu(here, nodes)
  local items = vitrine.array {}
  for _, node in ipairs(nodes or NONE) do
    items[#items + 1] = node.entity and node.count > 0 and {
      label = here:label(node.entity),
      url = here:filtered_link_to(node.entity),
      count = node.count,
      children = menu(here, node.children),
    } or nil
  end
  return items
end

--- The menu, and the facet groups that remain: in a shop that is browsed by type, the types are the menu.
local function navigation(here, response, trail)
  local groups, nodes = response.facets or NONE, response.hierarchy and response.hierarchy[here.shop.tree] or NONE
  if response.current_node then
    return menu(here, nodes[1] and nodes[1].children), groups
  elseif here.chosen.product_type or not (here.shop.by_type or trail[1]) then
    return menu(here, not trail[1] and nodes or NONE), groups
  end
  local types
  groups = map(groups, function(group)
    types = group.reference == "product_type" and group.facets or types
    return group.reference ~= "product_type" and group or nil
  end)
  return menu(here, not trail[1] and types or NONE), groups
end

local function cards_of(here, response)
  local shown = vitrine.array {}
  for index, record in ipairs(response.records) do
    shown[index] = cards.card(here, record)
  end
  return shown
end

--- How the text was understood. `partial_from` is the first card that has only some of the words.
local function search_of(here, response)
  local search, before = response.search, (response.page.number - 1) * response.page.size
  local partial_from = math.max(1, search.complete - before + 1)
  return {
    text = here.chosen.q,
    corrected = search.corrected,
    ignored = search.ignored,
    complete = search.complete,
    conditions = search.conditions and map(search.conditions, function(condition) return condition.text end),
    wider = search.wider and { total = search.wider, url = here:link_with { words = true } },
    redirect = search.redirect,
    partial_from = partial_from <= #response.records and partial_from or nil,
  }
end

---@param here vitrine.shop.Visit
---@param response table
---@param trail table[] the categories from the root down to the page's own, or its type
---@return table page
function present.listing(here, response, trail)
  local page, chosen, groups = present.frame(here, "category", trail, response), here.chosen
  page.title = trail[1] and here:label(trail[#trail])
  page.canonical = not chosen.q
    and here:path_of(trail[#trail]) .. here.shop.form:encode { lang = chosen.lang, page = chosen.page } or nil
  page.search = chosen.q and (response.search and search_of(here, response) or { text = chosen.q })
  page.total = response.total
  page.products = cards_of(here, response)
  page.menu, groups = navigation(here, response, trail)
  page.facets, page.more_facets_url = filters.facets(here, groups, response.total)
  page.filter = filters.form(here, response.counts)
  page.chips = filters.chips(here, page.facets)
  page.slider = filters.slider(here, response.price_histogram)
  page.sorts = controls.choices(here, "sort", here.shop.sorts)
  page.paging = controls.paging(here, response.page)
  return page
end

---@param here vitrine.shop.Visit
---@param response table with one record
---@return table page
function present.product(here, response)
  local record, deepest = response.records[1], NONE
  for _, path in ipairs(response.parents and response.parents[here.shop.tree][1].paths or NONE) do
    deepest = #path > #deepest and path or deepest
  end
  local product_type = (here.shop.by_type or not deepest[1]) and cards.referenced(record, "product_type")
  local trail = product_type and { product_type } or present.entities(deepest)
  local page = present.frame(here, "product", trail, response)
  local description = here:value(record, "associated_data", "description")
  page.product = cards.card(here, record)
  page.title = page.product.name
  page.canonical = here:path_of(record) .. here.shop.form:encode { lang = here.chosen.lang }
  page.description = type(description) == "string" and description or nil
  page.variant, page.picker, page.offers = product.choose(here, record)
  page.gallery, page.photo = product.gallery(here, record, page.variant, page.offers)
  page.details = product.details(here, record, page.picker)
  page.tells_stock = here.shop.has_stock
  return page
end

---@param here vitrine.shop.Visit
function present.suggestions(here, response)
  local chosen, page = here.chosen, present.frame(here, "suggestions", NONE, response)
  page.texts = map(response.suggestions, function(suggestion)
    local arguments = { q = suggestion.text, lang = chosen.lang, currency = chosen.currency, list = chosen.list }
    return { text = suggestion.text, url = "/search" .. here.shop.form:encode(arguments) }
  end)
  page.products = response.search and cards_of(here, response) or vitrine.array {}
  return page
end

---@param here vitrine.shop.Visit
function present.sitemap(here, response)
  local paths = vitrine.array { here.chosen.page == 1 and "/" or nil }
  local function add(nodes)
    for _, node in ipairs(nodes or NONE) do
      paths[#paths + 1] = node.entity and here:path_of(node.entity)
      add(node.children)
    end
  end
  add(response.hierarchy and response.hierarchy[here.shop.tree])
  for _, group in ipairs(response.facets or NONE) do
    add(group.facets)
  end
  for _, record in ipairs(response.records) do
    paths[#paths + 1] = here:path_of(record)
  end
  return { kind = "sitemap", paths = paths, files = response.page.last, caching = caching(here, response) }
end

--- A sitemap of several files begins with a list of them.
function present.sitemap_index(first_file)
  first_file.is_index, first_file.paths = true, {}
  for number = 1, first_file.files do
    first_file.paths[number] = ("/sitemap-part.xml?page=%d"):format(number)
  end
  return first_file
end

return present
