-- For wrk: asks in turn for each path in the file that is its argument.
-- luacheck: globals init request wrk
local requests, turn = {}, 0

-- nginx closes idle connections on a reload, as HTTP allows. Browsers then send again, but wrk would count an error.
wrk.headers.Connection = "close"

function init(arguments)
  for path in io.lines(arguments[1]) do requests[#requests + 1] = wrk.format("GET", path) end
end

function request()
  turn = turn % #requests + 1
  return requests[turn]
end
