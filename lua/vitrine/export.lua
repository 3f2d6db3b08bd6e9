-- Writes the lines of an export to a function, a file or a path.
local core = require "vitrine.core"
local failure = require "vitrine.failure"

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
  to_function(lines, function(line) check_io(name, file:write(line)) end)
  check_io(name, file:flush())
end

--- An earlier export at the path stays whole until this one is.
local function to_path(lines, path)
  if check(core.is_catalog_file(path)) then
    failure.raise(path .. " is a catalog, and the export would overwrite it", "invalid_file")
  end
  local draft = core.is_replaceable(path) and path .. ".partial"
  local file, problem = io.open(draft or path, "wb")
  if not file then
    return failure.raise(problem --[[@as string]], "storage")
  end
  local succeeded, raised = pcall(function()
    core.copy_permissions(path, draft or path)
    to_file(lines, file, path)
    check_io(path, file:close())
    return draft and check_io(path, os.rename(draft, path))
  end)
  if io.type(file) == "file" then
    file:close()
  end
  if not succeeded then
    if draft then
      os.remove(draft)
    end
    error(raised, 0)
  end
end

local function write_lines(lines, sink)
  local write = type(sink) == "function" and to_function or type(sink) == "string" and to_path or to_file
  write(lines, sink, "the export")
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
  local succeeded, outcome = pcall(write_lines, lines, sink)
  lines:close()
  return failure.from_pcall(succeeded, outcome)
end
