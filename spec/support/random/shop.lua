-- What the generators of one trial share: the dice, and the keys that entities and references may have.
local tables = require "spec.support.oracle.tables"

local Shop = {}
Shop.__index = Shop

local LAST_KEY = 2147483647
Shop.LAST_KEY = LAST_KEY

--- The parameters up to this key each keep one group. Those above are rare, and may turn up in any group.
Shop.SETTLED_PARAMETERS = 9

local function dense_keys(dice, count)
  return dice:list(count, count, function(index) return index end)
end

local function sparse_keys(dice, count)
  local key = 0
  return dice:list(count, count, function(index)
    key = key + dice:pick { 1, 1, 1, 2, dice:between(1, 70000) }
    return index == count and LAST_KEY or key
  end)
end

--- `size` has the numbers of `products` and `categories` to start with. There are keys for a quarter more.
function Shop.new(dice, size)
  return setmetatable({
    dice = dice,
    size = size,
    serial = 1000,
    keys = {
      product = sparse_keys(dice, math.ceil(size.products * 1.25)),
      category = dense_keys(dice, math.ceil(size.categories * 1.25)),
      brand = { 1, 2, 3, 4, 70000 },
      parameter = dense_keys(dice, Shop.SETTLED_PARAMETERS + 3),
      stock = { 1, 2, 3, LAST_KEY },
    },
  }, Shop)
end

--- A key of that type, which may or may not be stored.
function Shop:key(type_name)
  return self.dice:pick(self.keys[type_name] or self.keys.stock)
end

function Shop:some_keys(low, high, type_name)
  return self.dice:list(low, high, function() return self:key(type_name) end)
end

--- Neighbouring keys: up to that share of all.
function Shop:run_of_keys(type_name, share)
  local keys = self.keys[type_name]
  local first = self.dice:between(1, #keys)
  return tables.slice(keys, first, first + self.dice:between(0, math.floor(#keys * share)))
end

--- A stored entity of the collection; nil if a few tries find none.
function Shop:stored(collection)
  for _ = 1, 8 do
    local stored = collection.entities[self:key(collection.schema.schema)]
    if stored then return stored end
  end
  return nil
end

--- A number that has not been given before.
function Shop:next_serial()
  self.serial = self.serial + 1
  return self.serial
end

return Shop
