-- Writes a seeded catalog file shaped like the "artificial" data set of the evitaDB evaluation.
-- Lines come from templates, not from an encoder, so that one seed always gives the same bytes.
local random = require "spec.bench.generate.random"
local shop = require "spec.bench.generate.shop"

local format, concat = string.format, table.concat

local CODE_AND_NAME = [[
  "code": {"type": "string", "unique": true, "sortable": true},
  "name": {"type": "string", "localized": true, "filterable": true, "sortable": true}]]

local PRODUCT_SCHEMA = [[{"schema": "product",
  "attributes": {]] .. CODE_AND_NAME .. [[,
    "ean": {"type": "string", "filterable": true},
    "priority": {"type": "integer", "filterable": true, "sortable": true},
    "weight": {"type": "decimal", "filterable": true, "sortable": true, "places": 2},
    "visible": {"type": "boolean", "filterable": true},
    "tags": {"type": "string", "array": true, "filterable": true},
    "sizes": {"type": "integer_range", "array": true, "filterable": true},
    "created": {"type": "datetime", "filterable": true, "sortable": true},
    "validity": {"type": "datetime_range", "filterable": true}},
  "associated_data": {"image": {}, "description": {"localized": true}},
  "references": {
    "brand": {"faceted": true},
    "store": {"faceted": true, "attributes": {"stock": {"type": "integer", "filterable": true}}},
    "parameter": {"faceted": true, "group": "parameter_group"},
    "category": {"faceted": true, "attributes": {"rank": {"type": "integer", "filterable": true, "sortable": true}}}}}]]

local function joined(items, render)
  local parts = {}
  for i, item in ipairs(items) do
    parts[i] = render(item)
  end
  return concat(parts, ",")
end

local function hundredths(amount)
  return format('"%.2f"', amount / 100)
end

local function datetime(seconds, zone_hours)
  return format('"%s%+03d:00"', os.date("!%Y-%m-%dT%H:%M:%S", seconds + zone_hours * 3600), zone_hours)
end

local function season()
  local first = shop.year_start + random.between(0, 299) * shop.day
  return format('{"from":%s,"to":%s}', datetime(first, 0), datetime(first + random.between(10, 119) * shop.day - 1, 0))
end

local function tags()
  return format('["%s"]', concat(random.several(random.between(3), shop.tags), '","'))
end

local function sizes()
  local steps = random.keys(random.between(2), 10)
  table.sort(steps)
  return "[" .. joined(steps, function(step)
    local smallest = (step - 1) * 10
    return format('{"from":%d,"to":%d}', smallest, smallest + random.between(0, 5))
  end) .. "]"
end

local function attributes(pk)
  local present = { format('"code":"%s-%d"', random.pick(shop.words), pk) }
  for _, attribute in ipairs {
    format('"ean":"%d%06d"', random.between(1e6, 1e7 - 1), random.between(0, 1e6 - 1)),
    '"priority":' .. random.between(-50, 9999),
    '"weight":' .. hundredths(random.between(49999)),
    '"visible":' .. tostring(random.chance(0.8)),
    '"tags":' .. tags(),
    '"sizes":' .. sizes(),
    '"created":' .. datetime(shop.year_start + random.between(0, 3e7), random.pick { 0, 1, -5 }),
    '"validity":' .. season(),
  } do
    if random.chance(0.75) then
      present[#present + 1] = attribute
    end
  end
  return concat(present, ",")
end

local function translation(locale)
  local description = {}
  for i = 1, 12 do
    description[i] = random.pick(shop.words)
  end
  return format('"%s":{"attributes":{"name":"%s"},"associated_data":{"description":"%s"}}',
    locale, concat(random.several(3, shop.words), " "), concat(description, " "))
end

local function references()
  local all = {}
  local function add(name, count, limit, details)
    for _, pk in ipairs(random.keys(count, limit)) do
      all[#all + 1] = format('{"name":"%s","pk":%d%s}', name, pk, details and "," .. details(pk) or "")
    end
  end
  add("brand", 1, shop.brands)
  add("category", random.pick { 0, 1, 1, 1, 1, 2 }, shop.categories, function()
    return format('"attributes":{"rank":%d}', random.between(0, 99999))
  end)
  add("store", random.between(0, 3), shop.stores, function()
    return format('"attributes":{"stock":%d}', random.between(0, 19))
  end)
  add("parameter", random.between(6), shop.parameters, function(pk)
    return '"group":' .. (pk - 1) % shop.parameter_groups + 1
  end)
  return concat(all, ",")
end

local LISTS = { shop.base_list, unpack(shop.special_lists) }

local function prices(handling)
  local usual, tax_rate = random.between(500, 199999), random.pick { 10, 21 }
  local all = {}
  local function add(currency, list, inner_record)
    local net = math.floor(usual * random.between(60, 139) / 100)
    all[#all + 1] = format(
      '{"id":%d,"list":"%s","currency":"%s","without_tax":%s,"tax_rate":"%d","with_tax":%s%s%s%s}',
      #all + 1, list, currency, hundredths(net), tax_rate, hundredths(math.floor((net * (100 + tax_rate) + 50) / 100)),
      handling == "NONE" and "" or ',"inner_record":' .. inner_record,
      list ~= shop.base_list and random.chance(0.3) and ',"validity":' .. season() or "",
      random.chance(0.03) and ',"sellable":false' or "")
  end
  local inner_records = handling == "NONE" and 1 or random.between(2, 4)
  for _, currency in ipairs(random.several(random.pick { 2, 3, 4, 4 }, shop.currencies)) do
    for inner_record = 1, inner_records do
      for _, list in ipairs(LISTS) do
        if random.chance(list == shop.base_list and 0.95 or 0.6) then
          add(currency, list, inner_record)
        end
      end
    end
  end
  return concat(all, ",")
end

local function product(pk)
  local tenth = random.between(10)
  local handling = tenth <= 7 and "NONE" or tenth <= 9 and "FIRST_OCCURRENCE" or "SUM"
  return format('{"type":"product","pk":%d,"attributes":{%s},"associated_data":{"image":"img/%d.jpg"},'
    .. '"localized":{%s},"references":[%s],"price_handling":"%s","prices":[%s]}\n',
    pk, attributes(pk), pk, joined(random.several(random.pick { 1, 2, 2 }, shop.locales), translation),
    references(), handling, prices(handling))
end

local function write_schema(file, text)
  assert(file:write((text:gsub("%s", "")), "\n"))
end

--- Writes a type that products refer to. With `place`, which gives a node's position, the type is a tree.
local function write_lookup(file, name, count, place)
  write_schema(file, format('{"schema": "%s", "hierarchy": %s, "attributes": {%s}}', name, place ~= nil, CODE_AND_NAME))
  for pk = 1, count do
    local names = joined(shop.locales, function(locale)
      return format('"%s":{"attributes":{"name":"%s %d (%s)"}}', locale, name, pk, locale)
    end)
    assert(file:write(format('{"type":"%s","pk":%d,%s"attributes":{"code":"%s-%d"},"localized":{%s}}\n',
      name, pk, place and place(pk) or "", name, pk, names)))
  end
end

local function place_category(pk)
  local parent = pk > shop.root_categories and format('"parent":%d,', random.between(pk - 1)) or ""
  return format('"order":%d,%s', pk, parent)
end

return function(path, products)
  random.seed(1)
  local file = assert(io.open(path, "wb"))
  write_lookup(file, "category", shop.categories, place_category)
  write_lookup(file, "brand", shop.brands)
  write_lookup(file, "store", shop.stores)
  write_lookup(file, "parameter_group", shop.parameter_groups)
  write_lookup(file, "parameter", shop.parameters)
  write_schema(file, PRODUCT_SCHEMA)
  for pk = 1, products do
    assert(file:write(product(pk)))
  end
  assert(file:close())
end
