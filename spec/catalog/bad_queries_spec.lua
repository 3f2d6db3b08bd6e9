local fixture = require "spec.catalog.fixture"

local fails = fixture.fails

local function products(part)
  return "query(entities('product'), " .. part .. ")"
end

local function filter(constraints)
  return products("filterBy(" .. constraints .. ")")
end

local function requiring(constraints)
  return products("require(" .. constraints .. ")")
end

-- Each case is a query with ^ at the place that the error must name, then phrases that the message must have.
local CASES = {
  ["a misspelt name"] = {
    { "query(entities(^'prodcut'))", "'prodcut'", "'product'" },
    { filter "^equls('code', 'x')", "equls", "'equals'" },
    { filter "equals(^'cdoe', 'x')", "'cdoe'", "'code'" },
    { filter "facet(^'brnad', 1)", "'brnad'", "'brand'" },
    { filter "withinHierarchy(^'categry', 1)", "'categry'", "'category'" },
    { filter "referenceHavingAttribute('category', equals(^'priorty', 1))", "'priorty'", "'priority'" },
    { products "orderBy(ascending(^'Weight'))", "'Weight'", "'weight'" },
    { requiring "attributes('code', ^'nmae')", "'nmae'", "'name'" },
    { requiring "associatedData(^'descripton')", "'descripton'", "'description'" },
    { requiring "references(^'paramter')", "'paramter'", "'parameter'" },
    { requiring "facetSummary(^IMPCAT)", "IMPCAT", "IMPACT" },
    { filter "facet('brand', entityHaving(equals(^'cdoe', 'x')))", "'cdoe' of 'brand'", "'code'" },
    { requiring "references('brand', attributes(^'nmae'))", "'nmae' of 'brand'", "'name'" },
    { requiring "facetSummary('parameter', attributes(^'nmae'))", "of 'parameter' or 'parameter_group'", "'name'" },
    { requiring "facetSummary(^'brnad')", "'brnad'", "'brand'" },
    { requiring "facetSummary(ascending(^'nmae'))", "'nmae'", "'name'" },
    { requiring "priceHistogram(5, ^ALL)", "ALL", "ALL_OFFERS" },
  },
  ["what the schema does not allow"] = {
    { products "orderBy(ascending(^'in_stock'))", "'in_stock'", "sortable" },
    { "query(entities('parameter'), filterBy(language('en-US'), equals(^'name', 'S')))", "'name'", "filterable" },
    { filter "equals(^'name', 'Wisp')", "'name'", "language" },
    { filter "facet(^'category', 1)", "'category'", "faceted" },
    { filter "withinHierarchy(^'brand', 1)", "'brand'", "hierarchy" },
    { filter "^inRange('weight', 1)", "'weight'", "decimal" },
    { filter "^contains('weight', '1')", "'weight'" },
    { requiring "attributeHistogram(5, ^'series')", "'series'" },
    { requiring "distinct(^'tags')", "'tags'" },
    { requiring "facetSummary(^'category')", "'category'", "faceted" },
    { requiring "facetSummary('brand', descending(^'code'))", "'code'", "sortable" },
    { filter "withinHierarchy('category', entityHaving(equals(^'name', 'Tents')))", "'name'", "language" },
    { filter "withinHierarchy('category', ^entityHaving(endsWith('code', 'tents')))", "one node", "2, 3, ..." },
  },
  ["a value that does not convert"] = {
    { filter "equals('weight', ^'heavy')", "'heavy'", "decimal" },
    { filter "equals('in_stock', ^3)", "3" },
    { filter "lessThan('released', ^2023-02-29)", "2023-02-29" },
    { filter "primaryKey(1, ^'two')", "'two'" },
    { filter "priceInCurrency(^'euro')", "'euro'" },
    { requiring "page(^0, 20)", "page" },
    { requiring "facetSummary(top(^-1))", "top", "-1" },
    { products "orderBy(random(^'often'))", "seed", "'often'" },
    { requiring "strip(^-1, 20)", "-1" },
    { requiring "attributeHistogram(^0, 'weight')", "0" },
  },
  ["a constraint out of place"] = {
    { filter "^ascending('weight')", "ascending" },
    { filter "or(isTrue('in_stock'), ^language('en-US'))", "language" },
    { filter "not(^userFilter(isTrue('in_stock')))", "userFilter" },
    { filter "priceInCurrency('EUR'), ^priceInCurrency('USD')", "priceInCurrency" },
    { filter "withinHierarchy('category', 1), ^withinRootHierarchy('category')", "withinRootHierarchy" },
    { filter "^priceBetween(1, 2)", "priceInCurrency" },
    { products "orderBy(^priceAscending())", "priceInPriceLists" },
    { requiring "page(1, 5), ^strip(0, 5)", "strip" },
    { filter "^entityHaving(equals('code', 'x'))", "entityHaving", "facet" },
    { filter "facet('brand', entityHaving(^facet('brand', 1)))", "entityHaving", "facet()" },
    { filter "withinHierarchy('category', ^entityHaving())", "names the node" },
    { requiring "^top(3)", "top" },
    { requiring "facetSummary(top(3), ^top(4))", "once" },
    { requiring "facetSummary(^priceAscending())", "countDescending()" },
    { requiring "references('brand', ^page(1, 5))", "content requirement" },
    { requiring "attributes('code', ^prices())", "a name" },
    { "^query(filterBy())", "entities" },
  },
  ["wrong syntax"] = {
    { "^" },
    { "query(entities('product')^", ")" },
    { "query(entities('product')) ^query" },
    { "query(entities(^'product))", "string" },
    { filter "isTrue('in_stock') ^isNull('tags')", "," },
    { filter "^equals('code')", "equals" },
    { filter "equals('code', '^\255')", "UTF-8" },
  },
  ["a place further on"] = {
    { "// a page\nquery(\n  entities('product'),\r\n\n  orderBy(asc(^'wieght')))", "'wieght'" },
    { filter "equals('code', 'two\nlines'), isNull(^'tgas')", "'tgas'" },
    { filter "equals('code', 'žluťoučký 🏕'), isNull(^'tgas')", "'tgas'" },
  },
}

describe("a query is refused for", function()
  local shop
  setup(function() shop = fixture.example_shop() end)
  teardown(fixture.clean_up)

  for kind, cases in pairs(CASES) do
    for _, case in ipairs(cases) do
      it(kind .. ": " .. case[1]:gsub("[^ -~]", "?"), function()
        fixture.refuses(shop, case[1], { case[2], case[3] })
      end)
    end
  end

  it("ending at any point before its last bracket", function()
    local query = filter "inSet('code', 'a\\'b', \"c\"), between('weight', -1.5, null), eq('released', 2024-01-01)"
    fixture.ok(shop:query(query))
    for length = 0, #query - 1 do
      fails("invalid_query", "line 1, column ", shop:query(query:sub(1, length)))
    end
  end)

  it("a wrong name even where the answer would be empty anyway", function()
    fails("invalid_query", "'cdoe'", shop:query(filter "primaryKey(), equals('cdoe', 'x')"))
  end)
end)
