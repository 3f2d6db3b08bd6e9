-- Seeded random choices. `math.random` differs between the Luas; this Lehmer generator is exact in both.
local tables = require "spec.support.oracle.tables"

local Dice = {}
Dice.__index = Dice

local MODULUS, MULTIPLIER = 2147483647, 48271

function Dice.new(seed)
  local dice = setmetatable({ state = seed % (MODULUS - 1) + 1 }, Dice)
  -- Neighbouring seeds begin alike.
  for _ = 1, 3 do dice:fraction() end
  return dice
end

function Dice:fraction()
  self.state = self.state * MULTIPLIER % MODULUS
  return self.state / MODULUS
end

function Dice:between(low, high)
  return low + math.floor(self:fraction() * (high - low + 1))
end

function Dice:chance(probability)
  return self:fraction() < probability
end

--- `item` with that probability, or else nil.
function Dice:maybe(probability, item)
  if self:chance(probability) then return item end
  return nil
end

--- One of the items; nil if there is none.
function Dice:pick(items)
  return items[self:between(1, #items)]
end

--- The name of one of `choices`, which is a table of `name = weight`.
function Dice:weighted(choices)
  local names, total = tables.keys(choices), 0
  for _, name in ipairs(names) do total = total + choices[name] end
  local roll = self:between(1, total)
  for _, name in ipairs(names) do
    roll = roll - choices[name]
    if roll <= 0 then return name end
  end
end

--- A list of what `make` returns in `low` to `high` calls, nils left out.
function Dice:list(low, high, make)
  local items = tables.list()
  for index = 1, self:between(low, high) do items[#items + 1] = make(index) end
  return items
end

--- `low` to `high` different items in random order, or all if there are fewer.
function Dice:several(low, high, items)
  local left = tables.slice(items, 1)
  return self:list(low, high, function()
    if #left == 0 then return nil end
    local index = self:between(1, #left)
    left[index], left[#left] = left[#left], left[index]
    return table.remove(left)
  end)
end

function Dice:shuffled(items)
  return self:several(#items, #items, items)
end

return Dice
