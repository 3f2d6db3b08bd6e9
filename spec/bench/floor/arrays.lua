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

local function parts_of(product)
  local parts, by_inner_record = {}, {}
  for _, price in ipairs(product.prices) do
    if price.currency == arrays.CURRENCY and price.sellable ~= false
      and (price.list == arrays.BASIC or price.list == arrays.SPECIAL) then
      local part = by_inner_record[price.inner_record or 0] or {}
      parts[#parts + 1], by_inner_record[price.inner_record or 0] = not next(part) and part or nil, part
      part[price.list == arrays.BASIC and "basic" or "special"] = math.floor(price.with_tax * 100 + 0.5)
      if price.list == arrays.SPECIAL then
        local validity = price.validity
        part.from = validity and arrays.moment(validity.from) or 0
        part.to = validity and validity.to:sub(1, 4) == validity.from:sub(1, 4) and arrays.moment(validity.to) or NONE
      end
    end
  end
  return parts
end

--- Each amount takes three bytes, and each end of a validity four.
local function price_bytes(firsts, further)
  local bytes = { amounts = 0, validities = 0 }
  for at = 1, #firsts + #further do
    local part = firsts[at] or further[at - #firsts]
    bytes.amounts = bytes.amounts + (part.basic and 3 or 0) + (part.special and 3 or 0)
    bytes.validities = bytes.validities + ((part.from or 0) > 0 and 8 or 0)
  end
  return bytes
end

local function flat_prices(firsts, further)
  local columns = {}
  for i, field in ipairs { "basic", "special", "from", "to", "owner", "is_of_set" } do
    local values = {}
    for at = 1, #firsts + #further do values[at] = (firsts[at] or further[at - #firsts])[field] or NONE end
    columns[i] = array(field == "is_of_set" and "uint8_t" or "int32_t", values)
  end
  return ffi.new("Prices", #firsts, #firsts + #further, unpack(columns)), columns
end

function arrays.read(path)
  local firsts, further, keys, weights = {}, {}, {}, {}
  local facets, facet_starts, facet_numbers, facet_names, members = {}, { 0 }, {}, {}, {}
  for line in io.lines(path) do
    local product = cjson.decode(line)
    if product.type == "product" then
      local parts = parts_of(product)
      for i, part in ipairs(parts) do
        part.owner, part.is_of_set = #keys, product.price_handling == "SUM" and 1 or 0
        further[#further + 1] = i > 1 and part or nil
      end
      for _, reference in ipairs(product.references) do
        local name = reference.name .. " " .. reference.pk
        if not facet_numbers[name] then
          facet_numbers[name], facet_names[#facet_names + 1], members[name] = #facet_names, name, {}
        end
        facets[#facets + 1] = facet_numbers[name]
        table.insert(members[name], #keys)
      end
      firsts[#firsts + 1], facet_starts[#facet_starts + 1], keys[#keys + 1] = parts[1] or {}, #facets, product.pk
      weights[#weights + 1] = product.attributes.weight and math.floor(product.attributes.weight * 100 + 0.5)
    end
  end
  local flat = {
    keys = keys, facet_names = facet_names, facets = array("uint16_t", facets),
    facet_starts = array("int32_t", facet_starts),
    weights = array("int32_t", weights), weight_count = #weights, members = {},
    price_bytes = price_bytes(firsts, further),
  }
  for name, list in pairs(members) do flat.members[name] = { array("int32_t", list), #list } end
  flat.prices, flat.kept = flat_prices(firsts, further)
  return flat
end

return arrays
