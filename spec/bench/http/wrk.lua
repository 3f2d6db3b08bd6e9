-- Requests a second under wrk.
local scratch = require "spec.support.scratch"

local wrk = { CONNECTIONS = 64, SECONDS = 8 } -- nginx gives a worker 16 connections in a row

--- `line_of` turns a case into a line for requests.lua.
function wrk.rate(folder, url, cases, line_of)
  local lines = {}
  for i, case in ipairs(cases) do lines[i] = line_of(case) .. "\n" end
  local list, printed = scratch.write(folder .. "/requests.txt", table.concat(lines)), nil
  for _, seconds in ipairs { 1, wrk.SECONDS } do
    printed = scratch.run(("wrk -t1 -c%d -d%d --timeout 60 -s spec/bench/http/requests.lua %s -- %s")
      :format(wrk.CONNECTIONS, seconds, url, scratch.quote(list)))
  end
  assert(not printed:find "Non%-2xx" and not printed:find "Socket errors", printed)
  return tonumber(printed:match "Requests/sec:%s*(%S+)")
end

return wrk
