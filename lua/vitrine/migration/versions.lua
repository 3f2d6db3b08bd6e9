-- Turns what an older catalog remembers of its versions into today's encoding (csrc/change/versions.c).
-- Format 1 remembers nothing. Format 2 has a flag after each type's name, and omits a type that it has not written.
local failure = require "vitrine.failure"

local function varint(number)
  local low = math.floor(number % 128)
  return number < 128 and string.char(low) or string.char(low + 128) .. varint(math.floor(number / 128))
end

--- Gives the number at that position, and the position after it.
local function read(text, at)
  local byte = text:byte(at) or failure.raise("the catalog is damaged: its record of versions is cut short", "storage")
  if byte < 128 then
    return byte, at + 1
  end
  local high, after = read(text, at + 1)
  return high * 128 + byte - 128, after
end

local function skip(text, at, numbers)
  for _ = 1, numbers do
    at = select(2, read(text, at))
  end
  return at
end

local function skip_ranges(text, at)
  local count, first = read(text, at)
  return skip(text, first, 2 * count)
end

--- Where a type is older than the record, as that flag says, its highest version is unknown. No commit raises one by
--- more than one, and the copy of the stored entities adds those that an import gave.
---@param old vitrine.migration.Facts
---@return string
return function(old)
  local text, is_listed = old.versions, {}
  local commit, at = read(text ~= "" and text or "\0", 1)
  commit = math.max(commit, old.commit)
  local parts = { varint(commit) }
  while at <= #text do
    local size, name_at = read(text, at)
    local name = text:sub(name_at, name_at + size - 1)
    local is_older, highest_at = read(text, name_at + size)
    local highest, floor_at = read(text, highest_at)
    at = skip_ranges(text, skip_ranges(text, skip(text, floor_at, 1)))
    is_listed[name] = true
    parts[#parts + 1] = varint(size) .. name .. varint(is_older > 0 and math.max(highest, commit) or highest)
      .. text:sub(floor_at, at - 1)
  end
  for name, last_key in pairs(old.last_keys) do
    if last_key > 0 and not is_listed[name] then
      local floor, used, retired = varint(0), varint(1) .. varint(1) .. varint(last_key - 1), varint(0)
      parts[#parts + 1] = varint(#name) .. name .. varint(commit) .. floor .. used .. retired
    end
  end
  return table.concat(parts)
end
