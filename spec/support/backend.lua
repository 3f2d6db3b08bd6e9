-- Where specs keep their catalogs. A spec that takes its locations from here does not depend on their kind.
local scratch = require "spec.support.scratch"

local backend = {}

local folders = {}

--- A location for `vitrine.open` that holds no catalog yet.
function backend.location()
  folders[#folders + 1] = scratch.folder()
  return folders[#folders] .. "/catalog.vitrine"
end

--- Removes the catalogs at all locations given out so far.
function backend.clean()
  while #folders > 0 do scratch.remove(table.remove(folders)) end
end

return backend
