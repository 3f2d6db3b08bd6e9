-- A page's data from a response: what the templates show, and the JSON route gives.
local controls = require "storefront.controls"
local vitrine = require "vitrine"

local present = {}

local MENU_DEPTH = 2

local function map(items, change)
  local changed = vitrine.array {}
  for index, item in ipairs(items or {}) do
    changed[#changed + 1] = change(item, index)
  end
  return changed
end

--- What everyone pays, or what it cost before, where the visitor's price is lower.
local function usual_amount(here, record)
  local selling = record.selling_price
  for _, price in ipairs(selling.list and record.prices or {}) do
    local is_usual = price.list == here.shop.lists[1] and price.sellable or price.list == here.shop.former_lists[1]
    if is_usual and price.inner_record == selling.inner_record
      and tonumber(price.with_tax) > tonumber(selling.with_tax) then
      return price.with_tax
    end
  end
end

local function price_of(here, record)
  local selling = record.selling_price
  return selling and {
    amount = selling.with_tax,
    highest = selling.highest and selling.highest.with_tax ~= selling.with_tax and selling.highest.with_tax or nil,
    usual = usual_amount(here, record),
    list = selling.list,
  }
end

--- The categories from the root down to the deepest that a record is in.
local function path_of(here, response, index)
  local longest = {}
  for _, path in ipairs(response.parents and response.parents[here.shop.tree][index].paths or {}) do
    longest = #path > #longest and path or longest
  end
  return map(longest, function(node) return node.entity end)
end

local function card(here, record, path)
  local brands = map(record.references, function(reference)
    return reference.name == "brand" and reference.entity and here:label(reference.entity) or nil
  end)
  return {
    pk = record.pk,
    name = here:label(record),
    url = here:link_to(record),
    brand = brands[1],
    category = path[1] and here:slug(path[#path]),
    price = price_of(here, record),
    sold_out = record.attributes.in_stock == false,
  }
end

--- Its links keep the filters, so that each leads to as many products as it says.
local function menu(here, nodes, depth)
  return map(depth > 0 and nodes or {}, function(node)
    return {
      label = here:label(node.entity),
      url = here:link_to(node.entity, true),
      count = node.count,
      children = menu(here, node.children, depth - 1),
    }
  end)
end

local function facet_group(here, group)
  local by_code = here.shop:slug_attribute(here.shop:target(group.reference))
  local boxes = map(group.facets, function(facet)
    local value = not by_code and facet.pk or facet.entity and facet.entity.attributes[by_code]
    return value and {
      value = value,
      label = here:label(facet.entity, ("%d"):format(facet.pk)),
      ticked = facet.requested,
      count = facet.count,
      impact = facet.impact,
      untick_url = facet.requested and controls.untick_url(here, group.reference, value) or nil,
    }
  end)
  return boxes[1] and {
    name = group.reference,
    label = group.entity and here:label(group.entity),
    boxes = boxes,
    more = group.more,
    more_url = group.more and not here.chosen.all and here:link_with { all = true } or nil,
  }
end

local function frame(here, kind, trail)
  return {
    kind = kind,
    language = here.chosen.lang,
    currency = here.chosen.currency,
    home_url = here:link_to(nil),
    switches = controls.switches(here),
    breadcrumbs = map(trail, function(entity) return { label = here:label(entity), url = here:link_to(entity) } end),
  }
end

---@param here storefront.Visit
---@param response table
---@param trail table[] the categories from the root down to the page's own
---@return table page
function present.category(here, response, trail)
  local page = frame(here, "category", trail)
  local nodes = response.hierarchy and response.hierarchy[here.shop.tree] or {}
  page.title = trail[1] and here:label(trail[#trail])
  page.total = response.total
  page.products = map(response.records, function(record, index)
    return card(here, record, path_of(here, response, index))
  end)
  page.menu = menu(here, trail[1] and nodes[1] and nodes[1].children or nodes, MENU_DEPTH)
  page.facets = map(response.facets, function(group) return facet_group(here, group) end)
  page.filter = controls.filter(here)
  page.slider = controls.slider(here, response.price_histogram)
  page.sorts = controls.choices(here, "sort", here.shop.sorts)
  page.paging = controls.paging(here, response.page)
  return page
end

--- Rows of what a product refers to, each with all of its values, and then of its plain attributes.
local function details(here, record)
  local rows, by_label = vitrine.array {}, {}
  for _, reference in ipairs(record.references) do
    if reference.entity and reference.name ~= here.shop.tree then
      local label = here:label(reference.group_entity, reference.name)
      if not by_label[label] then
        by_label[label] = { label = label, values = {} }
        rows[#rows + 1] = by_label[label]
      end
      table.insert(by_label[label].values, here:label(reference.entity))
    end
  end
  local names = {}
  for name, value in pairs(record.attributes) do
    names[#names + 1] = name ~= "name" and (type(value) == "string" or type(value) == "number") and name or nil
  end
  table.sort(names)
  for _, name in ipairs(names) do
    rows[#rows + 1] = { label = name, values = { record.attributes[name] } }
  end
  return rows
end

---@param here storefront.Visit
---@param response table with one record
---@return table page
function present.product(here, response)
  local record, path = response.records[1], path_of(here, response, 1)
  local page, description = frame(here, "product", path), here:value(record, "associated_data", "description")
  page.product = card(here, record, path)
  page.title = page.product.name
  page.description = type(description) == "string" and description or nil
  page.details = details(here, record)
  return page
end

return present
