-- Catalogs that leave nothing behind, even after a crash: the file has no name from the moment that it is open.
local core = require "vitrine.core"
local catalog = require "vitrine.catalog"
local file_backend = require "vitrine.backend.file"
local settings = require "vitrine.settings"

--- Each holds descriptors and a large map, of which the collector knows nothing.
local BETWEEN_COLLECTIONS = 20

local made = 0

---@param name string what messages call it
---@return vitrine.Catalog? catalog, vitrine.FileBackend|string backend_or_message, vitrine.Code? code
return function(name)
  made = made + 1
  if made % BETWEEN_COLLECTIONS == 0 then
    collectgarbage()
  end
  local path = ("%s/vitrine-%s"):format(os.getenv("TMPDIR") or "/tmp", core.random_token())
  local backend, message, code = file_backend.open(path, { create = true, temporary = true })
  if not backend then
    return nil, message --[[@as string]], code
  end
  return catalog.new(name, backend, settings.of()), backend
end
