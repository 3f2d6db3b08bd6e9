-- What a person should know about a sheet's import, though it is no reason to refuse it.
local notes = {}

local IN_CURRENCY = "query(entities('product'), filterBy(priceInCurrency(?)), require(page(1, 0)))"
local SOME_PRICES = "query(entities('product'), require(page(1, 50), allPrices()))"

--- The currencies of the first few products, if none at all has a price in this one.
local function other_currencies(job)
  local writer, currencies, is_listed = job.store.writer, {}, {}
  local priced = writer:query(IN_CURRENCY, { job.cells.currency })
  for _, product in ipairs(priced and priced.total == 0 and (writer:query(SOME_PRICES) or {}).records or {}) do
    for _, price in ipairs(product.prices) do
      currencies[#currencies + 1] = not is_listed[price.currency] and price.currency or nil
      is_listed[price.currency] = true
    end
  end
  table.sort(currencies)
  return not is_listed[job.cells.currency] and currencies[1] and table.concat(currencies, " and ")
end

local function has_own_columns(columns)
  local one = columns.one
  return one.name or one.description or one.brand or one.category or one.type or one.tags or one.published or one.image
    or columns.attributes[1] or columns.many.facet[1] or columns.translations[1]
end

---@param job vitrine.csv.Job
---@param report vitrine.import.Report
---@param schema table? the products', before this sheet
function notes.write(job, report, schema)
  local cells, shape = job.cells, job.shape
  local others = schema and cells.columns.prices[1] and not job.store.is_emptied and other_currencies(job)
  for _, note in ipairs {
    { others, "The catalog had prices in %s and none in %s; those stay, and the new ones are beside them.",
      others, cells.currency },
    { cells.format.name and cells.columns.one.name and cells.columns.one.price and not shape.has_stock,
      "The export has no quantities, so it does not tell what is in stock; import an inventory or a stock feed too." },
    { job.has_seen_variants and not shape.has_variants,
      "Some products have variants. With --variants, size, colour, stock and price are matched on one and the same." },
    { job.nameless > 0 and schema and schema.attributes.name,
      "%d of the codes were not in the catalog, and have become products without a name; --update-only adds none.",
      job.nameless },
    { job.has_left_out_own and has_own_columns(cells.columns),
      "A row that was found by the SKU or barcode of one of several variants has changed only that variant." },
    { shape.untranslated[1], "Left out: %s. Say with --language which language the untranslated columns are in.",
      table.concat(shape.untranslated, ", ") },
    { job.survey.passed_over > 0, "The rows of store views were left out: %d.", job.survey.passed_over },
  } do
    if note[1] then
      report:note(note[2]:format(note[3], note[4]))
    end
  end
end

return notes
