-- The order of `pairs` differs between runs, and must never show in a result or a message.

--- A user's table may have keys of any type.
local function comes_before(a, b)
  if type(a) ~= type(b) then
    return type(a) < type(b)
  elseif type(a) == "number" then
    return a < b
  end
  return tostring(a) < tostring(b)
end

---@generic K
---@param map table<K, any>?
---@return K[]
local function sorted_keys(map)
  local keys = {}
  for key in pairs(map or {}) do
    keys[#keys + 1] = key
  end
  table.sort(keys, comes_before)
  return keys
end

return sorted_keys
