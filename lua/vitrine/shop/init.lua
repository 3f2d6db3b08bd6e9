-- The shop's only contact with nginx: from a request to a page's data, and from that to HTML or JSON.
local pages = require "vitrine.shop.pages"
local resty = require "vitrine.resty"
local view = require "vitrine.shop.view"
local vitrine = require "vitrine"

local ORIGIN, MAX_AGE = os.getenv "ORIGIN", 10
--- A reload may bring new code and templates, so it ends every ETag.
local LOADED = tostring(os.time())

--- The failures that are the visitor's to read. Any other is logged.
local STATUS = { bad_argument = 400, no_page = 404 }

local function send(content_type, body)
  ngx.header["Content-Type"] = content_type
  ngx.header["Content-Length"] = #body
  ngx.print(body)
end

local function origin()
  return ORIGIN or ngx.var.scheme .. "://" .. (ngx.var.http_host or ngx.var.server_addr)
end

--- A crowded page sends its query string in parts; see `view.render`.
local function read_arguments()
  local arguments = ngx.req.get_uri_args(0)
  local parts = arguments.part
  return type(parts) == "table" and ngx.decode_args(("%s&%s"):format(parts[1], parts[2]), 0) or arguments
end

--- Sets the headers for caches, and tells whether the visitor has this very page already.
local function is_cached(page)
  local caching = page.caching
  page.caching = nil -- it is for the headers alone
  if not caching then
    return false
  end
  local edition = ngx.crc32_short(LOADED .. caching.edition)
  local etag, cache_control = resty.cache_headers(caching.freshness, MAX_AGE, edition)
  ngx.header["ETag"], ngx.header["Cache-Control"] = etag, cache_control
  return resty.is_cached(etag, ngx.var.http_if_none_match)
end

local function failure(code, message)
  if not STATUS[code] then
    ngx.log(ngx.ERR, code, ": ", message)
    message, code = "the shop cannot answer just now", "unavailable"
  end
  ngx.status, ngx.header["Cache-Control"] = STATUS[code] or 503, "no-store"
  return { code = code, message = message }
end

local POLICY = "default-src 'self'; img-src 'self' https: http:; base-uri 'none'; form-action 'self'"
local STATIC = {}
for name, content_type in pairs { ["shop.css"] = "text/css", ["icon.svg"] = "image/svg+xml",
  ["drawings.svg"] = "image/svg+xml", ["shop.js"] = "text/javascript", ["in-place.js"] = "text/javascript",
  ["suggestions.js"] = "text/javascript" } do
  STATIC["/static/" .. name] = { type = content_type, body = view.read("static/" .. name) }
end

local AS_JSON_TEXT = { list = pages.listing_at, response = pages.response_at }

--- Each page is also there as JSON: its data under /api, and the engine's own text under /api/list and /api/response.
local function serve(shop)
  local path, arguments = ngx.var.uri, read_arguments()
  ngx.header["Content-Security-Policy"], ngx.header["X-Content-Type-Options"] = POLICY, "nosniff"
  if ngx.req.get_method() ~= "GET" and ngx.req.get_method() ~= "HEAD" then
    return ngx.exit(ngx.HTTP_NOT_ALLOWED)
  elseif STATIC[path] then
    ngx.header["Cache-Control"] = "max-age=300"
    return send(STATIC[path].type, STATIC[path].body)
  elseif path == "/robots.txt" then
    return send("text/plain", ("User-agent: *\nDisallow: /api/\nSitemap: %s/sitemap.xml\n"):format(origin()))
  end
  local api_path, kind, rest = path:match("^/api(/.*)"), path:match("^/api/(%l+)(/.*)")
  local page
  local catalog, message, code = shop:get()
  if catalog and AS_JSON_TEXT[kind] then
    page, message, code = AS_JSON_TEXT[kind](catalog, rest, arguments)
  elseif catalog then
    page, message, code = pages.at(catalog, api_path or path, arguments, not api_path)
  end
  if not page then
    local error = failure(code, message)
    page = api_path and { kind = "error", error = error } or pages.failure(catalog, arguments, error)
  elseif not api_path and page.search and page.search.redirect then
    return ngx.redirect(page.search.redirect)
  elseif type(page) == "table" and is_cached(page) then
    return ngx.exit(ngx.HTTP_NOT_MODIFIED)
  end
  if api_path then
    return send("application/json", type(page) == "string" and page or vitrine.encode(page))
  end
  send(page.kind == "sitemap" and "application/xml" or "text/html; charset=utf-8", view.render(page, origin()))
end

local shop = {}

---@param shared vitrine.resty.Shared
---@return fun() handler for `content_by_lua_block`
function shop.new(shared)
  return function() return serve(shared) end
end

return shop
