-- Runs a program, and learns what it took.
local scratch = require "spec.support.scratch"

local command = { LUAJIT = arg[-1] }

-- A child's peak starts at its parent's size, so the parent is a small process of its own.
local PARENT = [[
  local ffi, clock = require "ffi", require("vitrine.core").clock
  ffi.cdef "int getrusage(int who, long usage[18]); int system(const char *line);"
  local CHILDREN, PEAK_KIBIBYTES, usage, start = -1, 4, ffi.new "long[18]", clock()
  if ffi.C.system(%q) ~= 0 then os.exit(1) end
  ffi.C.getrusage(CHILDREN, usage)
  io.write("\n", clock() - start, " ", tonumber(usage[PEAK_KIBIBYTES]))]]

--- `program` is shell text, and the rest are its arguments. Gives its `seconds`, `peak` megabytes and `output`.
function command.run(program, ...)
  local words = { program }
  for i, word in ipairs { ... } do words[i + 1] = scratch.quote(word) end
  local line = table.concat(words, " ")
  local printed, status = scratch.run(command.LUAJIT .. " -e " .. scratch.quote(PARENT:format(line)))
  if status ~= 0 then error("this failed: " .. line .. "\n" .. printed, 0) end
  local output, seconds, peak = printed:match "^(.*)\n(%S+) (%d+)$"
  return { seconds = tonumber(seconds), peak = peak * 1024 / 1e6, output = output }
end

function command.megabytes(path)
  return scratch.run("stat --format=%s -- " .. scratch.quote(path)) / 1e6
end

return command
