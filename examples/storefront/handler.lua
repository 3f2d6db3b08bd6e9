-- The shop's only contact with nginx: from a request to a page's data, and from that to HTML or JSON.
local pages = require "storefront.pages"
local resty = require "vitrine.resty"
local view = require "storefront.view"
local vitrine = require "vitrine"

local mirror = os.getenv("MIRROR")
local shop = resty.shared(assert(os.getenv("CATALOG"), "CATALOG is not set"), {
  read_only = true,
  mirror = mirror ~= "" and mirror or nil,
})

--- The failures that are the visitor's to read. Any other is logged.
local STATUS = { bad_argument = 400, no_page = 404 }

local function page_at(path, is_listing)
  local catalog, message, code = shop:get()
  if not catalog then
    return nil, message, code
  end
  return (is_listing and pages.listing_at or pages.at)(catalog, path, (ngx.req.get_uri_args(0)))
end

local handler = {}

function handler.start()
  shop:start()
end

--- Each page is also there as JSON, under /api; and only its products and counts under /api/list.
function handler.serve()
  local api_path = ngx.var.uri:match("^/api(/.*)")
  local listed_path = ngx.var.uri:match("^/api/list(/.*)")
  local page, message, code = page_at(listed_path or api_path or ngx.var.uri, listed_path)
  if not page then
    if not STATUS[code] then
      ngx.log(ngx.ERR, code, ": ", message)
      message, code = "the shop cannot answer just now", "unavailable"
    end
    ngx.status = STATUS[code] or 503
    page = { kind = "error", error = { code = code, message = message } }
  end
  local body = type(page) == "string" and page or api_path and vitrine.encode(page) or view.render(page)
  ngx.header["Content-Type"] = api_path and "application/json" or "text/html; charset=utf-8"
  ngx.header["Content-Length"] = #body
  ngx.print(body)
end

return handler
