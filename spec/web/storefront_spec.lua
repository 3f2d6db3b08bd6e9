-- examples/storefront over HTTP.
local cluster = require "spec.support.cluster"
local fixture = require "spec.catalog.fixture"
local http = require "spec.support.web.http"
local nginx = require "spec.support.web.nginx"
local process = require "spec.support.web.process"
local scratch = require "spec.support.scratch"
local tables = require "spec.support.oracle.tables"
local vitrine = require "vitrine"
local wardrobe = require "spec.support.web.wardrobe"

local ok = fixture.ok

local function data_of(server, path)
  local reply = server:get("/api" .. path)
  assert.same({ 200, "application/json" }, { reply.status, reply.type }, reply.body)
  return ok(vitrine.decode(reply.body))
end

local function each(list, key)
  local values = {}
  for i, item in ipairs(list) do values[i] = item[key] end
  return values
end

describe("the demo storefront", function()
  local server
  setup(function() server = nginx.storefront() end)
  teardown(function() server:stop() end)
  after_each(fixture.clean_up)

  it("gives a category page as JSON", function()
    local page = data_of(server, "/c/sleeping?brand=oblaka&sort=cheapest&list=member&lang=cs-CZ")
    local expected = fixture.matching(fixture.example_shop(), "withinHierarchy('category', 5), facet('brand', 3)")
    assert.equal(#expected, page.total)
    assert.same({ "Kempování", "Spaní" }, each(page.breadcrumbs, "label"))
    assert.same({ "Spací pytle", "Karimatky" }, each(page.menu, "label"))
    assert.same({ amount = "107.10", usual = "119.00", list = "member" }, page.products[1].price)
    assert.equal("/p/loft-air?lang=cs-CZ&list=member", page.products[1].url)
  end)

  it("lists only the products, with the counts among them", function()
    local path = "/c/sleeping?brand=oblaka&sort=cheapest&list=member"
    local listing, page = data_of(server, "/list" .. path), data_of(server, path)
    assert.same(each(page.products, "pk"), each(listing.records, "pk"))
    assert.equal("107.10", listing.records[1].selling_price.with_tax)
    assert.same({ reference = "brand", facets = { { pk = 3, count = page.total, requested = false } } },
      listing.facets[1])
    assert.equal(60, data_of(server, "/list/").total)
    local response = data_of(server, "/response" .. path)
    assert.same({ each(page.products, "pk"), page.filter.stock.count },
      { each(response.records, "pk"), response.counts.stock })
    assert.same({ 400, 404 }, { server:get("/api/list/?page=x").status, server:get("/api/list/p/squall").status })
  end)

  it("has a menu whose links lead to as many products as they say", function()
    local menu = data_of(server, "/?parameter=waterproof&max=200").menu
    assert.is_true(#menu > 1)
    for _, item in ipairs(menu) do assert.equal(item.count, data_of(server, item.url).total) end
  end)

  it("gives a product page, with the range of its variants", function()
    local page = data_of(server, "/p/squall")
    assert.same({ amount = "149.00", highest = "159.00", list = "basic" }, page.product.price)
    assert.same({ "Clothing", "Jackets", "Rain jackets" }, each(page.breadcrumbs, "label"))
    assert.matches("Taped seams", server:get("/p/squall").body)
    assert.same({ 6, 1 }, { data_of(server, "/p/squall?variant=6").variant.id,
      data_of(server, "/p/squall?variant=39072856367300&photo=x").variant.id })
  end)

  it("keeps the breadcrumbs and a way back where nothing matches", function()
    local page = data_of(server, "/c/mats?brand=gone&min=99999")
    assert.same({ 0, "/c/mats" }, { page.total, page.filter.clear_url })
    assert.same({ "Camping", "Sleeping", "Mats" }, each(page.breadcrumbs, "label"))
    assert.matches("Nothing matches", server:get("/c/mats?min=99999").body)
  end)

  it("tells of a missing page in the visitor's language", function()
    assert.matches("Taková stránka neexistuje", server:get("/c/gone?lang=cs-CZ").body)
  end)

  it("gives search engines a canonical link, structured data and a sitemap", function()
    local function canonical(path) return server:get(path).body:match('rel="canonical" href="(.-)"') end
    assert.equal(server.url .. "/c/camping?page=2", canonical "/c/camping/?sort=name&list=member&page=2")
    assert.equal(server.url .. "/p/squall?lang=cs-CZ", canonical "/p/squall?variant=2&lang=cs-CZ")
    local data = ok(vitrine.decode(server:get("/p/ridge-1").body:match('ld%+json">(.-)</script>')))
    assert.same({ "Product", "Ridge 1 tent" }, { data["@type"], data.name })
    assert.same({ { ["@type"] = "Offer", url = server.url .. "/p/ridge-1", price = "229.00", priceCurrency = "EUR",
      availability = "https://schema.org/InStock", sku = data.offers[1].sku } }, data.offers)
    local sitemap = server:get(server:get("/robots.txt").body:match("Sitemap: http://[^/]*(%S+)")).body
    assert.equal(60, select(2, sitemap:gsub("<loc>" .. server.url:gsub("%p", "%%%0") .. "/p/", "")))
    assert.matches("/c/socks</loc>", sitemap, 1, true)
  end)

  it("answers a bad argument with a 400 that names it", function()
    for name, value in pairs { page = "0", min = "cheap", sort = "%3Cb%3E", list = "staff", brand = "%FF" } do
      local reply = server:get(("/c/tents?%s=%s"):format(name, value))
      assert.equal(400, reply.status)
      assert.matches("argument &#39;" .. name .. "&#39;", reply.body, 1, true)
    end
    assert.equal("bad_argument", vitrine.decode(server:get("/api/?page=x").body).error.code)
  end)

  it("answers what is not there with a 404", function()
    for _, path in ipairs { "/c/gone", "/p/gone", "/p/%FF", "/c/x')", "/p/~99999999999", "/about", "/api/c/" } do
      assert.equal(404, server:get(path).status, path)
    end
  end)

  it("drops no request on a reload", function()
    local clients = {}
    for i = 1, 3 do
      clients[i] = process.start(("%s -H 'Connection: close' -w '%%{http_code} ' --no-globoff -o /dev/null %s")
        :format(http.CURL, scratch.quote(server.url .. "/c/camping?n=[1-1000000]")), server.folder .. "/load-" .. i)
    end
    finally(function()
      for _, client in ipairs(clients) do client:stop() end
    end)
    for _ = 1, 3 do
      local answered = #clients[1]:output()
      process.await("more answers", function() return #clients[1]:output() > answered end)
      server:reload()
    end
    for _, client in ipairs(clients) do
      client:stop()
      assert.equal("", (client:output():gsub("200 ", "")))
    end
  end)

  it("has logged no error", function()
    assert.is_nil(server:log():match("%[%a+%][^\n]*"))
  end)
end)

describe("the storefront on another catalog", function()
  local server
  local function serve(records, settings)
    local path = fixture.folder() .. "/other.vitrine"
    local catalog = fixture.with(records, path)
    settings = settings or {}
    settings.CATALOG = path
    server = nginx.storefront(settings)
    return catalog
  end
  after_each(function()
    server:stop()
    fixture.clean_up()
  end)

  it("names things by key where there are no codes, and does without languages and prices", function()
    serve {
      { schema = "shelf", hierarchy = true },
      { schema = "product", references = { shelf = {}, maker = { faceted = true } } },
      { type = "shelf", pk = 4, attributes = { name = "Jams" } },
      { type = "product", pk = 7, references = { { name = "shelf", pk = 4 }, { name = "maker", pk = 2 } } },
      { type = "product", pk = 8, attributes = { name = "Fig" } },
    }
    assert.same({ "/c/4" }, each(data_of(server, "/").menu, "url"))
    assert.same({ "product 7" }, each(data_of(server, "/?maker=2").products, "name"))
    for _, path in ipairs { "/", "/c/4", "/p/7", "/p/8" } do assert.equal(200, server:get(path).status, path) end
  end)

  it("puts the least used groups behind a link on a page, and gives all of them as data", function()
    local records = { { schema = "product", references = { option = { faceted = true, group = "kind" } } } }
    local references = {}
    for pk = 1, 14 do
      references[pk] = { name = "option", group = pk, pk = pk }
      records[pk + 1] = { type = "product", pk = pk, references = tables.copy(references) }
    end
    serve(records)
    local function boxes(path) return select(2, server:get(path).body:gsub('name="option"', "")) end
    assert.same({ 12, 14, 14 }, { boxes "/", boxes "/?groups=1", #data_of(server, "/").facets })
  end)

  it("links to any code, and to a product that has none", function()
    serve {
      { schema = "product", attributes = { code = { type = "string", unique = true } } },
      { type = "product", pk = 1, attributes = { code = "50% off? #1/2 ž" } },
      { type = "product", pk = 2 },
    }
    local products = data_of(server, "/").products
    assert.equal(2, #products)
    for _, product in ipairs(products) do assert.equal(product.pk, data_of(server, product.url).product.pk) end
  end)

  it("follows the catalog, however far down a new price is", function()
    local records = { { schema = "product" } }
    for pk = 1, 600 do
      records[pk + 1] = { type = "product", pk = pk,
        prices = { { list = "basic", currency = "EUR", with_tax = "10" } } }
    end
    local catalog = serve(records)
    assert.is_nil(data_of(server, "/").filter.sale)
    ok(catalog:update("product", 600, function(product)
      table.insert(product.prices, { list = "sale", currency = "EUR", with_tax = "8" })
      table.insert(product.prices, { list = "basic", currency = "USD", with_tax = "12" })
    end))
    local page = data_of(server, "/?sale=1")
    assert.same({ 1, { amount = "8.00", usual = "10.00", list = "sale" } }, { page.total, page.products[1].price })
    process.await("the new currency", function() return server:get("/?currency=USD").status == 200 end)
  end)

  it("answers 304 until a commit, and then shows what it renamed", function()
    local catalog = serve(wardrobe.records "")
    local function fetch(etag)
      return scratch.run(("%s -i -H %s %s/t/shirts")
        :format(http.CURL, scratch.quote("If-None-Match: " .. etag), server.url))
    end
    local first = fetch '"none"'
    local etag = first:match("ETag: (%S+)")
    assert.matches("^HTTP/1.1 200.*Cache%-Control: max%-age=10\r", first)
    assert.matches("^HTTP/1.1 304", fetch(etag))
    ok(catalog:update("brand", 1, function(brand) brand.attributes.name = "Renamed" end))
    assert.matches("^HTTP/1.1 200.*Renamed", fetch(etag))
  end)

  it("is browsed by type where it has no categories, with filters that lead somewhere", function()
    serve(wardrobe.records "")
    assert.same({ "/t/belts", "/t/shirts" }, each(data_of(server, "/").menu, "url"))
    local page, labels = data_of(server, "/t/shirts?brand=maker-1"), {}
    for index, group in ipairs(page.facets) do labels[index] = table.concat(each(group.boxes, "label"), ",") end
    assert.same({ "Maker 1,Maker 2", "Red,Blue", "S,M,L", "Summer" }, labels)
    assert.same({ "Shirts", 1, 1 }, { page.title, page.filter.stock.count, page.filter.sale.count })
    assert.same({ "maker-150" }, each(data_of(server, "/?parameter=buckle-150").facets[1].boxes, "value"))
    assert.equal(404, server:get("/t/hats").status)
  end)

  it("says nothing of tags or of tax that it does not know, and draws in the variant's colour", function()
    serve(wardrobe.records "", { PHOTOS = "https://photos.example" })
    local html = server:get("/p/shirt").body
    for _, unwanted in ipairs { "Summer", "feed:google", "including tax" } do assert.not_matches(unwanted, html) end
    assert.matches('src="https://photos.example/red.svg"', html, 1, true)
    assert.matches('class="picture tint-blue"', server:get("/p/trousers").body, 1, true)
  end)

  it("says how it read a search, offers the plain words, and follows a rule's redirect", function()
    local records = wardrobe.records ""
    records[#records + 1] = { schema = "product", search_rules = { { when = "belt shop", redirect = "/t/belts" } } }
    serve(records)
    local search = data_of(server, "/search?q=shirt+under+25").search
    assert.same({ "under 25" }, search.conditions)
    assert.equal(search.wider.total, data_of(server, search.wider.url).total)
    assert.matches("Only: under 25.", server:get("/search?q=shirt+under+25").body, 1, true)
    assert.equal(302, server:get("/search?q=belt+shop").status)
  end)

  it("puts what has only some of the words last, in any order", function()
    serve(wardrobe.records "")
    local function found(query) return each(data_of(server, "/search?" .. query).products, "name") end
    assert.equal(3, #found "q=linen+shirt")
    assert.same({ "Linen shirt", "Flannel shirt", "Linen trousers" }, found "q=linen+shirt&sort=cheapest")
    assert.same({ "Flannel shirt", "Linen trousers" }, found "q=flannel+trousers&sort=cheapest")
    assert.same({ "Flannel shirt" }, found "q=shirt&max=25")
    assert.equal(2, data_of(server, "/list/search?q=shirt").total)
    assert.matches("Nothing has “xyzzy”", server:get("/search?q=shirt+xyzzy").body)
    assert.matches("We found nothing for “xyzzy”", server:get("/search?q=xyzzy").body)
    for _, path in ipairs { "/search", "/search?q=%3F", "/suggest?q=%3F", "/search?q=" .. ("a"):rep(3000) } do
      assert.equal(200, server:get(path).status, path)
    end
  end)

  it("keeps a page under 400 ticks small", function()
    serve(wardrobe.records "")
    local ticks = wardrobe.all_ticks()
    assert.is_true(#server:get("/" .. ticks).body < 64 * 1024)
    local page = data_of(server, "/" .. ticks)
    assert.same({ wardrobe.BELTS, wardrobe.BELTS }, { page.total, data_of(server, page.paging.next_url).total })
  end)

  it("splits a long sitemap", function()
    local records = { { schema = "product" } }
    for pk = 1, 5001 do records[pk + 1] = { type = "product", pk = pk } end
    serve(records, { ORIGIN = "https://shop.example" })
    local last = server:get("/sitemap.xml").body:match("<sitemapindex.*<loc>https://shop.example(.-)</loc>")
    assert.equal("https://shop.example/p/5001", server:get(last).body:match("<urlset.-<loc>(.-)</loc>"))
  end)

  it("gives up a query at its deadline", function()
    serve(wardrobe.records "", { QUERY_TIMEOUT = "0.000000001" })
    assert.equal(503, server:get("/").status)
    assert.matches("timeout", server:log())
  end)

  it("answers 503 and logs why if the catalog fails", function()
    ok(serve({ { schema = "product" } }):transaction(function(tx) tx:drop_type("product") end))
    local reply = server:get("/")
    assert.equal(503, reply.status)
    assert.not_matches("unknown entity type", reply.body)
    assert.matches("unknown entity type 'product'", server:log())
  end)
end)

cluster.describe("the storefront on a cluster", function()
  local PATHS = { "/", "/c/tents?brand=tarnwick&parameter=waterproof&min=50&sort=name&lang=cs-CZ", "/p/squall",
    "/search?q=rain+jakcet&parameter=blue", "/suggest?q=sq" }

  after_each(fixture.clean_up)

  for name, mirrored in pairs { directly = false, ["through a mirror"] = true } do
    it("gives the pages of the file, " .. name, function()
      local location, mirror, servers = cluster.location(), fixture.folder() .. "/mirror.vitrine", {}
      finally(function()
        for _, server in ipairs(servers) do server:stop() end
      end)
      fixture.example_shop(location)
      servers[1] = nginx.storefront()
      servers[2] = nginx.storefront { CATALOG = location, MIRROR = mirrored and mirror or nil, WORKERS = "2" }
      process.await("the mirror", function() return not mirrored or process.read(mirror .. "-follower") ~= "" end)
      for _, path in ipairs(PATHS) do assert.same(data_of(servers[1], path), data_of(servers[2], path)) end
      assert.is_nil(servers[2]:log():match("%[%a+%][^\n]*"))
    end)
  end
end)
