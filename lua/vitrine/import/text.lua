-- The text of a file, as UTF-8. Problems are raised.
local core = require "vitrine.core"
local failure = require "vitrine.failure"

local text = { BLOCK_BYTES = 1024 * 1024 }

local MOST_BLOCKS_HELD, LONGEST_CHARACTER = 1024, 4

--- Nil at the file's end.
---@param file file*
---@param name string
---@return string?
function text.read_block(file, name)
  local block, problem = file:read(text.BLOCK_BYTES)
  return problem and failure.raise(name .. ": " .. problem, "invalid_file") or block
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

--- A NUL is a sign of UTF-16.
local function valid_size(block)
  return math.min((block:find("\0", 1, true) or #block + 1) - 1, core.valid_size(block))
end

local function refuse(valid, name, encoding)
  local line = math.max(select(2, valid:gsub("\n", "")), (select(2, valid:gsub("\r", "")))) + 1
  failure.raise(("%s:%d: this is not %s; name the file's encoding with --encoding, such as windows-1252 or utf-16")
    :format(name, line, encoding or "UTF-8"), "invalid_file")
end

---@param bytes string
---@param name string
---@param encoding string?
---@return string
function text.decoded(bytes, name, encoding)
  local decoded, is_whole = failure.check(core.to_utf8(bytes, encoding or "UTF-8"))
  local size = valid_size(decoded)
  return is_whole and size == #decoded and decoded or refuse(decoded:sub(1, size), name, encoding)
end

--- Checks the rest of a file that is to be read where it is, and gives its size.
---@param file file*
---@param start integer
---@param name string
---@return integer
function text.checked_size(file, start, name)
  local size, offset = file:seek("end") - start, 0
  while offset < size do
    local block = file:seek("set", start + offset) and text.read_block(file, name) or ""
    local valid = valid_size(block)
    offset = offset + valid
    if valid == 0 or #block - valid >= LONGEST_CHARACTER then -- one may have been cut by the block's end
      refuse(file:seek("set", start) and file:read(offset) or "", name)
    end
  end
  return size
end

return text
