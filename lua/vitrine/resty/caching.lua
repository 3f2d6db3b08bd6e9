-- A response's `freshness` as the headers of HTTP's caching.
local expect = require "vitrine.expect"

local caching = {}

--- `os.time` reads both as local times, so the zone cancels out.
local function seconds_until(moment)
  local year, month, day, hour, min, sec = moment:match("^(%d+)%-(%d+)%-(%d+)T(%d+):(%d+):(%d+)")
  local now = os.date("!*t") --[[@as osdateparam]]
  return os.time { year = year, month = month, day = day, hour = hour, min = min, sec = sec, isdst = false }
    - os.time(now)
end

--- The headers of a page that was made from one response.
---@param freshness { tag: string, valid_until: string? }
---@param longest integer for how many seconds after a commit a cache may still serve the page
---@param edition string? changes with whatever else the page depends on, such as its templates
---@return string etag
---@return string cache_control
function caching.headers(freshness, longest, edition)
  expect.argument("cache_headers", 1, freshness, "table")
  expect.key("cache_headers", 2, longest)
  local seconds = freshness.valid_until and math.min(longest, seconds_until(freshness.valid_until)) or longest
  return ('W/"%s%s"'):format(freshness.tag, edition and "-" .. edition or ""),
    ("max-age=%d"):format(math.max(seconds, 0))
end

--- Whether the client has that version, so that a 304 will do.
---@param etag string
---@param if_none_match string? the request's header
---@return boolean
function caching.is_cached(etag, if_none_match)
  expect.argument("is_cached", 1, etag, "string")
  return if_none_match ~= nil and (if_none_match == "*" or if_none_match:find(etag:match('".*'), 1, true) ~= nil)
end

return caching
