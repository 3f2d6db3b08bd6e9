-- examples/storefront as a visitor uses it, in Chromium.
local browser = require "spec.support.web.browser"
local fixture = require "spec.catalog.fixture"
local nginx = require "spec.support.web.nginx"

local MARKUP = [[<script>document.title = "ran"</script><img src="x" id='made'>]]

describe("the storefront in a browser", function()
  local server, page

  setup(function()
    local path = fixture.folder() .. "/shop.vitrine"
    local shop = fixture.example_shop(path)
    fixture.ok(shop:update("product", 54, function(socks) socks.localized["en-US"].attributes.name = MARKUP end))
    fixture.ok(shop:update("brand", 6, function(brand) brand.attributes = { code = MARKUP, name = MARKUP } end))
    server = nginx.storefront { CATALOG = path }
  end)
  teardown(function()
    server:stop()
    fixture.clean_up()
  end)

  local function with_browser(options)
    setup(function() page = browser.open(options) end)
    teardown(function() page:close() end)
  end

  local function total()
    return tonumber(page:text("#total"))
  end

  local function prices()
    local amounts = page:all(".products data", "value")
    for i, amount in ipairs(amounts) do amounts[i] = tonumber(amount) end
    assert.is_true(#amounts > 0)
    return amounts
  end

  local function box(value)
    return ("label:has([value='%s'])"):format(value)
  end

  describe("on a desk", function()
    with_browser()

    it("ticks facets, and the total becomes the impact that was shown", function()
      page:visit(server.url .. "/c/camping")
      local all, promised = total(), tonumber(page:text(box "oblaka" .. " small"))
      page:leave_by("click", box "oblaka")
      assert.equal(promised, total())
      assert.is_true(promised < all)

      local added = tonumber(page:text(box "tarnwick" .. " small"):match("^%+(%d+)$"))
      page:leave_by("click", box "tarnwick")
      assert.equal(promised + added, total())

      promised = tonumber(page:text(box "winter" .. " small"))
      page:leave_by("click", box "winter")
      assert.equal(promised, total())

      page:leave_by("click", "#clear")
      assert.same({ all, server.url .. "/c/camping" }, { total(), page:location() })
    end)

    it("narrows the price with the slider", function()
      page:visit(server.url .. "/c/camping?sort=dearest")
      local all = total()
      page:leave_by("drag", "[data-for=max]", 0.97, 0.4)
      local limit = tonumber(page:location():match("max=(%d+)"))
      assert.is_true(total() < all)
      assert.is_true(prices()[1] <= limit and prices()[1] > limit / 2)
      assert.is_true(#page:all("rect.inside", "id") < #page:all("rect", "id"))
    end)

    it("sorts, and pages on in that order", function()
      page:visit(server.url .. "/")
      page:leave_by("click", "#sort [href*=cheapest]")
      local seen = prices()
      page:leave_by("click", "[rel=next]")
      assert.equal("2", page:text("#paging [aria-current=true]"))
      for _, amount in ipairs(prices()) do seen[#seen + 1] = amount end
      assert.equal(24, #seen)
      for i = 2, #seen do assert.is_true(seen[i - 1] <= seen[i]) end
      assert.is_true(seen[1] < seen[24])
    end)

    it("switches price list, currency and language, and takes them to the product", function()
      page:visit(server.url .. "/c/trekking-tents")
      assert.equal("€229", page:text(".products data"))
      page:leave_by("click", "#list [href*=member]")
      assert.equal("€206.10", page:text(".products data"))
      page:leave_by("click", "#currency [href*=CZK]")
      page:leave_by("click", "#lang [href*=cs-CZ]")
      page:leave_by("click", ".products a")
      assert.same({ "Stan Ridge 1", "5 150 Kč" }, { page:text("h1"), page:text(".price data") })
    end)

    it("shows markup in the catalog and in the URL as text", function()
      local function assert_inert()
        assert.same({ server.url .. "/static/shop.js" }, page:all("script", "src"))
        assert.same({}, page:all("#made", "id"))
      end
      page:visit(server.url .. "/c/socks")
      assert.equal(MARKUP, page:all(".products h3", "textContent")[1])
      assert_inert()
      page:leave_by("click", ".products a")
      assert.same({ MARKUP, MARKUP .. " · Vitrine" }, { page:text("h1"), page:evaluate("return document.title") })
      assert_inert()
      page:visit(server.url .. "/")
      page:leave_by("click", "label:has([value^='<'])")
      assert.equal(MARKUP, page:text(".chip"))
      assert_inert()
    end)
  end)

  describe("on a phone without JavaScript", function()
    with_browser { width = 360, height = 740, scripts = false }

    it("filters through the form, and keeps the other choices", function()
      page:visit(server.url .. "/c/camping?list=member&sort=dearest")
      assert.same({ true }, page:all(".handles", "hidden"))
      assert.equal("", page:text("#filter"))
      page:click("[for=show-filters]")
      page:click(box "oblaka")
      page:type("[name=max]", "170")
      page:leave_by("click", "#filter button")
      assert.same({ 169, 161.1, 152.1, 107.1 }, prices())
      assert.same({ "Oblaka" }, page:all(".chip", "textContent"))
    end)

    it("fits the screen", function()
      for _, path in ipairs { "/", "/c/socks?lang=cs-CZ&currency=CZK", "/p/squall", "/?page=0" } do
        page:visit(server.url .. path)
        assert.equal(360, page:evaluate("return document.documentElement.scrollWidth"), path)
      end
    end)
  end)
end)
