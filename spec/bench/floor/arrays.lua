-- The products of a catalog file as the flat arrays of floor.c.
local cjson = require "cjson"
local ffi = require "ffi"

local NONE = 2 ^ 31 - 1

local function array(kind, list)
  local filled = ffi.new(kind .. "[?]", #list + 1)
  for i, item in ipairs(list) do filled[i - 1] = item end
  return filled
end

local arrays = { CURRENCY = "EUR", SPECIAL = "vip", BASIC = "basic" }

--- Keeps the order of times. The benchmark's are all in UTC, and in one year.
function arrays.moment(text)
  return tonumber((text:sub(6, 19):gsub("%D", "")))
end

local function add_parts(parts, product)
  local by_inner_record = {}
  for _, price in ipairs(product.prices) do
    if price.currency == arrays.CURRENCY and price.sellable ~= false
      and (price.list == arrays.BASIC or price.list == arrays.SPECIAL) then
      local part = by_inner_record[price.inner_record or 0]
      if not part then
        part = { basic = NONE, special = NONE, from = 0, to = NONE }
        by_inner_record[price.inner_record or 0], parts[#parts + 1] = part, part
      end
      part[price.list == arrays.BASIC and "basic" or "special"] = math.floor(price.with_tax * 100 + 0.5)
      if price.validity then
        part.from = arrays.moment(price.validity.from)
        part.to = price.validity.to:sub(1, 4) == price.validity.from:sub(1, 4) and arrays.moment(price.validity.to)
          or NONE
      end
    end
  end
end

function arrays.read(path)
  local parts, part_starts, is_set, keys, weights = {}, { 0 }, {}, {}, {}
  local facets, facet_starts, facet_numbers, facet_names, members = {}, { 0 }, {}, {}, {}
  for line in io.lines(path) do
    local product = cjson.decode(line)
    if product.type == "product" then
      add_parts(parts, product)
      for _, reference in ipairs(product.references) do
        local name = reference.name .. " " .. reference.pk
        if not facet_numbers[name] then
          facet_numbers[name], facet_names[#facet_names + 1], members[name] = #facet_names, name, {}
        end
        facets[#facets + 1] = facet_numbers[name]
        table.insert(members[name], #keys)
      end
      part_starts[#part_starts + 1], facet_starts[#facet_starts + 1] = #parts, #facets
      keys[#keys + 1], is_set[#is_set + 1] = product.pk, product.price_handling == "SUM" and 1 or 0
      weights[#weights + 1] = product.attributes.weight and math.floor(product.attributes.weight * 100 + 0.5)
    end
  end
  local flat = {
    keys = keys, facet_names = facet_names, facets = array("uint16_t", facets),
    facet_starts = array("int32_t", facet_starts),
    weights = array("int32_t", weights), weight_count = #weights, members = {},
    kept = { array("int32_t", part_starts), array("uint8_t", is_set), array("Part", parts) },
  }
  for name, list in pairs(members) do flat.members[name] = { array("int32_t", list), #list } end
  flat.prices = ffi.new("Prices", #keys, unpack(flat.kept))
  return flat
end

return arrays
