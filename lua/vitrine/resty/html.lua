-- Text into HTML. A string is always text; only what this module has built is markup, which templates write as it is.
local core = require "vitrine.core"
local expect = require "vitrine.expect"
local memo = require "vitrine.resty.memo"

local html = {}

---@class vitrine.resty.Markup
---@field package html string
local Markup = {}

function Markup:__tostring()
  return self.html
end

---@return vitrine.resty.Markup
local function markup(text)
  return setmetatable({ html = text }, Markup)
end

local ENTITIES = { ["&"] = "&amp;", ["<"] = "&lt;", [">"] = "&gt;", ['"'] = "&quot;", ["'"] = "&#39;" }
local escaped = memo(function(text) return (text:gsub("[&<>\"']", ENTITIES)) end)

--- Any value as HTML, within an element or a quoted attribute. nil and false are nothing.
---@return string|number
function html.escape(value)
  local kind = type(value)
  if kind == "string" then
    return escaped(value)
  elseif kind == "number" then
    return value
  end
  return getmetatable(value) == Markup and value.html or value and escaped(tostring(value)) or ""
end

--- The URL if it is one of the web or a path from the root, so that it can run nothing; otherwise nil.
---@param url any
---@return string?
function html.safe_url(url)
  if type(url) == "string" and (url:sub(1, 1) == "/" or url:sub(1, 8):lower():find("^https?://")) then
    return url
  end
end

--- The tags that are kept, each as the tag that it becomes. Of any other, only the content is.
local KEPT = { div = "p", h1 = "h2", b = "strong", i = "em" }
for tag in ("p br a strong em u sub sup h2 h3 h4 h5 h6 ul ol li blockquote table tr th td"):gmatch("%S+") do
  KEPT[tag] = tag
end

--- Their content is not for reading.
local DROPPED = {}
for tag in ("script style template title noscript iframe object svg math textarea select"):gmatch("%S+") do
  DROPPED[tag] = true
end

local function write_safely(nodes, out)
  for _, node in ipairs(nodes) do
    if type(node) == "string" then
      out[#out + 1] = html.escape(node)
    elseif not DROPPED[node.tag] then
      local tag = KEPT[node.tag]
      local href = tag == "a" and html.safe_url(node.attributes.href)
      out[#out + 1] = href and ('<a href="%s" rel="nofollow">'):format(html.escape(href)) or tag and "<" .. tag .. ">"
      write_safely(node.children, out)
      out[#out + 1] = tag and tag ~= "br" and "</" .. tag .. ">" or nil
    end
  end
  return out
end

--- Someone else's HTML, such as a description, with only its text, its formatting and its links to the web.
---@param source string
---@return vitrine.resty.Markup
function html.safe_html(source)
  expect.argument("safe_html", 1, source, "string")
  -- Without a body, the parser would put bare text in a paragraph of its own.
  local body = "<body>" .. source:gsub("%z", " ")
  return markup(table.concat(write_safely(assert(core.parse_html(body)), {})))
end

--- A text with `<mark>` around the words that a search matched.
---@param text string
---@param highlights { from: integer, to: integer }[]? a record's, for that field
---@return vitrine.resty.Markup
function html.highlighted(text, highlights)
  expect.argument("highlighted", 1, text, "string")
  local out, at = {}, 1
  for _, word in ipairs(highlights or {}) do
    out[#out + 1] = html.escape(text:sub(at, word.from - 1))
    out[#out + 1] = "<mark>" .. html.escape(text:sub(word.from, word.to)) .. "</mark>"
    at = word.to + 1
  end
  return markup(table.concat(out) .. html.escape(text:sub(at)))
end

--- The `<script>` from which search engines read a value of schema.org.
---@param value table
---@return vitrine.resty.Markup
function html.structured_data(value)
  expect.argument("structured_data", 1, value, "table")
  local json = assert(core.encode(value)):gsub("<", "\\u003c")
  return markup('<script type="application/ld+json">' .. json .. "</script>")
end

return html
