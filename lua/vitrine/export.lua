-- Writes the lines of an export to a function, a file or a path.
local core = require "vitrine.core"
local failure = require "vitrine.failure"
local finally = require "vitrine.finally"
local stream = require "vitrine.stream"

local check = failure.check

--- A sink fails as Lua's own functions do, with nil and a message.
local function to_function(lines, sink)
  while true do
    local line = check(lines:next_line())
    if not line then
      return
    end
    local taken, problem = sink(line)
    if not taken and type(problem) == "string" then
      failure.raise("the export: " .. problem, "storage")
    end
  end
end

local function check_io(name, succeeded, problem)
  return succeeded or failure.raise(name .. ": " .. problem, "storage")
end

local function to_file(lines, file, name)
  to_function(lines, function(line) check_io(name, stream.write(file, line)) end)
  check_io(name, stream.flush(file))
end

local function discard(partial)
  if io.type(partial.file) == "file" then
    partial.file:close()
  end
  return partial.draft and os.remove(partial.draft)
end

--- An earlier export at the path stays whole until this one is.
local function to_path(lines, path, closing)
  if check(core.is_catalog_file(path)) then
    failure.raise(path .. " is a catalog, and the export would overwrite it", "invalid_file")
  end
  local target = core.follow_links(path)
  local draft = core.is_replaceable(target) and target .. ".partial"
  local file, problem = io.open(draft or path, "wb")
  if not file then
    return failure.raise(problem --[[@as string]], "storage")
  end
  closing[#closing + 1] = { file = file, draft = draft, close = discard }
  core.copy_permissions(path, draft or path)
  to_file(lines, file, path)
  check_io(path, file:close())
  return draft and check(core.publish(draft, target, true))
end

local function write_lines(lines, sink, closing)
  if type(sink) == "string" then
    to_path(lines, sink, closing)
  elseif type(sink) == "function" then
    to_function(lines, sink)
  else
    to_file(lines, sink, "the export")
  end
  return true
end

---@param reader { export: fun(self): vitrine.core.Export?, string?, vitrine.Code? }
---@param sink string|file*|fun(line: string): any, string?
---@return true? exported, string? message, vitrine.Code? code
return function(reader, sink)
  local lines, message, code = reader:export()
  if not lines then
    return nil, message, code
  end
  local closing = { lines }
  return failure.from_pcall(finally.pcall(closing, write_lines, lines, sink, closing))
end
