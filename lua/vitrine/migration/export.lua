-- The export of an older catalog in today's terms. An upgrade, a backup and an export all read through it.
local contents = require "vitrine.migration.contents"
local failure = require "vitrine.failure"
local steps = require "vitrine.migration.steps"
local versions = require "vitrine.migration.versions"

--- What an older catalog has beside its lines.
---@class vitrine.migration.Facts
---@field format integer
---@field commit integer
---@field last_keys table<string, integer>
---@field versions string in the encoding of that format
---@field note string? of a mirror

---@class vitrine.migration.Export: vitrine.core.Export
---@field source table|userdata
---@field facts vitrine.migration.Facts
---@field keep_lock fun()? renews a write lock that would lapse
---@field contents vitrine.migration.Contents?
---@field lines (fun(): string|false)?
local Export = {}
Export.__index = Export

local function next_line(self)
  if not self.lines then
    self.contents = contents.new(self.source, self.facts, self.keep_lock)
    for _, step in ipairs(steps) do
      step(self.contents)
    end
    self.lines = contents.lines(self.contents)
  end
  return self.lines()
end

function Export:next_line()
  return failure.from_pcall(pcall(next_line, self))
end

function Export:last_keys()
  return self.facts.last_keys
end

function Export:versions()
  return failure.from_pcall(pcall(versions, self.facts))
end

function Export:close()
  if self.contents then
    self.contents:close()
  end
  self.source:close()
end

---@param source table|userdata with `next_line` and `close`
---@param facts vitrine.migration.Facts
---@return vitrine.migration.Export
return function(source, facts)
  return (setmetatable({ source = source, facts = facts }, Export))
end
