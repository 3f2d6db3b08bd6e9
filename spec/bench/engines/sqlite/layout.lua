-- The tables and indexes for a catalog's products, laid out for reading.
--
-- Filters touch only narrow rows of integers, clustered in the order they are read. Each such row repeats its
-- product's `locales`, one bit a locale, so that `language()` needs no join. Content is ready-made JSON.
-- Localized attributes and those of references are stored but not indexed, as no scenario filters by them.
local cjson = require "cjson"
local sql = require "spec.bench.engines.sqlite.sql"

local layout = {}

local TABLES = [[
  create table schema(type text primary key, definition text) without rowid;
  -- Small numbers for the names of locales, currencies, price lists and trees.
  create table word(kind text, name text, id integer, primary key(kind, name)) without rowid;
  create table other_entity(type text, pk integer, json text, primary key(type, pk)) without rowid;

  create table content(pk integer primary key, version integer, price_handling text,
                       attributes text, associated_data text, "references" text, prices text);
  create table translation(pk integer, locale integer, attributes text, associated_data text,
                           primary key(pk, locale)) without rowid;

  -- Whatever products refer to, with a running count of those that do.
  create table target(id integer primary key, reference text, key integer, facet_group integer, faceted integer,
                      products integer, unique(reference, key));
  create table link(pk integer, target integer, primary key(pk, target)) without rowid;

  -- Sellable prices only. `part` is the inner record, or 0 where the price handling ignores it. Each handling
  -- is a range of its own, so that plain products skip the second grouping that variants and sets need.
  create table price(currency integer, handling integer, pk integer, part integer, list integer, id integer,
                     locales integer, since integer, until integer, with_tax integer, without_tax integer,
                     primary key(currency, handling, pk, part, list, id)) without rowid;

  -- A closure table, and the same closure over products: one row for each reference and each node at or above
  -- it, so a subtree's products are one range, in key order. Node 0 stands above the roots.
  create table node(tree integer, node integer, parent integer, position integer, locales integer,
                    primary key(tree, node)) without rowid;
  create table ancestry(tree integer, node integer, depth integer, ancestor integer,
                        primary key(tree, node, depth)) without rowid;
  create table placement(tree integer, ancestor integer, pk integer, node integer, locales integer, handling integer,
                         primary key(tree, ancestor, pk, node)) without rowid;
]]

-- Without a type on `pk`, SQLite would not search by it when it is compared with an integer column.
local ARRAY_TABLE = "create table $name(pk integer, locales integer, $columns, primary key(pk, $columns)) without rowid"

layout.HANDLING = { NONE = 0, FIRST_OCCURRENCE = 1, SUM = 2 }

local function describe(name, definition)
  local element, range_suffix = definition.type:gsub("_range$", "")
  local function quoted(prefix)
    return '"' .. prefix .. name:gsub('"', '""') .. '"'
  end
  return {
    name = name,
    type = element,
    places = definition.places or 2,
    range = range_suffix == 1,
    columns = range_suffix == 1 and { quoted "from_", quoted "to_" } or { quoted "value_" },
    -- A single value is a column of `product`; an array has a table of its own.
    array_table = definition.array and quoted "array_",
    index = quoted "by_",
  }
end

--- The indexed attributes of the product schema: a list, in which each is also found by name.
function layout.attributes(schema)
  local names = {}
  for name, definition in pairs(schema.attributes or {}) do
    if (definition.filterable or definition.sortable or definition.unique) and not definition.localized then
      names[#names + 1] = name
    end
  end
  table.sort(names)
  local attributes = {}
  for i, name in ipairs(names) do
    attributes[i] = describe(name, schema.attributes[name])
    attributes[name] = attributes[i]
  end
  return attributes
end

function layout.create_tables(db)
  db:execute(TABLES)
end

function layout.create_attribute_tables(db, attributes)
  local product_columns = { "pk integer primary key", "locales integer", "handling integer" }
  for _, attribute in ipairs(attributes) do
    local columns = table.concat(attribute.columns, ", ")
    if attribute.array_table then
      db:execute(sql.fill(ARRAY_TABLE, { name = attribute.array_table, columns = columns }))
    else
      product_columns[#product_columns + 1] = columns
    end
  end
  db:execute("create table product(" .. table.concat(product_columns, ", ") .. ")")
end

--- Runs after the load, since sorting once beats inserting row by row.
function layout.create_indexes(db, attributes)
  for _, attribute in ipairs(attributes) do
    db:execute(sql.fill("create index $index on $table($columns, pk, locales)", {
      index = attribute.index,
      table = attribute.array_table or "product",
      columns = table.concat(attribute.columns, ", "),
    }))
  end
  db:execute [[
    create index link_by_target on link(target, pk);
    create index descendants on ancestry(tree, ancestor, node);
    create index placement_by_product on placement(tree, pk, ancestor, node);
    analyze;
  ]]
end

--- What an application keeps in memory about its database: the product schema and the words' numbers.
function layout.read(db)
  local definition = db:prepare("select definition from schema where type = 'product'"):list()[1]
  local schema = definition and cjson.decode(definition) or {}
  local words = { locale = {}, currency = {}, list = {}, tree = {} }
  for _, row in ipairs(db:prepare("select kind, name, id from word"):rows()) do
    words[row[1]][row[2]] = row[3]
  end
  return {
    references = schema.references or {},
    attributes = layout.attributes(schema),
    price_places = schema.price_places or 2,
    words = words,
  }
end

--- The number of products when the tables were analyzed.
function layout.count_products(db)
  return db:prepare("select cast(stat as integer) from sqlite_stat1 where tbl = 'content'"):list()[1]
end

return layout
