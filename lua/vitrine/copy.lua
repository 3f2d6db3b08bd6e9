-- Copies one commit of any catalog into a transaction on a file: for a backup, or for a mirror.
local failure = require "vitrine.failure"

local check = failure.check

local BLOCK_BYTES = 256 * 1024

--- Raises a failure. The copy never gives out a key or a version that the source has used.
---@param export vitrine.core.Export
---@param writer vitrine.core.Writer
---@param place string what messages call the source
---@return { schemas: integer, entities: integer }
return function(export, writer, place)
  check(writer:begin_source(place .. ": record ", true))
  repeat
    local block, size = {}, 0
    repeat
      local line = check(export:next_line()) or ""
      block[#block + 1], size = line, size + #line
    until line == "" or size >= BLOCK_BYTES
    check(writer:import_text(table.concat(block)))
  until block[#block] == ""
  local entities, schemas = check(writer:end_source())
  for name, last_key in pairs((check(export:last_keys()))) do
    check(writer:reserve_keys(name, last_key))
  end
  check(writer:add_versions((check(export:versions()))))
  return { schemas = schemas, entities = entities }
end
