-- Takes a URL apart. What it gives back never holds the password, but for the field of that name.
local failure = require "vitrine.failure"

local address = {}

local LONGEST_NAME = 200

---@class vitrine.cluster.Address
---@field base string scheme, host, port and any path before the name
---@field username string?
---@field password string?

local function unescape(text)
  return (text:gsub("%%(%x%x)", function(digits) return string.char(tonumber(digits, 16)) end))
end

---@param location string
---@return boolean
function address.is_url(location)
  return location:find("^%a[%w+.-]*://") ~= nil
end

--- The location without credentials.
---@param location string
---@return string
function address.shown(location)
  return (location:gsub("^(%a[%w+.-]*://).*@", "%1"):gsub("^(%a[%w+.-]*://[^?#]*)[?#].*", "%1"))
end

--- Raises a failure.
---@param url string
---@return vitrine.cluster.Address
function address.of_host(url)
  local scheme, rest = url:match("^(%a+)://(.*)$")
  local credentials, place = (rest or ""):match("^(.*)@(.*)$")
  place = (place or rest or ""):gsub("/+$", "")
  scheme = scheme and scheme:lower()
  if (scheme ~= "http" and scheme ~= "https") or not place:find("^[%w%[_]") or place:find("[%c ?#\\]") then
    failure.raise(address.shown(url) .. ": the URL of a cluster is http[s]://host[:port], with no query",
      "invalid_file")
  end
  local username, password = (credentials or ""):match("^([^:]+):?(.*)$")
  return { base = scheme .. "://" .. place, username = username and unescape(username),
    password = username and password ~= "" and unescape(password) or nil }
end

--- Raises a failure.
---@param url string
---@return vitrine.cluster.Address cluster
---@return string name
function address.of_catalog(url)
  local whole = address.of_host(url)
  local base, name = whole.base:match("^(%a+://.+)/([^/]+)$")
  if not name then
    failure.raise(whole.base .. ": the URL lacks the catalog's name, as in " .. whole.base .. "/shop", "invalid_file")
  elseif not name:find("^[a-z0-9][a-z0-9_.-]*$") or #name > LONGEST_NAME then
    failure.raise(("%s: a catalog's name has up to %d of a-z, 0-9, '_', '.' and '-', and begins with a letter or digit")
      :format(whole.base, LONGEST_NAME), "invalid_file")
  end
  whole.base = base
  return whole, name
end

return address
