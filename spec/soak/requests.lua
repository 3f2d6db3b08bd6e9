-- For wrk: asks in turn for each path in the file that is its argument, and posts what follows a tab.
-- luacheck: globals init request wrk
local requests, turn = {}, 0

-- nginx closes idle connections on a reload, as HTTP allows. Browsers then send again, but wrk would count an error.
function init(arguments)
  for line in io.lines(arguments[1]) do
    local path, body = line:match("^(.-)\t(.*)$")
    requests[#requests + 1] = wrk.format(body and "POST" or "GET", path or line, { Connection = "close" }, body)
  end
end

function request()
  turn = turn % #requests + 1
  return requests[turn]
end
