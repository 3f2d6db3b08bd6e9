-- Puts catalog records into the tables of layout.lua. The caller holds the transaction.
local cjson = require "cjson"
local layout = require "spec.bench.engines.sqlite.layout"
local sql = require "spec.bench.engines.sqlite.sql"

local Writer = {}
Writer.__index = Writer

local NONE = {}

local function json_list(items)
  return #items == 0 and "[]" or cjson.encode(items)
end

function Writer.new(db)
  return setmetatable({ db = db, shape = layout.read(db), inserts = {}, targets = {} }, Writer)
end

function Writer:insert(table_name, values, count)
  count = count or #values
  if not self.inserts[table_name] then
    -- `or ignore` is for arrays, which may hold a value twice.
    self.inserts[table_name] = self.db:prepare(
      ("insert or ignore into %s values(%s)"):format(table_name, ("?"):rep(count, ", ")))
  end
  self.inserts[table_name]:bind(values, count):run()
end

function Writer:word(kind, name)
  local ids = self.shape.words[kind]
  if not ids[name] then
    ids[name] = self.db:prepare("select count(*) from word where kind = ?"):bind({ kind }):list()[1]
    self:insert("word", { kind, name, ids[name] })
  end
  return ids[name]
end

function Writer:locale_bits(entity)
  local bits = 0
  for locale in pairs(entity.localized or NONE) do
    bits = bits + 2 ^ self:word("locale", locale)
  end
  return bits
end

--- Writes the columns of one value into `row`, after its first `count`; returns the new count.
local function append_value(row, count, attribute, value)
  if value ~= nil and attribute.range then
    row[count + 1] = value.from and sql.stored(value.from, attribute.type, attribute.places) or sql.LOWEST
    row[count + 2] = value.to and sql.stored(value.to, attribute.type, attribute.places) or sql.HIGHEST
  elseif value ~= nil then
    row[count + 1] = sql.stored(value, attribute.type, attribute.places)
  end
  return count + #attribute.columns
end

function Writer:add_attributes(product, locales)
  local row, count = { product.pk, locales, layout.HANDLING[product.price_handling or "NONE"] }, 3
  for _, attribute in ipairs(self.shape.attributes) do
    local value = (product.attributes or NONE)[attribute.name]
    if attribute.array_table then
      for _, element in ipairs(value or NONE) do
        local element_row = { product.pk, locales }
        self:insert(attribute.array_table, element_row, append_value(element_row, 2, attribute, element))
      end
    else
      count = append_value(row, count, attribute, value)
    end
  end
  self:insert("product", row, count)
end

function Writer:target(reference)
  local known = self.targets[reference.name] or {}
  self.targets[reference.name] = known
  if not known[reference.pk] then
    local faceted = self.shape.references[reference.name].faceted and 1 or 0
    self:insert("target", { nil, reference.name, reference.pk, reference.group or 0, faceted, 0 }, 6)
    known[reference.pk] = self.db:prepare("select id from target where reference = ? and key = ?")
      :bind({ reference.name, reference.pk }):list()[1]
  end
  return known[reference.pk]
end

local function by_name_and_key(a, b)
  return a.name < b.name or a.name == b.name and a.pk < b.pk
end

function Writer:add_references(product)
  local references = product.references or {}
  table.sort(references, by_name_and_key)
  for _, reference in ipairs(references) do
    self:insert("link", { product.pk, self:target(reference) })
  end
  return json_list(references)
end

--- The primary key of a price's row.
function Writer:price_key(product, price)
  local handling = layout.HANDLING[product.price_handling or "NONE"]
  local part = handling ~= layout.HANDLING.NONE and price.inner_record or 0
  return { self:word("currency", price.currency), handling, product.pk, part, self:word("list", price.list), price.id }
end

function Writer:add_prices(product, locales)
  local places = self.shape.price_places
  for position, price in ipairs(product.prices or NONE) do
    price.id, price.tax_rate, price.sellable = price.id or position, price.tax_rate or "0", price.sellable ~= false
    if price.sellable then
      local row, validity = self:price_key(product, price), price.validity
      row[7] = locales
      if validity then
        row[8] = validity.from and sql.instant(validity.from) or sql.LOWEST
        row[9] = validity.to and sql.instant(validity.to) or sql.HIGHEST
      end
      row[10], row[11] = sql.scaled(price.with_tax, places), sql.scaled(price.without_tax, places)
      self:insert("price", row, 11)
    end
  end
  return json_list(product.prices or NONE)
end

function Writer:add_product(product)
  local locales = self:locale_bits(product)
  self:add_attributes(product, locales)
  self:insert("content", {
    product.pk, product.version or 1, product.price_handling or "NONE",
    cjson.encode(product.attributes or NONE), cjson.encode(product.associated_data or NONE),
    self:add_references(product), self:add_prices(product, locales),
  })
  for locale, data in pairs(product.localized or NONE) do
    self:insert("translation", {
      product.pk, self:word("locale", locale),
      cjson.encode(data.attributes or NONE), cjson.encode(data.associated_data or NONE),
    })
  end
end

function Writer:add_schema(schema, line)
  self:insert("schema", { schema.schema, line })
  if schema.hierarchy then
    self:word("tree", schema.schema)
  end
  if schema.schema == "product" then
    self.shape = layout.read(self.db)
    layout.create_attribute_tables(self.db, self.shape.attributes)
  end
end

function Writer:add_other(entity, line)
  self:insert("other_entity", { entity.type, entity.pk, line })
  local tree = self.shape.words.tree[entity.type]
  if tree then
    self:insert("node", { tree, entity.pk, entity.parent or 0, entity.order or 0, self:locale_bits(entity) })
  end
end

local CLOSE_TREES = [[
  with recursive chain(tree, node, depth, ancestor) as (
    select tree, node, 0, node from node
    union all
    select c.tree, c.node, c.depth + 1, n.parent from chain c join node n on n.tree = c.tree and n.node = c.ancestor)
  insert into ancestry select * from chain where (tree, node) in (select tree, node from chain where ancestor = 0)]]

-- A reference to a tree is taken to have the tree's name.
local PLACE_PRODUCTS = [[
  insert into placement
  select a.tree, a.ancestor, p.pk, a.node, p.locales, p.handling
  from product p cross join link l on l.pk = p.pk cross join target t on t.id = l.target
    cross join word w on w.kind = 'tree' and w.name = t.reference
    cross join ancestry a on a.tree = w.id and a.node = t.key
  order by 1, 2, 3, 4]]

--- Fills an empty database from a catalog file.
function Writer:load(path)
  for line in io.lines(path) do
    local record = cjson.decode(line)
    if record.schema then
      self:add_schema(record, line)
    elseif record.type == "product" then
      self:add_product(record)
    else
      self:add_other(record, line)
    end
  end
  self.db:execute(CLOSE_TREES)
  self.db:execute(PLACE_PRODUCTS)
  layout.create_indexes(self.db, self.shape.attributes)
  self.db:execute "update target set products = (select count(*) from link where target = target.id)"
end

--- Sets one attribute and the amounts of the first price, touching only the rows that hold them.
function Writer:change_product(change)
  local product, places = change.product, self.shape.price_places
  local attribute, price = self.shape.attributes[change.attribute], product.prices[1]
  price.id = price.id or 1
  self.db:prepare(("update product set %s = ? where pk = ?"):format(attribute.columns[1]))
    :bind({ sql.stored(change.value, attribute.type, attribute.places), product.pk }):run()
  self.db:prepare [[
    update price set with_tax = ?, without_tax = ? where (currency, handling, pk, part, list, id) = (?, ?, ?, ?, ?, ?)]]
    :bind({ sql.scaled(change.with_tax, places), sql.scaled(change.without_tax, places),
      unpack(self:price_key(product, price)) }):run()
  self.db:prepare [[
    update content set version = version + 1, attributes = json_patch(attributes, ?),
      prices = json_set(prices, '$[0].with_tax', ?, '$[0].without_tax', ?)
    where pk = ?]]
    :bind({ cjson.encode { [change.attribute] = change.value }, change.with_tax, change.without_tax, product.pk }):run()
end

return Writer
