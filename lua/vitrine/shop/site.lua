-- From a request to its reply: a page as HTML or JSON, with its status and what caches may do. It needs no server.
local core = require "vitrine.core"
local pages = require "vitrine.shop.pages"
local present = require "vitrine.shop.present"
local resty = require "vitrine.resty"
local setup = require "vitrine.shop.setup"
local view = require "vitrine.shop.view"
local visit = require "vitrine.shop.visit"

local site = {}

local HTML, JSON = "text/html; charset=utf-8", "application/json"
local MAX_AGE = 10
--- No header tells a cache who is a customer, so in a shop that has any, it must not share even the public pages.
local PRIVATE = "private, no-cache"
--- A reload may bring new code and templates, so it ends every ETag.
local LOADED = ("%x"):format(os.time())
--- The failures that are the visitor's to read. Any other is logged.
local STATUS = { bad_argument = 400, no_page = 404 }
local ROBOTS = "User-agent: *\nDisallow: /api/\nSitemap: %s/sitemap.xml\n"

local NONE = {}

---@class vitrine.shop.Request
---@field path string decoded
---@field arguments table? as `ngx.req.get_uri_args` gives them
---@field headers table? for the profile's `customer`
---@field origin string? such as "https://shop.example", unless the profile has one
---@field if_none_match string?

---@class vitrine.shop.Reply
---@field status integer
---@field type string?
---@field body string?
---@field etag string?
---@field cache_control string?
---@field location string?
---@field allow string?
---@field problem string? for the log

---@class vitrine.shop.Site
---@field package profile vitrine.resty.Profile
---@field package shop vitrine.shop.Setup? for the settings that the profile last came to
local Site = {}
Site.__index = Site

--- The reply that tells of a failure.
---@param here vitrine.shop.Visit? as much of the visitor's language and prices as could be made out
---@param request vitrine.shop.Request
---@return vitrine.shop.Reply
function site.failure(here, request, message, code)
  local reply = { status = STATUS[code] or 503, cache_control = "no-store" }
  if not STATUS[code] then
    reply.problem, message, code = code .. ": " .. message, "the shop cannot answer just now", "unavailable"
  end
  local failure, language = { code = code, message = message }, (request.arguments or NONE).lang
  if request.path:sub(1, 5) == "/api/" then
    reply.type, reply.body = JSON, core.encode { kind = "error", error = failure }
  else
    local page = here and present.frame(here, "error", {})
      or { kind = "error", language = type(language) == "string" and language:match("^%a%a") or nil }
    page.error, page.switches = failure, nil
    reply.type, reply.body = HTML, view.render(page, "")
  end
  return reply
end

--- After a bad argument there is still a visit, for the page that says so.
---@param self vitrine.shop.Site
---@param request vitrine.shop.Request
---@return vitrine.shop.Visit? here, string? message, string? code
local function begin(self, catalog, request, path, is_html)
  local settings, message, code = self.profile:resolve(catalog)
  if not settings then
    return nil, message, code
  elseif not (self.shop and self.shop.settings == settings) then
    self.shop = setup.new(settings)
  end
  local shop, arguments = self.shop --[[@as vitrine.shop.Setup]], request.arguments or NONE
  local customer = self.profile.has_customers
    and self.profile:customer(settings, { headers = request.headers or {}, arguments = arguments }) or settings.everyone
  local chosen, complaint, refusal = shop.form:read(arguments)
  chosen = chosen or shop.form:read { lang = arguments.lang, currency = arguments.currency }
    or shop.form:read { lang = arguments.lang } or assert(shop.form:read(NONE))
  return visit.new(catalog, shop, customer, path, chosen, is_html), complaint, refusal
end

--- A page's data, as /api gives it. Fails with `bad_argument`, `no_page`, or a code of the catalog's.
---@param catalog vitrine.Catalog
---@param request vitrine.shop.Request
---@return table? page, string? message, string? code
function Site:page(catalog, request)
  local here, message, code = begin(self, catalog, request, request.path, false)
  if not here or message then
    return nil, message, code
  end
  return pages.data(here, request.path)
end

---@param here vitrine.shop.Visit
local function edition_of(here)
  local customer, edition = here.customer, here.shop.settings.edition
  return not customer.is_personal and edition
    or core.digest(("%s %s %s %s"):format(edition, here.language, here.currency, core.encode(customer.lists)))
end

---@param self vitrine.shop.Site
---@param here vitrine.shop.Visit
---@param request vitrine.shop.Request
---@return vitrine.shop.Reply
local function page_reply(self, here, request, page)
  local redirect = here.is_html and page.search and page.search.redirect
  if redirect then
    return { status = 302, location = redirect, type = HTML, body = "", cache_control = "no-store" }
  end
  local etag, cache_control = resty.cache_headers(here.freshness, MAX_AGE, LOADED .. edition_of(here))
  local reply = { status = 200, etag = etag, cache_control = self.profile.has_customers and PRIVATE or cache_control }
  local origin = here.shop.settings.origin or request.origin or ""
  if resty.is_cached(etag, request.if_none_match) then
    reply.status = 304
  elseif here.is_html then
    reply.type, reply.body = page.kind == "sitemap" and "application/xml" or HTML, view.render(page, origin)
  else
    reply.type, reply.body = JSON, assert(core.encode(page))
  end
  return reply
end

--- Each page is also there as JSON: its data under /api, and the engine's own text under /api/response.
---@param catalog vitrine.Catalog
---@param request vitrine.shop.Request
---@return vitrine.shop.Reply
function Site:respond(catalog, request)
  local path = request.path
  local is_api, is_response = path:sub(1, 5) == "/api/", path:sub(1, 14) == "/api/response/"
  path = is_response and path:sub(14) or is_api and path:sub(5) or path
  local here, message, code = begin(self, catalog, request, path, not is_api)
  if not here or message then
    return site.failure(here, request, message, code)
  elseif request.path == "/robots.txt" then
    local origin = here.shop.settings.origin or request.origin or ""
    return { status = 200, type = "text/plain", body = ROBOTS:format(origin) }
  end
  local answer
  answer, message, code = (is_response and pages.response or pages.data)(here, path)
  if not answer then
    return site.failure(here, request, message, code)
  elseif is_response then
    local cache_control = self.profile.has_customers and PRIVATE or "no-cache"
    return { status = 200, type = JSON, body = answer, cache_control = cache_control }
  end
  return page_reply(self, here, request, answer)
end

---@param profile vitrine.resty.Profile
---@return vitrine.shop.Site
function site.new(profile)
  return setmetatable({ profile = profile }, Site)
end

return site
