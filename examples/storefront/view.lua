-- A page's data as HTML.
local template = require "storefront.template"
local wording = require "storefront.wording"

local FOLDER = debug.getinfo(1, "S").source:match("^@(.*)/")

local function read(name)
  local file = assert(io.open(FOLDER .. "/" .. name))
  local text = file:read("*a")
  file:close()
  return text
end

local sources = {}
for name in ("page category filter slider menu paging product picture price error"):gmatch("%S+") do
  sources[name] = read("templates/" .. name .. ".html")
end
local render = template.renderer(sources)

--- The demo has no photographs, so its products show a drawing for their category.
local DRAWINGS = {}
for category in read("static/drawings.svg"):gmatch('id="(.-)"') do
  DRAWINGS[category] = true
end

local view = {}

---@param page table
---@return string html
function view.render(page)
  local ui = wording.new(page.language, page.currency)
  ui.drawings = DRAWINGS
  return render("page", page, ui)
end

return view
