-- What the benchmark takes from a catalog file itself.
local cjson = require "cjson"

local catalog_file = {}

--- Counts the products, and keeps the lines of about `wanted` that have a price, spread evenly over the file.
function catalog_file.survey(path, wanted)
  local products, offsets = 0, {}
  local file, offset = assert(io.open(path, "rb")), 0
  for line in file:lines() do
    local record = cjson.decode(line)
    if record.type == "product" then
      products = products + 1
      offsets[#offsets + 1] = record.prices and record.prices[1] and offset or nil
    end
    offset = offset + #line + 1
  end
  local sample, count = {}, math.min(wanted, #offsets)
  for i = 1, count do
    file:seek("set", offsets[math.ceil(i * #offsets / count)])
    sample[i] = file:read "*l"
  end
  file:close()
  return { path = path, products = products, sample = sample }
end

--- Copies the file as far as its first `products` products. Other types are taken to come before them.
function catalog_file.copy_start(path, copy, products)
  local from, to = assert(io.open(path, "rb")), assert(io.open(copy, "wb"))
  for line in from:lines() do
    assert(to:write(line, "\n"))
    products = products - (cjson.decode(line).type == "product" and 1 or 0)
    if products == 0 then
      break
    end
  end
  from:close()
  assert(to:close())
end

return catalog_file
