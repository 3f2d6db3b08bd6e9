-- vitrine.shop over HTTP, and where nginx plays no part, without it.
local cluster = require "spec.support.cluster"
local fixture = require "spec.catalog.fixture"
local http = require "spec.support.web.http"
local nginx = require "spec.support.web.nginx"
local process = require "spec.support.web.process"
local resty = require "vitrine.resty"
local scratch = require "spec.support.scratch"
local site = require "vitrine.shop.site"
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

local function with_headers(server, path, ...)
  local command = http.CURL .. " -i " .. scratch.quote(server.url .. path)
  for _, header in ipairs { ... } do command = command .. " -H " .. scratch.quote(header) end
  return (scratch.run(command))
end

local function decoded(text)
  return (text:gsub("%+", " "):gsub("%%(%x%x)", function(hex) return string.char(tonumber(hex, 16)) end))
end

--- A shop that answers `get` as a server does.
local function without_server(catalog, profile)
  local shop = site.new(resty.profile(profile))
  local function get(_, url)
    local path, query = url:match("^([^?]*)%??(.*)$")
    local arguments = {}
    for name, value in query:gmatch("([^&=]+)=([^&]*)") do
      arguments[name] = arguments[name] or {}
      table.insert(arguments[name], decoded(value))
    end
    return shop:respond(catalog, { path = decoded(path), arguments = arguments })
  end
  return { get = get, stop = function() end }
end

describe("the demo storefront", function()
  local server
  setup(function() server = nginx.storefront() end)
  teardown(function() server:stop() end)
  after_each(fixture.clean_up)

  it("gives a category page as JSON", function()
    local page = data_of(server, "/c/sleeping?brand=oblaka&sort=cheapest&lang=cs-CZ")
    local expected = fixture.matching(fixture.example_shop(), "withinHierarchy('category', 5), facet('brand', 3)")
    assert.equal(#expected, page.total)
    assert.same({ "Kempování", "Spaní" }, each(page.breadcrumbs, "label"))
    assert.same({ "Spací pytle", "Karimatky" }, each(page.menu, "label"))
    assert.same({ amount = "119.00" }, page.products[1].price)
    assert.equal("/p/loft-air?lang=cs-CZ", page.products[1].url)
  end)

  it("gives the response to a page's query, with names", function()
    local path = "/c/sleeping?brand=oblaka&sort=cheapest"
    local response, page = data_of(server, "/response" .. path), data_of(server, path)
    assert.same({ each(page.products, "pk"), page.filter.stock.count },
      { each(response.records, "pk"), response.counts.stock })
    assert.equal("Oblaka", response.records[1].references[1].entity.attributes.name)
    assert.same({ 400, 404 },
      { server:get("/api/response/?page=x").status, server:get("/api/response/p/squall").status })
  end)

  it("orders by discount", function()
    assert.same({ 40, 30, 20, 5 }, each(data_of(server, "/?sort=discount&sale=1").products, "discount"))
  end)

  it("loses no product to another currency, even one at the very limit, and comes back to that limit", function()
    local shop = without_server(fixture.example_shop())
    local function switched(page, currency)
      for _, choice in ipairs(page.switches[1].choices) do
        if choice.value == currency then return data_of(shop, choice.url) end
      end
    end
    for _, card in ipairs(data_of(shop, "/?page=2").products) do
      local amount = card.price.amount
      local before = data_of(shop, ("/?min=%s&max=%s"):format(amount, amount))
      local after = switched(before, "CZK")
      for _, name in ipairs(each(before.products, "name")) do
        assert.matches(name, table.concat(each(after.products, "name")), 1, true)
      end
      assert.is_true(after.slider.max - after.slider.min < after.slider.max / 4)
      assert.same(before, switched(after, "EUR"))
    end
  end)

  it("says so if the lowest price is above the highest", function()
    local html = server:get("/?min=300&max=1e2").body
    assert.matches('name="max" value="100".*The lowest price is above the highest', html)
  end)

  it("has a chip for a tick that no box has", function()
    local chips = data_of(server, "/?brand=gone&brand=oblaka").chips
    assert.same({ { label = "gone", url = "/?brand=oblaka" }, { label = "Oblaka", url = "/?brand=gone" } }, chips)
  end)

  it("serves its own files, and takes no writes", function()
    assert.matches("^HTTP/1.1 200.*text/javascript", with_headers(server, "/static/shop.js"))
    assert.matches("Content-Security-Policy: default-src 'self'", with_headers(server, "/"), 1, true)
    assert.equal(405, http.request("POST", server.url .. "/", "{}").status)
  end)

  it("has a menu whose links lead to as many products as they say", function()
    local menu = data_of(server, "/?parameter=waterproof&max=200").menu
    assert.is_true(#menu > 1)
    for _, item in ipairs(menu) do assert.equal(item.count, data_of(server, item.url).total) end
  end)

  it("gives a product page, with the range of its variants", function()
    local page = data_of(server, "/p/squall")
    assert.same({ amount = "149.00", highest = "159.00" }, page.product.price)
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
    assert.equal(server.url .. "/c/camping?page=2", canonical "/c/camping/?sort=name&page=2")
    assert.equal(server.url .. "/p/squall?lang=cs-CZ", canonical "/p/squall?variant=2&lang=cs-CZ")
    local data = ok(vitrine.decode(server:get("/p/ridge-1").body:match('ld%+json">(.-)</script>')))
    assert.same({ "Product", "Ridge 1 tent" }, { data["@type"], data.name })
    assert.same({ ["@type"] = "Offer", url = server.url .. "/p/ridge-1", price = "229.00", priceCurrency = "EUR",
      availability = "https://schema.org/InStock" }, data.offers)
    data = ok(vitrine.decode(server:get("/p/squall").body:match('ld%+json">(.-)</script>')))
    assert.same({ "ProductGroup", { "https://schema.org/color", "https://schema.org/size" } },
      { data["@type"], data.variesBy })
    local variant, shown = data.hasVariant[6], data_of(server, "/p/squall?variant=6").variant
    assert.same({ "Product", shown.options.Color, shown.options.Size, shown.price.amount, server.url .. shown.url },
      { variant["@type"], variant.color, variant.size, variant.offers.price, variant.offers.url })
    local sitemap = server:get(server:get("/robots.txt").body:match("Sitemap: http://[^/]*(%S+)")).body
    assert.equal(60, select(2, sitemap:gsub("<loc>" .. server.url:gsub("%p", "%%%0") .. "/p/", "")))
    assert.matches("/c/socks</loc>", sitemap, 1, true)
  end)

  it("answers a bad argument with a 400 that names it", function()
    for name, value in pairs { page = "0", min = "cheap", sort = "%3Cb%3E", currency = "USD", brand = "%FF" } do
      local reply = server:get(("/c/tents?%s=%s"):format(name, value))
      assert.equal(400, reply.status)
      assert.matches("argument &#39;" .. name .. "&#39;", reply.body, 1, true)
    end
    assert.equal("bad_argument", vitrine.decode(server:get("/api/?page=x").body).error.code)
  end)

  it("answers what is not there with a 404", function()
    for _, path in ipairs { "/c/gone", "/p/gone", "/p/%FF", "/c/x')", "/p/~99999999999", "/about", "/api/c/",
      "/api/list/", "/t/1", "/static/../init.lua" } do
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
  local function serve(records, profile)
    local catalog = fixture.with(records)
    server = without_server(catalog, profile)
    return catalog
  end
  local function serve_in_nginx(records, settings)
    settings = settings or {}
    settings.CATALOG = fixture.folder() .. "/other.vitrine"
    local catalog = fixture.with(records, settings.CATALOG)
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

  it("puts the least used options behind a link, but never the brands, and gives all as data", function()
    local records = { { schema = "product",
      references = { option = { faceted = true, group = "kind" }, vendor = { faceted = true } } } }
    local references = {}
    for pk = 1, 14 do
      references[pk] = { name = "option", group = pk, pk = pk }
      records[pk + 1] = { type = "product", pk = pk, references = tables.copy(references) }
    end
    table.insert(records[2].references, { name = "vendor", pk = 1 })
    serve(records)
    local function boxes(path, name) return select(2, server:get(path).body:gsub('name="' .. name .. '"', "")) end
    assert.same({ 1, 11, 14 }, { boxes("/", "vendor"), boxes("/", "option"), boxes("/?groups=1", "option") })
    assert.equal(15, #data_of(server, "/").facets)
  end)

  it("links to any code, and to a product that has none", function()
    local records = { { schema = "product", attributes = { code = { type = "string", unique = true } } },
      { type = "product", pk = 1 } }
    for pk, code in ipairs { "50% off? #1/2+ž", "a//b", "a/b", "/a/", "https://a.example///", "../..", ".", "~1" } do
      records[#records + 1] = { type = "product", pk = pk + 1, attributes = { code = code } }
    end
    serve_in_nginx(records)
    local products = data_of(server, "/").products
    assert.equal(9, #products)
    for _, product in ipairs(products) do
      assert.equal(product.pk, data_of(server, product.url).product.pk)
      assert.is_nil(product.url:find("//") or product.url:find("/%."))
    end
    assert.equal(3, data_of(server, "/p/a//b").product.pk)
  end)

  local function priced(pk, ...)
    local prices = {}
    for index, text in ipairs { ... } do
      local list, amount, currency = text:match("(%S+) (%S+) (%S+)")
      prices[index] = { list = list, currency = currency, with_tax = amount }
    end
    return { type = "product", pk = pk, prices = prices }
  end

  it("shows a first sale at once, and stays in its currency after a stray price", function()
    local catalog = serve { { schema = "product" }, priced(1, "basic 10 USD"), priced(2, "basic 10 USD"),
      priced(3, "basic 10 USD"), priced(4, "basic 9 EUR") }
    local page = data_of(server, "/")
    assert.same({ "USD", 3 }, { page.currency, page.total, page.filter.sale })
    ok(catalog:upsert(priced(2, "basic 10 USD", "sale 8 USD")))
    page = data_of(server, "/?sale=1")
    assert.same({ 1, { amount = "8.00", usual = "10.00" } }, { page.total, page.products[1].price })
  end)

  it("gives a list only to the customers that the profile names, and lets no cache share their pages", function()
    local profile = scratch.write(fixture.folder() .. "/profile.lua", [[return { customer = function(request)
      return request.headers.cookie == "member" and { lists = { "member" } } or nil
    end }]])
    serve_in_nginx({ { schema = "product" }, priced(1, "basic 10 EUR", "member 7 EUR", "cost 3 EUR") },
      { PROFILE = profile })
    for _, path in ipairs { "/", "/p/1", "/api/", "/api/p/1", "/api/response/" } do
      local public = with_headers(server, path .. "?list=cost&list=member&lists=cost")
      local own = with_headers(server, path, "Cookie: member", "If-None-Match: " .. (public:match("ETag: (%S+)") or ""))
      assert.matches('^HTTP/1.1 200.*Cache%-Control: private, no%-cache\r.*"10.00"', public)
      assert.matches('^HTTP/1.1 200.*Cache%-Control: private, no%-cache\r.*"7.00"', own)
      assert.is_nil(public:find('"7.00"', 1, true) or (public .. own):find('"3.00"', 1, true))
    end
  end)

  it("has the facets of the profile, in its order", function()
    serve(wardrobe.records "", { facets = { "options.size", "brand", "options.color" }, name = "Wardrobe" })
    local page = data_of(server, "/")
    assert.same({ "parameter.2", "brand", "parameter.1" }, each(page.facets, "id"))
    assert.same({}, { page.slider, page.filter.stock })
    assert.matches("<title>All products · Wardrobe<", server:get("/").body, 1, true)
  end)

  it("answers 304 until a commit, and then shows what it renamed", function()
    local catalog = serve_in_nginx(wardrobe.records "")
    local function fetch(etag) return with_headers(server, "/t/shirts", "If-None-Match: " .. etag) end
    local first = fetch '"none"'
    local etag = first:match("ETag: (%S+)")
    assert.matches("^HTTP/1.1 200.*Cache%-Control: max%-age=10\r", first)
    local again = fetch(etag)
    assert.matches("^HTTP/1.1 304.*Cache%-Control: max%-age=10\r", again)
    assert.same({ etag }, { again:match("ETag: (%S+)"), (again:match("Content%-%a+:")) })
    ok(catalog:update("brand", 1, function(brand) brand.attributes.name = "Renamed" end))
    assert.matches("^HTTP/1.1 200.*Renamed", fetch(etag))
  end)

  it("gives the same page whatever names it has met before", function()
    local catalog = fixture.example_shop()
    server = without_server(catalog)
    local paths = { "/c/mats", "/c/mats", "/c/socks?brand=oblaka", "/?lang=cs-CZ", "/search?q=tent", "/suggest?q=ja",
      "/c/mats?parameter=winter", "/api/c/jackets", "/api/c/jackets", "/c/jackets", "/c/jackets", "/" }
    for _, path in ipairs(paths) do
      assert.equal(without_server(catalog):get(path).body, server:get(path).body, path)
    end
    server:get("/")
    ok(catalog:update("brand", 3, function(brand) brand.attributes.name = "Renamed" end))
    assert.not_matches("Oblaka", server:get("/").body)
  end)

  it("finds an option whatever its case, accents and signs", function()
    local catalog = serve(wardrobe.records "")
    ok(catalog:update("brand", 150, function(brand) brand.attributes.name = "Émile & Žofie" end))
    for _, text in ipairs { "emile", "ÉMI", "žof", "e+zofie" } do
      assert.same({ "maker-150" }, each(data_of(server, "/?open=brand&find=" .. text).facets[1].boxes, "value"), text)
    end
  end)

  it("opens a card and a product's page on a variant that is in stock", function()
    local catalog = serve(wardrobe.records "https://photos.example")
    ok(catalog:update("product", data_of(server, "/p/shirt").product.pk, function(shirt)
      for id = 1, 3 do shirt.variants[id].attributes.in_stock = false end
    end))
    local card = data_of(server, "/t/shirts?brand=maker-1").products[1]
    assert.same({ "/p/shirt?variant=5", "https://photos.example/blue.svg", false },
      { card.url, card.photo, card.sold_out })
    assert.equal("BLUE-M", data_of(server, "/p/shirt").variant.sku)
    assert.is_true(data_of(server, "/t/shirts?parameter=red").products[1].sold_out)
  end)

  local function import(sheet)
    ok(serve({}):import(scratch.write(fixture.folder() .. "/export.csv", sheet), { currency = "EUR" }))
  end

  local function choices(page)
    local rows = {}
    for _, row in ipairs(page.picker) do rows[row.label] = table.concat(each(row.choices, "label"), " ") end
    return rows
  end

  it("lets one pick the size of a variation that comes in any, but not what it is made of", function()
    import([[ID,Type,SKU,Name,Published,In stock?,Regular price,Parent,]]
      .. "Attribute 1 name,Attribute 1 value(s),Attribute 2 name,Attribute 2 value(s),"
      .. "Attribute 3 name,Attribute 3 value(s)\n" .. [[
1,variable,tee,Tee,1,1,,,Color,"Red, Blue, Green",Size,"S, M",Material,"Cotton, Silk"
2,variation,tee-red,Tee,1,1,10,tee,Color,Red,Size,,,
3,variation,tee-other,Tee,1,1,12,tee,Color,,Size,,,
]])
    local page = data_of(server, "/p/tee")
    assert.same({ "Red Blue Green", "S M" }, { choices(page).Color, choices(page).Size, choices(page).Material })
    page = data_of(server, data_of(server, page.picker[2].choices[2].url).picker[1].choices[3].url)
    assert.same({ "tee-other", "Green", "M" }, { page.variant.sku, page.picker[1].current, page.picker[2].current })
  end)

  it("has pages for types beside a tree that few products are in", function()
    import("Handle,Title,Type,Product Category,Variant Price\na,A,Hats,Home,1\nb,B,Hats,,1\nc,C,Caps,,1\n")
    assert.same({ "/t/hats", "/t/caps" }, each(data_of(server, "/").menu, "url"))
    assert.same({ 2, 1 }, { data_of(server, "/t/hats").total, data_of(server, "/c/home").total })
  end)

  it("tells variants apart by their titles", function()
    import("Handle,Title,Option1 Name,Option1 Value,Variant Price\nkit,Kit,Title,Basic,10\nkit,,,Deluxe,10\n")
    assert.same({ variant = "Basic Deluxe" }, choices(data_of(server, "/p/kit")))
    assert.matches("<dd>Deluxe<", server:get("/p/kit?variant=2").body)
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
    serve(wardrobe.records "", { photos = "https://photos.example" })
    local html = server:get("/p/shirt").body
    for _, unwanted in ipairs { "Summer", "feed:google", "including tax" } do assert.not_matches(unwanted, html) end
    assert.matches('src="https://photos.example/red.svg"', html, 1, true)
    assert.matches('class="picture tint-blue"', server:get("/p/trousers").body, 1, true)
  end)

  it("has chips for a search's conditions, offers the plain words, and follows the rules", function()
    local records = wardrobe.records ""
    records[#records + 1] = { schema = "product", search_rules = {
      { when = "belt shop", redirect = "/t/belts?q=ž" },
      { when = "linen", data = { banner = "/linen.jpg", link = "/t/shirts" } },
      { when = "flannel", redirect = "javascript:go()", data = { text = "<Soft>", link = "javascript:go()" } },
    } }
    serve(records)
    local search = data_of(server, "/search?q=shirt+under+25").search
    assert.same({ { label = "under 25", url = "/search?q=shirt" } }, search.conditions)
    assert.equal(search.wider.total, data_of(server, search.wider.url).total)
    assert.matches('class="chip"[^>]*>under 25<.*Show all', server:get("/search?q=shirt+under+25").body)
    local reply = server:get("/search?q=belt+shop")
    assert.same({ 302, "/t/belts?q=%C5%BE" }, { reply.status, reply.location })
    assert.matches('href="/t/shirts" class="banner">%s*<img src="/linen.jpg"', server:get("/search?q=linen").body)
    assert.matches('<a class="banner">%s*<p>&lt;Soft', server:get("/search?q=flannel").body)
  end)

  it("finds for an unfinished word what the suggestions showed, and nothing for a text without words", function()
    serve(wardrobe.records "")
    for _, text in ipairs { "linen+tro", "fla", "linen+shir", "wov" } do
      local suggested = each(data_of(server, "/suggest?q=" .. text).products, "name")
      assert.is_true(#suggested > 0)
      assert.same(suggested, each(data_of(server, "/search?q=" .. text).products, "name"), text)
      assert.equal(#suggested, data_of(server, "/response/search?q=" .. text).total)
    end
    assert.equal(1, data_of(server, "/search?q=belt+1").search.complete)
    assert.matches("We found nothing for “!!!”", server:get("/search?q=!!!").body, 1, true)
    assert.equal(0, data_of(server, "/response/search?q=!!!").total)
  end)

  it("puts what has only some of the words last, in any order", function()
    serve(wardrobe.records "")
    local function found(query) return each(data_of(server, "/search?" .. query).products, "name") end
    assert.equal(3, #found "q=linen+shirt")
    assert.same({ "Linen shirt", "Flannel shirt", "Linen trousers" }, found "q=linen+shirt&sort=cheapest")
    assert.same({ "Flannel shirt", "Linen trousers" }, found "q=flannel+trousers&sort=cheapest")
    assert.same({ "Flannel shirt" }, found "q=shirt&max=25")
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
    serve(records, { origin = "https://shop.example" })
    local last = server:get("/sitemap.xml").body:match("<sitemapindex.*<loc>https://shop.example(.-)</loc>")
    assert.equal("https://shop.example/p/5001", server:get(last).body:match("<urlset.-<loc>(.-)</loc>"))
  end)

  it("gives up a query at its deadline", function()
    serve_in_nginx(wardrobe.records "", { QUERY_TIMEOUT = "0.000000001" })
    assert.equal(503, server:get("/").status)
    assert.matches("timeout", server:log())
  end)

  it("answers 503 and logs why if the catalog fails", function()
    ok(serve_in_nginx({ { schema = "product" } }):transaction(function(tx) tx:drop_type("product") end))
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
