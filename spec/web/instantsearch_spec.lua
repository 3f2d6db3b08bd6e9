-- examples/instantsearch, with the widgets from npm, against `vitrine serve`.
local browser = require "spec.support.web.browser"
local http = require "spec.support.web.http"
local nginx = require "spec.support.web.nginx"
local scratch = require "spec.support.scratch"
local vitrine = require "vitrine"

describe("the InstantSearch back end", function()
  local server

  setup(function() server = nginx.storefront() end)
  teardown(function() server:stop() end)

  it("lets any origin read its errors, and takes a chunked body that nginx keeps in a file", function()
    local function curl(words)
      return (scratch.run(("%s -i %s '%s/1/indexes/*/queries'"):format(http.CURL, words, server.url)))
    end
    assert.matches('^HTTP/1.1 400.*Access%-Control%-Allow%-Origin: %*.*"message":"the body is not JSON', curl("-d '{'"))
    assert.matches("^HTTP/1.1 204.*Access%-Control%-Allow%-Headers", curl("-X OPTIONS"))
    scratch.write(server.folder .. "/long", (" "):rep(200000))
    assert.matches('413.*"message":"the body has more than',
      curl("-H 'Transfer-Encoding: chunked' --data-binary @" .. scratch.quote(server.folder .. "/long")))
  end)

  it("serves stock widgets in a #browser", function()
    local folder = scratch.run("pwd"):gsub("\n$", "") .. "/build/instantsearch"
    local printed, status = scratch.run("folder=" .. scratch.quote(folder) .. [[;
      mkdir -p "$folder" && cd examples/instantsearch && cp .npmrc *.* "$folder" && cd "$folder" &&
      npm install --prefer-offline --ignore-scripts --no-audit --no-fund 2>&1]])
    assert.equal(0, status, printed)
    local page = browser.open()
    finally(function() page:close() end)

    local function await(selector, ...)
      page:await(("JSON.stringify([...document.querySelectorAll(%q)].slice(0, %d).map(e => e.textContent)) === %q")
        :format(selector, select("#", ...), vitrine.encode { ... }))
    end
    local function await_total(total)
      page:await(("parseInt(document.querySelector('#stats').textContent) === %d"):format(total))
    end

    page:visit(("file://%s/index.html?port=%s"):format(folder, server.url:match("%d+$")))
    await_total(60)
    await("#size .ais-RefinementList-labelText", "S", "M", "L")
    await("#price .rheostat-tooltip", "14", "649")
    page:click("#pages .ais-Pagination-item--nextPage a")
    await("#hits h2", "Drift 200 down bag")
    page:click("#sort option[value=product_price_desc]")
    await("#hits .price", "649.00", "579.00")

    page:click("#categories a") -- Camping
    await("#categories .ais-HierarchicalMenu-list--child .ais-HierarchicalMenu-count", "9", "11", "8")
    page:click("#categories .ais-HierarchicalMenu-list--child li:last-child a") -- Tents
    await_total(8)
    page:click("#brand input[value=Brackenfell]")
    await_total(3)
    await("#brand .ais-RefinementList-count", "3", "2", "1")
    page:click("#brand input[value=Tarnwick]")
    await_total(5)
    page:click("#color input[value=Green]")
    await("#hits .price", "319.00", "289.00", "229.00")
    await("#price .rheostat-tooltip", "229", "319")
    page:drag("#price .rheostat", 0.995, 0.5)
    await_total(1)

    page:visit(page:location())
    page:type("#search input", "oblaka ten")
    await("#hits li:first-child mark", "tent", "Oblaka")
    page:visit(page:location())
    page:type("#search input", "porch")
    await("#hits .description mark", "porch")
    page:visit(page:location())
    page:await("document.querySelector('#brand input[type=search]')")
    page:type("#brand input[type=search]", "son")
    await("#brand mark", "Sons")
    assert.equal("Sedlo & Sons", page:text("#brand .ais-RefinementList-labelText"))
  end)
end)
