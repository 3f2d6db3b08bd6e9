-- Requests through curl.
local scratch = require "spec.support.scratch"

--- curl hangs under the sanitizers' runtime, which `make sanitize` preloads.
local http = { CURL = "env -u LD_PRELOAD curl -q --silent --show-error --noproxy '*' --globoff --path-as-is" }

--- Returns `{ status, type, body }`. `body` is JSON to send.
function http.request(method, url, body)
  local data = body and "-H 'Content-Type: application/json' --data-binary " .. scratch.quote(body) or ""
  local output, failed = scratch.run(("%s --max-time 120 -X %s %s -w '\\n%%{http_code} %%{content_type}' %s 2>&1")
    :format(http.CURL, method, data, scratch.quote(url)))
  assert(failed == 0, output)
  local text, status, content_type = output:match("^(.*)\n(%d+) ([^\n]*)$")
  return { status = tonumber(status), type = content_type, body = text }
end

return http
