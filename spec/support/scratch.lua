-- Temporary folders and files for specs.
local scratch = {}

--- Quotes `text` as one word of a shell command.
function scratch.quote(text)
  return "'" .. text:gsub("'", [['\'']]) .. "'"
end

--- Runs a shell command; returns what it printed on standard output, and its exit status.
function scratch.run(command)
  local pipe = assert(io.popen("(" .. command .. "\n); printf '\\n%d' $?"))
  local output, status = pipe:read("*a"):match("^(.*)\n(%d+)$")
  pipe:close()
  return output, tonumber(status)
end

function scratch.folder()
  return (scratch.run("mktemp -d"):gsub("\n$", ""))
end

function scratch.remove(folder)
  scratch.run("rm -rf " .. scratch.quote(folder))
end

function scratch.write(path, text)
  local file = assert(io.open(path, "wb"))
  assert(file:write(text))
  assert(file:close())
  return path
end

function scratch.read(path)
  local file = assert(io.open(path, "rb"))
  local text = file:read("*a")
  file:close()
  return text
end

return scratch
