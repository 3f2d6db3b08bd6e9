-- Which options are colours, and how to paint them. static/shop.css has a class for each tint.
local memo = require "vitrine.resty.memo"

local colours = {}

local TINTS = {
  black = "black", charcoal = "black", white = "white", cream = "white", gray = "gray", grey = "gray", silver = "gray",
  red = "red", burgundy = "red", orange = "orange", yellow = "yellow", gold = "yellow", green = "green",
  olive = "green", blue = "blue", navy = "blue", purple = "purple", lavender = "purple", pink = "pink",
  brown = "brown", khaki = "brown",
}

local tint_of = memo(function(code)
  for word in code:gmatch("%a+") do
    if TINTS[word] then
      return TINTS[word]
    end
  end
  return ""
end)

---@param group string? the code of a facet's group
function colours.is_group(group)
  return group == "color" or group == "colour"
end

---@param group string?
---@param code any the facet's own
---@return string? tint
function colours.tint(group, code)
  local tint = colours.is_group(group) and type(code) == "string" and tint_of(code) or ""
  return tint ~= "" and tint or nil
end

return colours
