-- The lines of a catalog file from a view: its schemas, and then the entities of a scroll.
local failure = require "vitrine.failure"
local scroll = require "vitrine.cluster.scroll"

local export = {}

---@class vitrine.cluster.Export: vitrine.core.Export
---@field scroll vitrine.cluster.Scroll
---@field keys table<string, integer>
---@field used_versions string
---@field lines string[]
---@field taken integer
local Export = {}
Export.__index = Export

local function next_line(self)
  while self.taken == #self.lines do
    local page = self.scroll:next_page()
    if not page then
      return false
    end
    self.lines, self.taken = page, 0
  end
  self.taken = self.taken + 1
  return self.lines[self.taken]
end

function Export:next_line()
  return failure.from_pcall(pcall(next_line, self))
end

function Export:last_keys()
  return self.keys
end

function Export:versions()
  return self.used_versions
end

--- Also closes its view.
function Export:close()
  self.scroll:close()
  self.scroll.view:close()
end

--- Raises a failure. Nil if what it needs has been trimmed.
---@param view vitrine.cluster.View
---@param since integer only the entities written after this commit
---@return vitrine.cluster.Export?
function export.open(view, since)
  local lines, keys = {}, {}
  for i, entity_type in ipairs((view:ask(view.core, "types"))) do
    lines[i], keys[entity_type.name] = entity_type.line, entity_type.last_key
  end
  local entities = scroll.open(view, "made", since)
  local versions = view:ask(view.core, "versions")
  return entities
    and setmetatable({ scroll = entities, keys = keys, used_versions = versions, lines = lines, taken = 0 }, Export)
end

return export
