-- Catalogs that leave nothing behind.
local catalog = require "vitrine.catalog"
local file_backend = require "vitrine.backend.file"
local settings = require "vitrine.settings"

---@param name string what messages call it
---@return vitrine.Catalog? catalog, vitrine.FileBackend|string backend_or_message, vitrine.Code? code
return function(name)
  local backend, message, code = file_backend.open_temporary()
  if not backend then
    return nil, message --[[@as string]], code
  end
  return catalog.new(name, backend, settings.of()), backend
end
