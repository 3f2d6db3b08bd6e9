-- Builds a catalog file beside its path, and moves it there only when it is whole.
local core = require "vitrine.core"
local failure = require "vitrine.failure"
local finally = require "vitrine.finally"

local check = failure.check

--- Opening it gives it a lock file of its own at once, which its usual users may lack the right to make.
local function publish(draft, path, replace)
  local is_restore = core.is_catalog_file(path)
  core.copy_permissions(path, draft)
  local is_published = check(core.publish(draft, path, replace))
  local opened = is_published and is_restore and core.open_file(path, false)
  if opened then
    opened:close()
  end
  return is_published
end

local function remove(files)
  os.remove(files.draft)
  os.remove(files.draft .. "-lock")
end

local function build(path, replace, fill, closing)
  local target = core.follow_links(path)
  local draft = ("%s.%s.partial"):format(target, core.random_token())
  closing[1] = { draft = draft, close = remove }
  local file, message, code = core.open_file(draft, true)
  if not file then
    local cause = tostring(message):sub(#draft + 1)
    failure.raise(path .. cause, code --[[@as vitrine.Code]])
  end
  ---@cast file -nil
  closing[2] = file
  local writer = check(file:try_begin())
  closing[3] = writer
  check(writer:commit(fill(writer)))
  writer:close()
  file:close()
  return publish(draft, target, replace)
end

--- Raises a failure. Returns false if there is a file at `path` and it is not to be replaced. A symbolic link there
--- stays, and what it names is written.
---@param path string
---@param replace boolean?
---@param fill fun(writer: vitrine.core.Writer): string? gives the note of a mirror
---@return boolean
return function(path, replace, fill)
  local closing = {}
  local succeeded, outcome = finally.pcall(closing, build, path, replace, fill, closing)
  if not succeeded then
    error(outcome, 0)
  end
  return outcome == true
end
