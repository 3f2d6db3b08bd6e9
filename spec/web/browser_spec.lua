-- vitrine.shop as a visitor uses it, in Chromium.
local browser = require "spec.support.web.browser"
local fixture = require "spec.catalog.fixture"
local nginx = require "spec.support.web.nginx"
local wardrobe = require "spec.support.web.wardrobe"

local MARKUP = wardrobe.MARKUP
local PHOTOS = [[location ~ ^/(red|blue|back)\.svg$ {
  default_type image/svg+xml;
  return 200 '<svg xmlns="http://www.w3.org/2000/svg" width="64" height="48"/>';
}
location / { return 404; }]]
local DESK, PHONE = { width = 1280, height = 700 }, { width = 360, height = 740 }

describe("the storefront in a #browser", function()
  local photos, demo, clothes, page

  setup(function()
    local folder = fixture.folder()
    photos = nginx.start { server = PHOTOS }
    local shop = fixture.example_shop(folder .. "/demo.vitrine")
    fixture.ok(shop:update("brand", 6, function(brand) brand.attributes = { code = MARKUP, name = MARKUP } end))
    fixture.with(wardrobe.records(photos.url), folder .. "/clothes.vitrine")
    demo = nginx.storefront { CATALOG = folder .. "/demo.vitrine" }
    clothes = nginx.storefront { CATALOG = folder .. "/clothes.vitrine" }
  end)
  teardown(function()
    for _, server in ipairs { photos, demo, clothes } do server:stop() end
    fixture.clean_up()
  end)

  local function with_browser(options)
    setup(function() page = browser.open(options) end)
    teardown(function() page:close() end)
  end

  local function total()
    return tonumber(page:all("#total", "textContent")[1])
  end

  local function prices()
    local amounts = page:all(".products data", "value")
    for i, amount in ipairs(amounts) do amounts[i] = tonumber(amount) end
    assert.is_true(#amounts > 0)
    return amounts
  end

  local function texts(selector)
    return page:all(selector, "textContent")
  end

  local function box(value)
    return ("label:has([value='%s'])"):format(value)
  end

  local function figure(value)
    return page:text(box(value) .. " small")
  end

  local function has_focus(selector)
    return page:evaluate("return document.activeElement.matches(arguments[0])", selector)
  end

  local function focus(selector)
    page:evaluate("document.querySelector(arguments[0]).focus()", selector)
  end

  local function argument(name)
    return page:location():match("[?&]" .. name .. "=([^&]*)")
  end

  local function assert_photo(name, selector)
    page:await(("document.querySelector('%s').naturalWidth == 64"):format(selector))
    assert.equal(photos.url .. "/" .. name, page:all(selector, "src")[1])
  end

  --- Ticks a box with nothing left to scroll up, so that the groups above it shrink.
  local function assert_holds_still(value, scroller)
    local place = ("return Math.round(document.querySelector('[value=%s]').getBoundingClientRect().top)"):format(value)
    page:evaluate(scroller .. ".scrollTo(0, 0)")
    local before = page:evaluate(place)
    page:stay_by("evaluate", "document.querySelector(arguments[0]).click()", ("[value=%s]"):format(value))
    assert.near(before, page:evaluate(place), 1)
  end

  --- `by` is how a link of the picker is followed: "stay_by" or "leave_by".
  local function shops_for_a_shirt(by)
    page:visit(clothes.url .. "/")
    page:leave_by("type", "[name=q]", "blue linnen shirt\n")
    assert.equal("Showing results for “blue linen shirt”.", page:text(".notice"))
    assert.same({ "Linen", "shirt" }, texts ".products li:first-child mark")
    assert.equal("Linen trousers", texts("#partial + li h3")[1])
    assert.same({ "from €42 €60", "−30%" }, { page:text(".products .price"), page:text(".products .badge") })
    assert_photo("blue.svg", ".products img")

    page:leave_by("click", ".products a")
    assert.same({ "BLUE-M", "€42 €60" }, { page:text("#sku"), page:text("#offer .price") })
    assert.same({ "Red", "Blue", "M", "L" }, texts ".picker b")
    assert.same({ "€40", "€42 €60", "€42 €60", "€45" }, texts ".picker .price")
    assert_photo("blue.svg", ".gallery img")

    page[by](page, "click", ".picker a")
    assert.same({ "RED-M", "Sold out", "3" }, { page:text("#sku"), page:text("#stock"), argument "variant" })
    assert.same({ "Red", "Blue", "S", "M", "L" }, texts ".picker b")
    assert_photo("red.svg", ".gallery img")
    page[by](page, "click", ".thumbnails a:nth-child(2)")
    assert_photo("back.svg", ".gallery img")
    assert.equal("RED-M", page:text("#sku"))
  end

  describe("on a desk", function()
    with_browser(DESK)

    it("ticks facets, and the total becomes the figure that was shown", function()
      page:visit(demo.url .. "/c/camping")
      local all, promised = total(), tonumber(figure "oblaka")
      page:stay_by("click", box "oblaka")
      assert.equal(promised, total())
      assert.is_true(promised < all)

      local added = tonumber(figure("tarnwick"):match("^%+(%d+)$"))
      page:stay_by("click", box "tarnwick")
      assert.equal(promised + added, total())

      promised = tonumber(figure "winter")
      page:stay_by("click", box "winter")
      assert.equal(promised, total())

      page:stay_by("click", "#clear")
      assert.same({ all, demo.url .. "/c/camping", {} }, { total(), page:location(), texts "#filter :checked" })
      page:call("POST", "/back")
      page:await(("document.getElementById('total').textContent == %d"):format(promised))
      assert.equal(3, #page:all("#filter :checked", "value"))
    end)

    it("stays where it is on a tick, and keeps the focus", function()
      page:visit(demo.url .. "/")
      focus "[value=waterproof]"
      local place = "return Math.round(document.activeElement.getBoundingClientRect().top)"
      local before = page:evaluate(place)
      page:stay_by("press", "Space")
      assert.same({ "waterproof", true }, { argument "parameter", has_focus "[value=waterproof]:checked" })
      assert.near(before, page:evaluate(place), 1)
      assert.is_true(page:evaluate("return scrollY > 100"))
      assert_holds_still("ultralight", "window")
    end)

    it("shows that a page is on its way, and loses nothing that is chosen meanwhile", function()
      page:visit(demo.url .. "/?brand=pikaro&brand=oblaka")
      page:evaluate [[const fetch = window.fetch, held = new Promise((release) => window.release = release)
        window.fetch = async (...request) => (await held, fetch(...request))]]
      page:click(".tree [href^='/c/camping']")
      page:click(".chip:nth-child(2)")
      page:click(box "tarnwick")
      page:type("[name=max]", "0250")
      page:click("#sort [href*=dearest]")
      page:await("parseFloat(getComputedStyle(document.body, '::before').width) > 0")
      page:stay_by("evaluate", "release()")
      assert.same({ "Camping", { "Oblaka", "Tarnwick", "up to €250" }, "dearest" },
        { page:text("h1"), texts ".chip", argument "sort" })
    end)

    it("leads the keyboard past the header and the filters", function()
      page:visit(demo.url .. "/")
      page:press("Tab", "Enter")
      for _ in ipairs(texts "#sort a") do page:press("Tab") end
      page:press("Tab")
      assert.is_true(has_focus ".products li:first-child a")
    end)

    it("moves a handle by keys, in useful steps", function()
      page:visit(demo.url .. "/c/camping")
      local highest = tonumber(page:all("[data-for=max]", "max")[1])
      focus "[data-for=min]"
      page:stay_by("press", "Tab", "Left")
      local step = highest - tonumber(argument "max")
      assert.is_true(step >= highest / 50 and step % 10 == 0)
      page:stay_by("press", "Left", "Left")
      assert.same({ highest - 3 * step, true }, { tonumber(argument "max"), has_focus "[data-for=max]" })
    end)

    it("narrows the price by a handle, and brings back one that went all the way", function()
      page:visit(demo.url .. "/c/camping?sort=dearest")
      local all = total()
      page:stay_by("drag", "[data-for=min]", 0.03, 1)
      assert.is_true(total() < 3)
      page:stay_by("drag", "[data-for=min]", 0.95, 0)
      assert.same({ all }, { total(), argument "min", argument "max" })

      page:stay_by("drag", "[data-for=max]", 0.97, 0.4)
      local limit = tonumber(argument "max")
      assert.is_true(prices()[1] <= limit and prices()[1] > limit / 2)
      assert.is_true(#page:all(".slider .outside", "id") > 0)
    end)

    it("keeps a handle in hand while the page follows it", function()
      page:visit(demo.url .. "/c/camping")
      page:stay_by("drag", "[data-for=max]", 0.97, 0.3)
      local limit = argument "max"
      page:visit(demo.url .. "/c/camping")
      page:stay_by("drag", "[data-for=max]", 0.97, 0.8, 0.1, 0.3)
      assert.same({ true, limit }, { limit ~= nil, argument "max" })
    end)

    it("takes two typed limits, and a click after typing", function()
      page:visit(demo.url .. "/c/camping")
      focus "[name=min]"
      page:stay_by("press", "100", "Tab", "2")
      page:stay_by("press", "50", "Enter")
      assert.same({ "100", "250", { "€100 – €250" } }, { argument "min", argument "max", texts ".chip" })

      page:visit(demo.url .. "/c/camping")
      page:type("[name=min]", ".5")
      page:stay_by("click", box "oblaka")
      assert.same({ "Oblaka", "from €0.50" }, texts ".chip")
      page:stay_by("click", ".chip:nth-child(2)")
      assert.same({ { "Oblaka" }, { "" } }, { texts ".chip", page:all("[name=min]", "value") })
    end)

    it("sorts, and pages on in that order", function()
      page:visit(demo.url .. "/")
      page:stay_by("click", "#sort [href*=cheapest]")
      local seen = prices()
      page:stay_by("click", "[rel=next]")
      assert.same({ "2", 0, true },
        { page:text("#paging [aria-current=true]"), page:evaluate "return scrollY", has_focus "h1" })
      for _, amount in ipairs(prices()) do seen[#seen + 1] = amount end
      assert.equal(24, #seen)
      for i = 2, #seen do assert.is_true(seen[i - 1] <= seen[i]) end
      assert.is_true(seen[1] < seen[24])
    end)

    it("keeps the filters and the order up the tree, and the price limit in another currency", function()
      page:visit(demo.url .. "/c/sleeping-bags?brand=oblaka&max=300&sort=dearest")
      page:stay_by("click", ".tree .up:last-of-type")
      assert.equal(demo.url .. "/c/sleeping?brand=oblaka&max=300&sort=dearest", page:location())
      page:stay_by("click", ".breadcrumbs a")
      assert.equal(demo.url .. "/?brand=oblaka&max=300&sort=dearest", page:location())
      local names = texts ".products h3"
      page:stay_by("click", "#currency [href*=CZK]")
      assert.near(7500, tonumber(page:all("[name=max]", "value")[1]), 150)
      assert.same(names, texts ".products h3")
      page:stay_by("click", box "oblaka")
      page:stay_by("click", "#currency a")
      assert.equal(demo.url .. "/?max=300&sort=dearest", page:location())
    end)

    it("switches currency and language, and takes them to the product", function()
      page:visit(demo.url .. "/c/trekking-tents?currency=CZK")
      page:stay_by("click", "#lang [href*=cs-CZ]")
      assert.same({ "cs-CZ" }, page:all("html", "lang"))
      page:leave_by("click", ".products a")
      assert.same({ "Stan Ridge 1", "5 720 Kč" }, { page:text("h1"), page:text(".price data") })
    end)

    it("makes sense of URLs that are a little off", function()
      page:visit(demo.url .. "/c/tents/")
      assert.equal("Tents", page:text("h1"))
      page:visit(demo.url .. "/?page=9")
      assert.same({ "5", 12 }, { page:text("#paging [aria-current=true]"), #prices() })
      page:visit(demo.url .. "/?lang=cs-CZ&min=x")
      assert.equal("Parametr „min“ v adrese není platný.", page:text("#error"))
    end)

    it("searches, picks a variant and shows its photos", function() shops_for_a_shirt("stay_by") end)

    it("suggests while one types, and goes on to a variant by keyboard alone", function()
      page:visit(clothes.url .. "/p/flannel")
      page:press("Tab", "Tab", "linen sh")
      page:await("document.querySelector('#suggestions a')?.textContent == 'linen shirt'")
      page:press("Escape")
      assert.equal("", page:text("#suggestions"))
      page:press("i")
      page:await("!document.getElementById('suggestions').hidden")
      page:leave_by("press", "Down", "Down", "Enter")
      assert.equal("Linen shirt", page:text("h1"))
      focus ".picker a"
      page:stay_by("press", "Tab", "Enter")
      assert.same({ "BLUE-L", true }, { page:text("#sku"), has_focus ".picker [aria-current=true]" })
    end)

    it("opens one group in place, and searches it", function()
      page:visit(clothes.url .. "/t/belts")
      page:stay_by("click", "#group-brand .more")
      assert.same({ wardrobe.BELTS, 8 }, { #texts "[name=brand]", #texts "[name=parameter]" })
      assert.is_true(has_focus "[name=find]")
      page:stay_by("press", "Maker 177")
      page:stay_by("press", "Tab", "Space")
      assert.same({ { "Belt 177" }, { "buckle-177" } }, { texts ".products h3", page:all("[name=parameter]", "value") })
    end)

    it("runs nothing that is in the catalog or the URL", function()
      local function assert_inert()
        assert.same({}, page:all("#made, body script, [onerror], [onclick], [href^=java], [src^=java]", "outerHTML"))
        assert.not_equal("ran", page:evaluate("return document.title"))
      end
      page:visit(clothes.url .. "/?brand=maker-2&sort=cheapest")
      assert.same({ "Flannel shirt", MARKUP, "Belt 2" }, texts ".products h3")
      assert_inert()
      page:visit(clothes.url .. "/p/hostile")
      assert.same({ MARKUP, MARKUP .. " · Vitrine" }, { page:text("h1"), page:evaluate("return document.title") })
      assert.equal(MARKUP, page:evaluate("return JSON.parse(document.querySelector('[type*=json]').text).name"))
      assert_inert()
      page:leave_by("type", "[name=q]", MARKUP .. "\n")
      assert.equal(MARKUP, texts(".products h3")[1])
      assert_inert()
      page:visit(clothes.url .. "/p/shirt")
      assert.same({ "linen", "Cool", "Light" }, texts ".description :is(strong, li)")
      assert_inert()
      page:visit(demo.url .. "/")
      page:stay_by("click", "label:has([value^='<'])")
      assert.equal(MARKUP, page:text(".chip"))
      assert_inert()
    end)
  end)

  describe("on a phone", function()
    with_browser(PHONE)

    it("has figures that follow the ticks, and a count on the button", function()
      page:visit(demo.url .. "/")
      page:click("#open-sheet")
      assert.same({ true, true }, { has_focus "[role=dialog][aria-modal] *", page:all("#results", "inert")[1] })
      page:press("Escape")
      assert.same({ "", true }, { page:text("#filter"), has_focus "#open-sheet" })
      page:press("Enter")
      local before = tonumber(figure "blue")
      page:stay_by("click", box "oblaka")
      local promised = tonumber(figure "blue")
      assert.is_true(promised < before)
      assert_holds_still("blue", "document.querySelector('.groups')")
      assert.equal(("Show %d products"):format(promised), page:text(".apply"))
      page:stay_by("click", ".apply button")
      assert.same({ "", promised }, { page:text("#filter"), #prices() })
      assert.same({ {}, true }, { texts "[inert], [role=dialog]", has_focus "#open-sheet" })
    end)

    it("fits the screen", function()
      for _, url in ipairs { demo.url .. "/c/socks?lang=cs-CZ&currency=CZK", demo.url .. "/p/squall",
        demo.url .. "/?page=0", clothes.url .. "/?page=9", clothes.url .. "/p/hostile" } do
        page:visit(url)
        assert.equal(PHONE.width, page:evaluate("return document.documentElement.scrollWidth"), url)
      end
    end)
  end)

  describe("on a phone without JavaScript", function()
    with_browser { width = PHONE.width, height = PHONE.height, scripts = false }

    it("filters through the form, and keeps the other choices", function()
      page:visit(demo.url .. "/c/camping?sort=dearest")
      assert.same({ true }, page:all(".handles", "hidden"))
      assert.equal("", page:text("#filter"))
      page:click("#show-filters + label")
      page:click(box "oblaka")
      page:type("[name=max]", "170")
      assert.equal("Apply", page:text(".apply"))
      page:leave_by("click", ".apply button")
      assert.same({ 169, 169, 119 }, prices())
      assert.same({ "Oblaka", "up to €170" }, texts ".chip")
    end)

    it("searches, picks a variant and shows its photos", function() shops_for_a_shirt("leave_by") end)

    it("opens a group, and searches it", function()
      page:visit(clothes.url .. "/t/belts")
      page:click("#show-filters + label")
      page:leave_by("click", "#group-brand .more")
      page:leave_by("type", "[name=find]", "177\n")
      assert.same({ "Maker 177 1" }, texts "#group-brand label")
    end)

    it("sorts and pages under 400 ticks, and loses none", function()
      page:visit(clothes.url .. "/" .. wardrobe.all_ticks())
      page:leave_by("click", "#sort [value*=dearest]")
      page:leave_by("click", "[rel=next]")
      assert.same({ wardrobe.BELTS, 288, 400 }, { total(), prices()[1], #texts "#filter :checked" })
    end)
  end)
end)
