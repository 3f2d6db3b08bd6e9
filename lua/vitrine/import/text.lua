-- The text of a file, as UTF-8, to be read in pieces and more than once. Problems are raised.
local core = require "vitrine.core"
local failure = require "vitrine.failure"

local text = { BLOCK_BYTES = 1024 * 1024 }

local MOST_BLOCKS_HELD, LONGEST_CHARACTER = 1024, 4

---@class vitrine.import.Text
---@field size integer
---@field file_size integer before it was decoded
---@field read fun(offset: integer, size: integer): string

--- Nil at the file's end.
---@param file file*
---@param name string
---@param size integer?
---@return string?
function text.read_block(file, name, size)
  local block, problem = file:read(size or text.BLOCK_BYTES)
  return problem and failure.raise(name .. ": " .. problem, "invalid_file") or block
end

--- A NUL is a sign of UTF-16.
---@param block string
---@return integer offset
local function first_wrong_byte(block)
  return math.min((block:find("\0", 1, true) or #block + 1) - 1, core.valid_size(block))
end

---@return any never
local function refuse(whole, offset, name, encoding)
  local line_feeds, returns = 0, 0
  for first = 0, offset - 1, text.BLOCK_BYTES do
    local block = whole.read(first, math.min(text.BLOCK_BYTES, offset - first))
    line_feeds, returns = line_feeds + select(2, block:gsub("\n", "")), returns + select(2, block:gsub("\r", ""))
  end
  failure.raise(("%s:%d: this is not %s; name the file's encoding with --encoding, such as windows-1252 or utf-16")
    :format(name, math.max(line_feeds, returns) + 1, encoding or "UTF-8"), "invalid_file")
end

--- All of a file.
---@param block string what has been read of it
---@param file file*
---@param name string
---@return string
function text.bytes(block, file, name)
  local blocks = { block }
  while #blocks[#blocks] == text.BLOCK_BYTES do
    if #blocks > MOST_BLOCKS_HELD then
      failure.raise(name .. ": XML, CSV from a pipe, or text in another encoding, may take 1 GiB at most", "limit")
    end
    blocks[#blocks + 1] = text.read_block(file, name) or ""
  end
  return table.concat(blocks)
end

local function in_memory(block, file, name, encoding)
  local bytes = text.bytes(block, file, name)
  local decoded, is_whole = failure.check(core.to_utf8(bytes, encoding or "UTF-8"))
  local whole = { size = #decoded, file_size = #bytes }
  function whole.read(offset, size)
    return decoded:sub(offset + 1, offset + size)
  end
  local wrong = first_wrong_byte(decoded)
  return is_whole and wrong == #decoded and whole or refuse(whole, wrong, name, encoding)
end

local function in_place(file, start, name)
  local size = file:seek("end") - start
  local whole = { size = size, file_size = size }
  function whole.read(offset, wanted)
    file:seek("set", start + offset)
    local piece = text.read_block(file, name, math.min(wanted, size - offset)) or ""
    if #piece < math.min(wanted, size - offset) then
      failure.raise(name .. ": the file has become shorter while it was read", "invalid_file")
    end
    return piece
  end
  local offset = 0
  while offset < size do
    local block = whole.read(offset, text.BLOCK_BYTES)
    local valid = first_wrong_byte(block)
    local may_be_cut = offset + #block < size and #block - valid < LONGEST_CHARACTER
    offset = (valid == #block or may_be_cut) and offset + valid or refuse(whole, offset + valid, name)
  end
  return whole
end

--- A file in UTF-8 stays where it is. A pipe, or another encoding, is held in memory.
---@param block string what has been read of it
---@param file file*
---@param name string
---@param encoding string?
---@return vitrine.import.Text
function text.new(block, file, name, encoding)
  local position = not encoding and #block == text.BLOCK_BYTES and file:seek()
  return position and in_place(file, position - #block, name) or in_memory(block, file, name, encoding)
end

return text
