-- Remembers what a function of a text gives. A page encodes the same few hundred texts again and again, and LuaJIT
-- compiles a look-up but no pattern.
local LONGEST, MOST = 100, 5000

--- Visitors choose some of the texts, so only short ones are kept, and only so many.
---@param convert fun(text: string): string
---@return fun(text: string): string
return function(convert)
  local known, count = {}, 0
  return function(text)
    local converted = known[text]
    if not converted then
      converted = convert(text)
      if #text <= LONGEST then
        if count == MOST then
          known, count = {}, 0
        end
        known[text], count = converted, count + 1
      end
    end
    return converted
  end
end
