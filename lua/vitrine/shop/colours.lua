-- Which options are colours, and how to paint them. static/shop.css has a class for each tint.
local colours = { GROUPS = { "color", "colour" } }

local TINTS = {
  black = "black", charcoal = "black", white = "white", cream = "white", gray = "gray", grey = "gray", silver = "gray",
  red = "red", burgundy = "red", orange = "orange", yellow = "yellow", gold = "yellow", green = "green",
  olive = "green", blue = "blue", navy = "blue", purple = "purple", lavender = "purple", pink = "pink",
  brown = "brown", khaki = "brown",
}

---@param group table? the entity of a facet's group
function colours.is_group(group)
  local code = group and group.attributes.code
  return code == colours.GROUPS[1] or code == colours.GROUPS[2]
end

---@param group table?
---@param entity table? the facet's own
---@return string? tint
function colours.tint(group, entity)
  if entity and colours.is_group(group) then
    for word in tostring(entity.attributes.code):gmatch("%a+") do
      if TINTS[word] then
        return TINTS[word]
      end
    end
  end
end

return colours
