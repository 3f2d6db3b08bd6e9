local fixture = require "spec.catalog.fixture"
local q = require "vitrine.query"
local resty = require "vitrine.resty"

local field, ok = resty.field, fixture.ok

local FORM = resty.form {
  brand = field.facet("brand", "code"),
  parameter = field.facet("parameter"),
  min = field.at_least(),
  max = field.at_most(),
  heavier = field.at_least("weight"),
  lighter = field.at_most("weight"),
  stock = field.flag("in_stock"),
  series = field.contains("series"),
  sort = field.choice { "name", "price" },
  page = field.integer(1, 50),
}

describe("a form with a search box", function()
  local form = resty.form { q = field.search "PREFIX", stock = field.flag "in_stock" }

  it("puts the search beside the user filter, and drops it when the box is empty", function()
    assert.equal("and(userFilter(isTrue('in_stock')), search('it\\'s', 'PREFIX'))",
      tostring(form:filter(ok(form:read { q = "it's", stock = "1" }))))
    assert.equal("userFilter()", tostring(form:filter(ok(form:read { q = "" }))))
  end)

  it("cuts a long text between characters, and refuses one that is not UTF-8", function()
    assert.equal("a" .. ("é"):rep(499), ok(form:read { q = "a" .. ("é"):rep(1e5) }).q)
    fixture.fails("bad_argument", "must be UTF-8 text", form:read { q = "\255" })
  end)
end)

describe("a form", function()
  local shop
  setup(function() shop = fixture.example_shop() end)
  teardown(fixture.clean_up)

  local PRICED = "priceInCurrency('EUR'), priceInPriceLists('basic'), "

  local function found(arguments)
    return fixture.matching(shop, PRICED .. tostring(FORM:filter(ok(FORM:read(arguments)))))
  end

  for filter, arguments in pairs {
    ["facet('brand', 2, 3)"] = { brand = { "oblaka", "tarnwick" } },
    ["facet('parameter', 11), facet('parameter', 31)"] = { parameter = { "31", "11" } },
    ["priceBetween(100.5, 200)"] = { min = "100.50", max = "200" },
    ["between('weight', 0.5, 1.05)"] = { heavier = "0.5", lighter = "1.05" },
    ["isTrue('in_stock')"] = { stock = "1" },
    ["contains('series', 'idg')"] = { series = "idg" },
  } do
    it("filters as " .. filter, function()
      local expected = fixture.matching(shop, PRICED .. filter)
      assert.is_true(#expected > 0 and #expected < #found {})
      assert.same(expected, found(arguments))
    end)
  end

  it("takes blanks and unknown arguments for nothing chosen", function()
    local values = ok(FORM:read { brand = "", min = "", page = "", utm_source = { "a", true } })
    assert.same({ sort = "name", page = 1 }, values)
    assert.equal("userFilter()", tostring(FORM:filter(values)))
  end)

  it("reads whatever a number input sends, exactly", function()
    for given, read in pairs { ["-.5"] = "-0.5", ["0250"] = "250", ["00"] = "0", ["12.50"] = "12.50", ["1e2"] = "100",
      ["1.255E+2"] = "125.5", ["5e-3"] = "0.005", ["120e-1"] = "12.0", ["0.07e1"] = "0.7" } do
      assert.equal(read, ok(FORM:read { min = given }).min, given)
    end
  end)

  it("keeps text out of the query's syntax", function()
    local text = "x'), isNotNull('code"
    local filter = FORM:filter(ok(FORM:read { brand = { text, "oblaka" } }))
    local response = ok(shop:query(q.query(q.entities "product", q.filter_by(filter), q.require(q.page(1, 99)))))
    assert.same(fixture.matching(shop, "facet('brand', 3)"), fixture.keys(response))
    assert.same({}, found { series = text })
  end)

  local many = {}
  for i = 1, 201 do many[i] = tostring(i) end
  for _, case in ipairs {
    { "page", "0", "from 1 to 50" }, { "page", "51" }, { "page", "0x2" }, { "page", "1e1" }, { "page", true },
    { "page", { "1", "2" }, "only one" }, { "sort", "size", "one of name, price" }, { "stock", "yes", "must be 1" },
    { "min", "1,5", "12.50" }, { "min", "nan" }, { "max", ("9"):rep(40) }, { "lighter", "1." },
    { "max", "1e99" }, { "max", "e2" }, { "max", "-" },
    { "parameter", { "1", "x" }, "a key" }, { "parameter", "2147483648" }, { "parameter", many, "200 values" },
    { "brand", "\255", "UTF-8" }, { "series", ("a"):rep(1001), "1000 bytes" },
  } do
    it(("names a bad '%s'"):format(case[1]), function()
      fixture.fails("bad_argument", { "'" .. case[1] .. "'", case[3] }, FORM:read { [case[1]] = case[2] })
    end)
  end

  it("gives one URL for one choice, without the defaults", function()
    local values = ok(FORM:read { brand = { "b&c=ž", "a b", "a b" }, page = "1", sort = "price", stock = "1" })
    assert.equal("?brand=a%20b&brand=b%26c%3D%C5%BE&sort=price&stock=1", FORM:encode(values))
    assert.equal("?page=3&stock=1", FORM:encode(values, { brand = false, page = 3, sort = "name" }))
    assert.equal("", FORM:encode(ok(FORM:read {})))
  end)

  it("raises on misuse", function()
    assert.error_matches(function() resty.form { page = 1 } end, "'page'")
    assert.error_matches(function() field.facet() end, "bad argument #1 to 'facet'")
    assert.error_matches(function() resty.shared("shop.vitrine"):get() end, "nginx worker")
  end)
end)
