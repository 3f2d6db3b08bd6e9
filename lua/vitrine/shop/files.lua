-- The templates and static files, which are installed beside this one. They are read once.
local FOLDER = debug.getinfo(1, "S").source:match("^@(.*)/")

local TYPES = { css = "text/css", js = "text/javascript", svg = "image/svg+xml" }

local function read(name)
  local file = assert(io.open(FOLDER .. "/" .. name))
  local text = file:read("*a")
  file:close()
  return text
end

local files = {
  ---@type table<string, string> by name
  templates = { sitemap = read("templates/sitemap.xml") },
  ---@type table<string, vitrine.shop.Reply> by path
  static = {},
}

for name in ([[page search suggestions category results card filter group slider menu paging product picker picture
  price error]]):gmatch("%S+") do
  files.templates[name] = read("templates/" .. name .. ".html")
end

for name, extension in ([[shop.css shop.js in-place.js sheet.js suggestions.js icon.svg
  drawings.svg]]):gmatch("(%S+%.(%a+))") do
  files.static["/static/" .. name] =
    { status = 200, type = TYPES[extension], body = read("static/" .. name), cache_control = "max-age=300" }
end

return files
