-- For wrk: sends the lines of a file in turn. A line is a path, and for a POST a tab and the body.
local requests, turn = {}, 0

function init(arguments)
  for line in io.lines(arguments[1]) do
    local path, body = line:match "^([^\t]+)\t?(.*)$"
    requests[#requests + 1] = body == "" and wrk.format("GET", path)
      or wrk.format("POST", path, { ["Content-Type"] = "application/json" }, body)
  end
end

function request()
  turn = turn % #requests + 1
  return requests[turn]
end
