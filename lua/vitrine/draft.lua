-- Builds a catalog file beside its path, and moves it there only when it is whole.
local core = require "vitrine.core"
local failure = require "vitrine.failure"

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

--- Raises a failure. Returns false if there is a file at `path` and it is not to be replaced.
---@param path string
---@param replace boolean?
---@param fill fun(writer: vitrine.core.Writer): string? gives the note of a mirror
---@return boolean
return function(path, replace, fill)
  local draft = ("%s.%s.partial"):format(path, core.random_token())
  local file, message, code = core.open_file(draft, true)
  if not file then
    local cause = tostring(message):sub(#draft + 1)
    failure.raise(path .. cause, code --[[@as vitrine.Code]])
  end
  ---@cast file -nil
  local writer
  local succeeded, outcome = pcall(function()
    writer = check(file:try_begin())
    check(writer:commit(fill(writer)))
  end)
  if writer then
    writer:close()
  end
  file:close()
  if succeeded then
    succeeded, outcome = pcall(publish, draft, path, replace)
  end
  os.remove(draft)
  os.remove(draft .. "-lock")
  if not succeeded then
    error(outcome, 0)
  end
  return outcome == true
end
