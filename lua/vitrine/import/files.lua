-- Tells what a file holds, and opens it as that. A sheet in UTF-8 is read where it is. XML, a sheet from a pipe, or
-- another encoding, is held in memory.
-- JSON may have a byte order mark, blank lines and any line ends.
local core = require "vitrine.core"
local failure = require "vitrine.failure"
local sheet_of = require "vitrine.csv.sheet"

local check = failure.check

local BLOCK_BYTES, MOST_BLOCKS_HELD = 1024 * 1024, 1024

--- How files begin that cannot be imported.
local OTHER_FILES = {
  { "^PK\3\4.*xl/", "^PK\3\4.*opendocument", "^\208\207\17\224", cause = "this is a workbook; save it as CSV" },
  { "^PK\3\4", "^\31\139", cause = "this is an archive, or a workbook; unpack it, or save it as CSV" },
  { "^%%PDF", cause = "this is a PDF; export the products as CSV" },
  { "^" .. ("."):rep(16) .. "\222\192\239\190", -- LMDB's mark
    cause = "this is a catalog, and no export of one; run `vitrine export` on it, and import what that writes" },
}

local function refuse_other_files(name, start)
  if #start < BLOCK_BYTES and not start:find("[^%s%z\239\187\191\254\255]") then
    failure.raise(name .. ": the file is empty", "invalid_file")
  end
  for _, kind in ipairs(OTHER_FILES) do
    for _, pattern in ipairs(kind) do
      if start:find(pattern) then
        failure.raise(name .. ": " .. kind.cause, "invalid_file")
      end
    end
  end
end

--- By its name, or else by how it begins.
local function is_sheet(name, start)
  local extension = (name:match("%.(%a+)$") or ""):lower()
  return extension == "csv" or extension == "tsv"
    or not extension:find("json") and start:find("^[%s\239\187\191]*[^%s\239\187\191{[]") ~= nil
end

--- Empty at the file's end.
local function read_block(file, name)
  local block, problem = file:read(BLOCK_BYTES)
  return problem and failure.raise(name .. ": " .. problem, "invalid_file") or block or ""
end

local function read_all(first, file, name)
  local blocks = { first }
  while #blocks[#blocks] == BLOCK_BYTES do
    if #blocks > MOST_BLOCKS_HELD then
      failure.raise(name .. ": XML, CSV from a pipe, or text in another encoding, may take 1 GiB at most", "limit")
    end
    blocks[#blocks + 1] = read_block(file, name)
  end
  return table.concat(blocks)
end

--- Raises a failure. JSON is a function that gives a block, which is empty at the end, and how much of the file it was.
---@param file file*
---@param name string
---@param encoding string?
---@return vitrine.csv.Sheet|fun(): string, integer
return function(file, name, encoding)
  local first, offset = read_block(file, name), 0
  refuse_other_files(name, first)
  local position = not encoding and #first == BLOCK_BYTES and file:seek()
  if first:sub(1, 200):gsub("%z", ""):find("^[%s\239\187\191\254\255]*<[?!%a]") then
    local xml = read_all(first, file, name)
    return sheet_of(name, #xml, check(core.feed_sheet(name, xml:match("^%s+(<%?xml.*)") or xml, encoding)))
  elseif not encoding and not is_sheet(name, first) then
    local waiting = { first }
    return function()
      local block = table.remove(waiting) or read_block(file, name)
      return block, #block
    end
  elseif position then
    local size = file:seek("end") - position + #first
    return sheet_of(name, size, check(core.sheet(name, file, position - #first, size)))
  end
  local bytes = read_all(first, file, name)
  local text, size = check(core.to_utf8(name, bytes, encoding)), #bytes
  return is_sheet(name, text) and sheet_of(name, size, check(core.sheet(name, text))) or function()
    offset = offset + BLOCK_BYTES
    return text:sub(offset - BLOCK_BYTES + 1, offset), offset == BLOCK_BYTES and size or 0
  end
end
