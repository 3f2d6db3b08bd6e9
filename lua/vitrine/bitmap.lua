-- `vitrine.bitmap(keys)` makes a set of keys; its methods are in the C module.
local core = require "vitrine.core"
local expect = require "vitrine.expect"

---@overload fun(keys: integer[]?): vitrine.Bitmap
local bitmap = {}

--- Reads Roaring's portable format, as `serialize` and other languages write it.
---@param bytes string
---@return vitrine.Bitmap? keys, string? message, vitrine.Code? code
function bitmap.deserialize(bytes)
  expect.argument("deserialize", 1, bytes, "string")
  return core.deserialize_bitmap(bytes)
end

local function new(_, keys)
  return core.bitmap(keys == nil and {} or keys)
end

local module = bitmap --[[@as table]]
return setmetatable(expect.no_more_arguments(module), { __call = expect.counting("bitmap", new, true) })
