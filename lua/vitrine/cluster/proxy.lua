-- libcurl takes a proxy from the environment. One that is meant for the internet cannot reach this machine's loopback.
local address = require "vitrine.cluster.address"

local proxy = {}

--- In the order in which libcurl looks. It never reads HTTP_PROXY.
local VARIABLES = {
  http = { "http_proxy", "all_proxy", "ALL_PROXY" },
  https = { "https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY" },
}

---@param base string
---@return boolean
function proxy.is_bypassed(base)
  local host = base:match("//(%b[])") or base:match("//([^:/]*)"):lower()
  return host == "[::1]" or host:find("^127%.%d+%.%d+%.%d+$") ~= nil or ("." .. host):find("%.localhost$") ~= nil
end

--- What to add to a message about a failure to reach a host: which proxy was in the way, if any.
---@param base string
---@return string
function proxy.remark(base)
  for _, name in ipairs(not proxy.is_bypassed(base) and VARIABLES[base:match("^%a+")] or {}) do
    local url = os.getenv(name) or ""
    if url ~= "" then
      local exception = (os.getenv("no_proxy") or os.getenv("NO_PROXY")) and ", unless no_proxy lists the host" or ""
      return (" (through the proxy %s of %s%s)"):format(address.shown(url):gsub("^.*@", ""), name, exception)
    end
  end
  return ""
end

return proxy
