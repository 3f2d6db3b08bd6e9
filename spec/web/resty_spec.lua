-- The parts of vitrine.resty that make a page.
local resty = require "vitrine.resty"

describe("templates", function()
  local render = resty.templates {
    list = "<ul>\n  {% for _, item in ipairs(it) do include('item', item) end %}\n</ul>",
    item = '<li title="{{ ui.title }}">{{ it }}</li>',
    broken = "{% local a = 1 %}\n  text\n{{ it.no.such }}",
    lost = "{% include('gone', it) %}",
  }

  it("escape every value but markup that the library made", function()
    local forged = setmetatable({ html = "<b>" }, { __tostring = function() return "<i>" end })
    assert.equal([[<ul>
<li title="&quot;&#39;">&lt;&amp;&gt;</li><li title="&quot;&#39;">12</li><li title="&quot;&#39;">&lt;i&gt;</li></ul>]],
      render("list", { "<&>", 12, forged }, { title = [["']] }))
    assert.equal('<li title=""><em>a</em></li>', render("item", resty.safe_html "<i>a</i>", { title = false }))
  end)

  it("name the place of an error, and work after one", function()
    assert.matches("^broken:3:", select(2, pcall(render, "broken", {})))
    assert.equal("lost:1: there is no template 'gone'", select(2, pcall(render, "lost")))
    assert.error_matches(function() resty.templates { open = "{{ it" } end, "open: a tag is never closed")
    assert.equal("<ul>\n</ul>", render("list", {}))
  end)
end)

describe("safe_html", function()
  for _, case in ipairs {
    { "", "" },
    { "Žluť & 5 > 4\nnext", "Žluť &amp; 5 &gt; 4\nnext" },
    { "<P STYLE='x' onclick=go()>a<BR>b &eacute;&lt;", "<p>a<br>b é&lt;</p>" },
    { "<div><span><b>a</div></section>b", "<p><strong>a</strong></p>b" },
    { "a<script>b</script><style>c</style><!-- d --><svg><a>e</a></svg><img src=x onerror=f>", "a" },
    { "<a href='https://a.example/?b=\"c\"&d'>e</a>",
      '<a href="https://a.example/?b=&quot;c&quot;&amp;d" rel="nofollow">e</a>' },
    { "<a href=' java&#115;cript:a'>b</a><a href='data:text/html,a'>c</a><a href>d</a>", "<a>b</a><a>c</a><a>d</a>" },
    { '<meta charset="latin1">ž\0a', "ž a" },
    { "<table><tr><td>a</td></tr></table>", "<table><tr><td>a</td></tr></table>" },
  } do
    it(("gives %q"):format(case[2]), function() assert.equal(case[2], tostring(resty.safe_html(case[1]))) end)
  end

  it("ends at a depth that no description has, and closes what it opened", function()
    local html = tostring(resty.safe_html("a" .. ("<ul>"):rep(100000) .. "b"))
    assert.equal(select(2, html:gsub("<ul>", "")), select(2, html:gsub("</ul>", "")))
    assert.matches("^a<ul>", html)
    assert.is_true(#html < 3000)
  end)
end)

describe("other markup", function()
  it("marks the words that matched", function()
    assert.equal("&lt;<mark>Žlutý</mark> <mark>a&amp;b</mark>!",
      tostring(resty.highlighted("<Žlutý a&b!", { { from = 2, to = 8 }, { from = 10, to = 12 } })))
  end)

  it("keeps structured data within its script", function()
    assert.equal([[<script type="application/ld+json">{"name":"\u003c/script>"}</script>]],
      tostring(resty.structured_data { name = "</script>" }))
  end)

  it("takes only URLs of the web", function()
    for _, url in ipairs { "/a.jpg", "HTTPS://a.example/b" } do assert.equal(url, resty.safe_url(url)) end
    for _, url in ipairs { "javascript:a//https://", "data:image/svg+xml,a", "", 5 } do
      assert.is_nil(resty.safe_url(url))
    end
  end)
end)

describe("cache_headers", function()
  it("let a page be kept until its prices change, but no longer than is allowed", function()
    local function seconds(offset)
      local freshness = { tag = "ab", valid_until = os.date("!%Y-%m-%dT%H:%M:%SZ", os.time() + offset) }
      return tonumber(select(2, resty.cache_headers(freshness, 600)):match("^max%-age=(%d+)$"))
    end
    assert.near(300, seconds(300), 60)
    assert.same({ 600, 0 }, { seconds(86400 * 200), seconds(-5) })
    assert.same({ 'W/"ab-7"', "max-age=60" }, { resty.cache_headers({ tag = "ab" }, 60, "7") })
  end)

  it("are matched as If-None-Match asks", function()
    assert.same({ true, true, true, false, false }, {
      resty.is_cached('W/"ab"', '"x", W/"ab"'), resty.is_cached('W/"ab"', '"ab"'), resty.is_cached('W/"ab"', "*"),
      resty.is_cached('W/"ab"', 'W/"abc"'), resty.is_cached('W/"ab"', nil) })
  end)
end)

describe("a picker", function()
  local function variant(colour, size, sold_out)
    return { name = colour .. " " .. (size or "-"), options = { colour = colour, size = size, fit = "slim" },
      sold_out = sold_out }
  end
  local variants = { variant("red", "S"), variant("red", "M"), variant("blue", "L", true), variant("blue", "M"),
    variant("green", "L", true), variant("green", nil) }

  local function leads(current)
    local rows = {}
    for index, row in ipairs(resty.picker(variants, { "colour", "fit", "size" }, current)) do
      rows[index] = { row.option }
      for _, choice in ipairs(row.choices) do
        table.insert(rows[index], choice.variant.name .. (choice.current and "*" or ""))
      end
    end
    return rows
  end

  it("offers what exists, keeps the size where it can, and else prefers what is in stock", function()
    assert.same({ { "colour", "red M*", "blue M", "green -" }, { "size", "red S", "red M*" } }, leads(variants[2]))
    assert.same({ { "colour", "red S", "blue L", "green L*" }, { "size", "green L*", "green -" } }, leads(variants[5]))
  end)
end)
