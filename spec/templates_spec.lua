local html = require "vitrine.resty.html"
local templates = require "vitrine.resty.templates"

local function rendered(source, data, ui)
  return templates.renderer { page = source }("page", data, ui)
end

describe("a template", function()
  it("escapes the five signs, and keeps every other byte", function()
    local entities = { ["&"] = "&amp;", ["<"] = "&lt;", [">"] = "&gt;", ['"'] = "&quot;", ["'"] = "&#39;" }
    local render = templates.renderer { page = "[{{ it }}]{{ it }}" }
    for byte = 0, 255 do
      local sign = string.char(byte)
      local text = sign .. ("a"):rep(byte % 40) .. sign .. sign .. "<"
      local expected = text:gsub(".", entities)
      assert.is_true(render("page", text) == "[" .. expected .. "]" .. expected, byte)
    end
    assert.equal(("&lt;"):rep(100000), html.escape(("<"):rep(100000)))
  end)

  it("writes numbers as Lua does, and nothing for nil and false", function()
    for _, value in ipairs { 0, -7, 2 ^ 31, 99999999999999, 1e14, 2 ^ 53, 1e100, 0.5, -math.huge, 12.0, true } do
      assert.equal(tostring(value), rendered("{{ it }}", value))
    end
    assert.equal("abc", rendered("a{{ nil }}b{{ false }}{{ (function() end)() }}c"))
  end)

  it("writes its own text as it is", function()
    assert.equal('"\\\n\\n%s\r1\n2', rendered('"\\\n\\n%s\r{{ 1 }}\n  {% do %}\n  {{ 2 }}{% end %}\n'))
    assert.equal("\na", rendered "\n  a")
    assert.error_matches(function() rendered "a\0b" end, "page: a template cannot hold a NUL byte")
  end)

  it("names the line of an error among values", function()
    assert.matches("^page:4:", select(2, pcall(rendered, "a\n{{ 1 }}\n{{ 2 }}\n{{ it.x }}\n{% do end %}")))
    assert.matches("^page:3:", select(2, pcall(rendered, "a\n{{ 1 }}\n{% local _ = it.x %}")))
  end)

  it("can be rendered within another, as text or as markup", function()
    local render, fragment = templates.renderer {
      outer = "{{ it }}{{ ui.render('inner', it) }}{{ ui.fragment('inner', it) }}", inner = "<b>{{ it }}</b>" }
    assert.equal("&amp;&lt;b&gt;&amp;amp;&lt;/b&gt;<b>&amp;</b>",
      render("outer", "&", { render = render, fragment = fragment }))
  end)
end)
