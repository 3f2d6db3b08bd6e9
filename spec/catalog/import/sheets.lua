-- A catalog for one example, sheets to import into it, and short ways to see what they have done.
local fixture = require "spec.catalog.fixture"
local scratch = require "spec.support.scratch"

local ok = fixture.ok

local sheets = { SHOPIFY = scratch.read("examples/csv/shopify.csv") }

function sheets.begin()
  sheets.shop, sheets.path = fixture.open(), fixture.folder() .. "/feed.csv"
  return sheets.shop
end

--- In euros and in Prague, unless the options say otherwise.
function sheets.import(text, options)
  local all = { currency = "EUR", zone = "Europe/Prague" }
  for name, value in pairs(options or {}) do
    all[name] = value
  end
  return sheets.shop:import(scratch.write(sheets.path, text), all)
end

function sheets.find(entity_type, code)
  local response = ok(sheets.shop:query("query(entities(?), filterBy(equals('code', ?)), require(withUnpublished()))",
    { entity_type, code }))
  return response.records[1] and sheets.shop:get(entity_type, response.records[1].pk)
end

function sheets.product(code)
  return sheets.find("product", code)
end

--- Each as "list[/inner record] amount".
function sheets.prices(code)
  local shown = {}
  for i, price in ipairs(sheets.product(code).prices) do
    shown[i] = price.list .. (price.inner_record and "/" .. price.inner_record or "") .. " " .. price.with_tax
  end
  table.sort(shown)
  return shown
end

--- What each of a product's variants ends up with in an attribute.
function sheets.of_variants(code, name)
  local values, stored = {}, sheets.product(code)
  for i, variant in ipairs(stored.variants or { stored }) do
    values[i] = (variant.attributes or {})[name]
    if values[i] == nil then values[i] = stored.attributes[name] end
  end
  return values
end

--- The codes of what a product, or one of its variants, refers to.
function sheets.labels(code, reference, variant)
  local holder, names = sheets.product(code), {}
  for _, link in ipairs((variant and holder.variants[variant] or holder).references or {}) do
    names[#names + 1] = link.name == reference and sheets.shop:get(reference, link.pk).attributes.code or nil
  end
  table.sort(names)
  return names
end

--- The codes of the entities that pass a filter, by key or in the order given.
function sheets.codes(entity_type, filter, order)
  local query = ("query(entities(?), %s%srequire(page(1, 1000), attributes('code'), withUnpublished()))")
    :format(filter and "filterBy(" .. filter .. "), " or "", order and "orderBy(" .. order .. "), " or "")
  local codes = {}
  for i, record in ipairs(ok(sheets.shop:query(query, { entity_type })).records) do
    codes[i] = record.attributes.code
  end
  return codes
end

--- A filter for the parameter with that code.
function sheets.having(code)
  return ("facet('parameter', entityHaving(equals('code', '%s')))"):format(code)
end

--- The keys in a report, as { type = { outcome = keys } }, without what is empty.
function sheets.outcomes(imported)
  local all = {}
  for _, entity_type in ipairs(ok(imported):types()) do
    all[entity_type] = {}
    for _, outcome in ipairs { "added", "changed", "unchanged", "deleted" } do
      for key in imported[outcome](imported, entity_type):each() do
        all[entity_type][outcome] = all[entity_type][outcome] or {}
        table.insert(all[entity_type][outcome], key)
      end
    end
  end
  return all
end

function sheets.notes(imported, ...)
  return table.concat(ok(imported, ...):notes(), "\n")
end

function sheets.replaced(text, old, new)
  local first, last = assert(text:find(old, 1, true))
  return text:sub(1, first - 1) .. new .. text:sub(last + 1)
end

--- Without the lines that begin with these codes.
function sheets.without(text, ...)
  for _, code in ipairs { ... } do
    text = text:gsub("\n" .. code:gsub("%p", "%%%0") .. ",[^\n]*", "")
  end
  return text
end

return sheets
