-- Text into HTML. A string is always text; only what this module has built is markup, which templates write as it is.
local core = require "vitrine.core"
local expect = require "vitrine.expect"

local html = {}

---@class vitrine.resty.Markup
---@field package html string
local Markup = {}

function Markup:__tostring()
  return self.html
end

local function as_html(value)
  return getmetatable(value) == Markup and value.html or html.escape(tostring(value))
end

--- `pieces` has patterns, each followed by a value for each NUL in it. Only a pattern is HTML.
---@param pieces table
---@param count integer
---@return string
function html.join(pieces, count)
  return (assert(core.join_html(pieces, count, as_html)))
end

--- Any value as HTML, within an element or a quoted attribute. nil and false are nothing.
---@return string
function html.escape(value)
  return html.join({ "\0", value }, 2)
end

--- The same as `join`, for a template to write as it is.
---@param pieces table
---@param count integer
---@return vitrine.resty.Markup
function html.markup(pieces, count)
  return setmetatable({ html = html.join(pieces, count) }, Markup)
end

local function add(pieces, pattern, value)
  pieces[#pieces + 1] = pattern
  pieces[#pieces + 1] = value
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
      add(out, "\0", node)
    elseif not DROPPED[node.tag] then
      local tag = KEPT[node.tag]
      local href = tag == "a" and html.safe_url(node.attributes.href)
      add(out, href and '<a href="\0" rel="nofollow">' or tag and "<" .. tag .. ">", href or nil)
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
  local pieces = write_safely(assert(core.parse_html(body)), {})
  return html.markup(pieces, #pieces)
end

--- A text with `<mark>` around the words that a search matched.
---@param text string
---@param highlights { from: integer, to: integer }[]? a record's, for that field
---@return vitrine.resty.Markup
function html.highlighted(text, highlights)
  expect.argument("highlighted", 1, text, "string")
  local out, at = {}, 1
  for _, word in ipairs(highlights or {}) do
    add(out, "\0", text:sub(at, word.from - 1))
    add(out, "<mark>\0</mark>", text:sub(word.from, word.to))
    at = word.to + 1
  end
  add(out, "\0", text:sub(at))
  return html.markup(out, #out)
end

--- The `<script>` from which search engines read a value of schema.org.
---@param value table
---@return vitrine.resty.Markup
function html.structured_data(value)
  expect.argument("structured_data", 1, value, "table")
  local json = assert(core.encode(value)):gsub("<", "\\u003c")
  return html.markup({ '<script type="application/ld+json">' .. json .. "</script>" }, 1)
end

return html
