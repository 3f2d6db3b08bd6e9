-- examples/storefront over HTTP.
local cluster = require "spec.support.cluster"
local fixture = require "spec.catalog.fixture"
local http = require "spec.support.web.http"
local nginx = require "spec.support.web.nginx"
local process = require "spec.support.web.process"
local scratch = require "spec.support.scratch"
local vitrine = require "vitrine"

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
  end)

  it("keeps the breadcrumbs and a way back where nothing matches", function()
    local page = data_of(server, "/c/mats?brand=gone&min=99999")
    assert.same({ 0, "/c/mats" }, { page.total, page.filter.clear_url })
    assert.same({ "Camping", "Sleeping", "Mats" }, each(page.breadcrumbs, "label"))
    assert.matches("Nothing matches", server:get("/c/mats?page=9").body)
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
  local function serve(records)
    local path = fixture.folder() .. "/other.vitrine"
    local catalog = fixture.with(records, path)
    server = nginx.storefront { CATALOG = path }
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

  it("answers 503 and logs why if the catalog fails", function()
    ok(serve({ { schema = "product" } }):transaction(function(tx) tx:drop_type("product") end))
    local reply = server:get("/")
    assert.equal(503, reply.status)
    assert.not_matches("unknown entity type", reply.body)
    assert.matches("unknown entity type 'product'", server:log())
  end)
end)

cluster.describe("the storefront on a cluster", function()
  local PATHS = { "/", "/c/tents?brand=tarnwick&parameter=waterproof&min=50&sort=name&lang=cs-CZ", "/p/squall" }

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
