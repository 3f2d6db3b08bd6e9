-- The checksum that ends each value of a catalog file, computed with xxHash's own tool.
local scratch = require "spec.support.scratch"

--- The XXH3 of some bytes, in hexadecimal.
local function hash(folder, bytes)
  local path = scratch.write(folder .. "/hashed", bytes)
  return scratch.run("LD_PRELOAD= xxhsum -H3 <" .. scratch.quote(path)):match(("%x"):rep(16))
end

--- The sum of the hashes of a key and a value, lowest byte first. It writes a file in the folder.
return function(folder, key, value)
  local of_key, of_value, bytes, sum = hash(folder, key), hash(folder, value), {}, 0
  for at = 15, 1, -2 do
    sum = math.floor(sum / 256) + tonumber(of_key:sub(at, at + 1), 16) + tonumber(of_value:sub(at, at + 1), 16)
    bytes[#bytes + 1] = string.char(sum % 256)
  end
  return table.concat(bytes)
end
