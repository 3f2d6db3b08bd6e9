-- Percent-encoding, as in RFC 3986.
local percent = {}

local ESCAPES = {}
for byte = 0, 255 do
  ESCAPES[string.char(byte)] = ("%%%02X"):format(byte)
end

--- For one part of a URL: only letters, digits and `-._~` stay.
---@param text string
---@return string
function percent.encode(text)
  return (text:gsub("[^A-Za-z0-9._~-]", ESCAPES))
end

--- The same, but that slashes stay too.
---@param path string
---@return string
function percent.encode_path(path)
  return (path:gsub("[^A-Za-z0-9/._~-]", ESCAPES))
end

return percent
