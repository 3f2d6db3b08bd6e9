-- A page's data as HTML.
local files = require "vitrine.shop.files"
local resty = require "vitrine.resty"
local schema_org = require "vitrine.shop.schema_org"
local wording = require "vitrine.shop.wording"

local render = resty.templates(files.templates)

--- A product with no photo shows the drawing for its category.
local DRAWINGS = {}
for category in files.static["/static/drawings.svg"].body:gmatch('id="(.-)"') do
  DRAWINGS[category] = true
end

--- The other kinds of page stand in the frame of page.html.
local UNFRAMED = { suggestions = true, sitemap = true }

--- Hundreds of ticks in each link would make a page of megabytes. So a crowded page has them once, in a form, and its
--- links become buttons of that form, which add the other arguments.
local function with_buttons_for_links(html)
  return (html:gsub('<a href="([^"#]*)#ticks%??([^"#]*)[^"]*"(.-)</a>',
    '<button form="ticks" formaction="%1" name="part" value="%2"%3</button>'))
end

local view = {}

---@param page table
---@param origin string such as "https://shop.example", for the URLs that must be whole
---@return string html
function view.render(page, origin)
  local ui = wording.new(page.language, page.currency)
  ui.drawings, ui.origin, ui.highlighted, ui.safe_html = DRAWINGS, origin, resty.highlighted, resty.safe_html
  ui.structured_data = page.kind == "product" and resty.structured_data(schema_org.product(page, origin))
  local html = render(UNFRAMED[page.kind] and page.kind or "page", page, ui)
  return page.omitted_ticks and with_buttons_for_links(html) or html
end

return view
