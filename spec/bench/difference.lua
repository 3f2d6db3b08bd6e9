-- Finds where two decoded responses differ.
local function describe(value)
  return type(value) == "table" and "a table" or type(value) == "string" and ("%q"):format(value) or tostring(value)
end

--- Returns nil when `a` and `b` are equal; otherwise the path to one difference and the two values there.
local function difference(a, b)
  if type(a) ~= "table" or type(b) ~= "table" then
    return a ~= b and (": %s against %s"):format(describe(a), describe(b)) or nil
  end
  for _, side in ipairs { a, b } do
    for key in pairs(side) do
      local found = (side == a or a[key] == nil) and difference(a[key], b[key])
      if found then
        return "/" .. key .. found
      end
    end
  end
end

return difference
