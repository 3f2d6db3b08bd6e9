-- A whole shop as one nginx handler, and its only contact with nginx. docs/storefront.md is the manual.
require "vitrine.build"

local expect = require "vitrine.expect"
local files = require "vitrine.shop.files"
local resty = require "vitrine.resty"
local site = require "vitrine.shop.site"

local shop = {}

local POLICY = "default-src 'self'; img-src 'self' https: http:; base-uri 'none'; form-action 'self'"
local NOT_ALLOWED = { status = 405, type = "text/plain", body = "Use GET or HEAD.\n", allow = "GET, HEAD" }

--- nginx's own `uri` has merged the slashes, which a code may have side by side.
local function read_path()
  local target = ngx.var.request_uri
  local path = target:sub(1, (target:find("?", 1, true) or 0) - 1)
  return path:find("%", 1, true) and ngx.unescape_uri((path:gsub("%+", "%%2B"))) or path
end

--- A crowded page sends its query string in parts; see view.lua.
local function read_arguments()
  local arguments = ngx.req.get_uri_args(0)
  local parts = arguments.part
  return type(parts) == "table" and ngx.decode_args(("%s&%s"):format(parts[1], parts[2]), 0) or arguments
end

---@param reply vitrine.shop.Reply
local function send(reply)
  local header = ngx.header
  ngx.status, header["Cache-Control"] = reply.status, reply.cache_control
  if reply.etag then
    header["ETag"] = reply.etag
  elseif reply.location or reply.allow then
    header["Location"], header["Allow"] = reply.location, reply.allow
  end
  if reply.problem then
    ngx.log(ngx.ERR, reply.problem)
  end
  if not reply.body then
    return ngx.send_headers() -- `ngx.exit` would drop the ETag of a 304
  end
  header["Content-Type"], header["Content-Length"] = reply.type, #reply.body
  header["X-Content-Type-Options"] = "nosniff"
  if reply.type ~= "application/json" then
    header["Content-Security-Policy"] = POLICY
  end
  ngx.print(reply.body)
end

--- This call opens nothing, so it may stand in `init_by_lua`.
---@param shared vitrine.resty.Shared
---@param profile vitrine.resty.Profile? the default one, if it is left out
---@return fun() handler for the `content_by_lua_block` of `location /`
function shop.new(shared, profile)
  expect.argument("new", 1, shared, "table")
  profile = profile or resty.profile()
  expect.argument("new", 2, profile, "table")
  local pages = site.new(profile)
  return function()
    local method, path, var = ngx.req.get_method(), read_path(), ngx.var
    if method ~= "GET" and method ~= "HEAD" then
      return send(NOT_ALLOWED)
    elseif files.static[path] then
      return send(files.static[path])
    end
    local request = {
      path = path,
      arguments = read_arguments(),
      headers = profile.has_customers and ngx.req.get_headers() or nil,
      origin = var.scheme .. "://" .. (var.http_host or var.server_addr),
      if_none_match = var.http_if_none_match,
    }
    local catalog, message, code = shared:get()
    return send(catalog and pages:respond(catalog, request) or site.failure(nil, request, message, code))
  end
end

return expect.no_more_arguments(shop)
