-- Standard output, where a write that fails is a failure of the command.
local core = require "vitrine.core"
local failure = require "vitrine.cli.failure"
local stream = require "vitrine.stream"

local output = {}

local stdout = io.stdout

local function check(written, reason)
  if not written then
    failure.raise("cannot write to standard output: " .. reason)
  end
end

---@param text string
function output.write(text)
  check(stream.write(stdout, text))
end

function output.flush()
  check(stream.flush(stdout))
end

---@param lines string[]
function output.lines(lines)
  output.write(table.concat(lines, "\n") .. "\n")
end

--- The function to write lines of JSON with. JSON may hold raw characters that a terminal obeys; there it escapes them.
---@return fun(line: string)
function output.json_writer()
  if not core.terminal_width(1) then
    return output.write
  end
  local text = require "vitrine.cli.render.text"
  return function(line)
    output.write(text.escape_lines(line))
  end
end

return output
