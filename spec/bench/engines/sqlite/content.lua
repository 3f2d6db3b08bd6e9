-- The records of a page, from the JSON that is kept for each product.
local cjson = require "cjson"
local prices = require "spec.bench.engines.sqlite.prices"

-- Parts of a record. Each is kept in a column of its name.
local PARTS = { "attributes", "associated_data", "references", "prices" }
local TRANSLATED = { attributes = true, associated_data = true }

local function bare_record(pk)
  return { type = "product", pk = pk }
end

local function kept(items, test)
  local passing = {}
  for _, item in ipairs(items) do
    passing[#passing + 1] = test(item) and item or nil
  end
  return passing
end

--- Gives a function that returns the record for a key.
return function(plan)
  local request, wanted = plan.request, plan.request.content
  local parts = kept(PARTS, function(part)
    return wanted[part]
  end)
  if #parts == 0 then
    return bare_record
  end
  local translated = request.locale and kept(parts, function(part)
    return TRANSLATED[part]
  end) or {}

  local columns = { "c.version", "c.price_handling", "p.locales" }
  for _, part in ipairs(parts) do
    columns[#columns + 1] = ('c."%s"'):format(part)
  end
  for _, part in ipairs(translated) do
    columns[#columns + 1] = "t." .. part
  end
  local stored = plan.db:prepare(([[
    select %s from content c cross join product p on p.pk = c.pk
    left join translation t on t.pk = c.pk and t.locale = ? where c.pk = ?]]):format(table.concat(columns, ", ")))

  local locale = plan.shape.words.locale[request.locale]
  local whole = #parts == #PARTS and wanted.prices == "ALL"
  local selling_price = wanted.prices and request.currency and prices.selling_price(plan)
  local fits = selling_price and wanted.prices ~= "ALL" and prices.fits(plan)

  return function(pk)
    local row, record = stored:bind({ locale, pk }, 2):rows()[1], bare_record(pk)
    record.version = row[1]
    record.partial = not (whole and row[3] == (locale and 2 ^ locale or 0)) or nil
    for i, part in ipairs(parts) do
      record[part] = cjson.decode(row[3 + i])
    end
    if #translated > 0 then
      local translation = {}
      for i, part in ipairs(translated) do
        translation[part] = cjson.decode(row[3 + #parts + i])
      end
      record.localized = { [request.locale] = translation }
    end
    if wanted.prices then
      record.price_handling = row[2]
      record.prices = fits and kept(record.prices, fits) or record.prices
      record.selling_price = selling_price and selling_price(pk, row[2]) or nil
    end
    return record
  end
end
