-- Random choices over LuaJIT's generator, which gives one sequence for one seed on every platform.
local random = { seed = math.randomseed, between = math.random }

function random.chance(probability)
  return math.random() < probability
end

function random.pick(list)
  return list[math.random(#list)]
end

--- From 1 to `count`, with k about 1/k as often as 1.
function random.skewed(count)
  return math.floor((count + 1) ^ math.random())
end

function random.favourite(list)
  return list[random.skewed(#list)]
end

--- `count` different integers of 1..`limit`, or all of them if there are fewer, in random order.
function random.keys(count, limit)
  local keys, taken = {}, {}
  while #keys < math.min(count, limit) do
    local key = math.random(limit)
    if not taken[key] then
      taken[key], keys[#keys + 1] = true, key
    end
  end
  return keys
end

--- `count` different items of `list`, in random order.
function random.several(count, list)
  local items = random.keys(count, #list)
  for i, index in ipairs(items) do
    items[i] = list[index]
  end
  return items
end

return random
