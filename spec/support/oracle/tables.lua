-- Small table helpers. None depends on the order of `pairs`, so a seed means the same in every Lua.
local tables = {}

local LIST = {}

--- Marks a table as a list, which tells `[]` from `{}` when it is empty.
function tables.list(items)
  return setmetatable(items or {}, LIST)
end

function tables.is_list(value)
  return type(value) == "table" and (getmetatable(value) == LIST or value[1] ~= nil)
end

--- A deep copy. `mark` stands in for `tables.list` on each list of the copy.
function tables.copy(value, mark)
  if type(value) ~= "table" then return value end
  local copy = {}
  for key, item in pairs(value) do copy[key] = tables.copy(item, mark) end
  return tables.is_list(value) and (mark or tables.list)(copy) or copy
end

--- A shallow copy of `base` with the fields of `changes` on top.
function tables.with(base, changes)
  local merged = {}
  for key, value in pairs(base) do merged[key] = value end
  for key, value in pairs(changes or {}) do merged[key] = value end
  return merged
end

function tables.keys(map)
  local keys = tables.list()
  for key in pairs(map or {}) do keys[#keys + 1] = key end
  table.sort(keys)
  return keys
end

--- The values of a map, in the order of their keys.
function tables.values(map)
  return tables.map(tables.keys(map), function(key) return map[key] end)
end

--- What `change` returns for each item, nils left out.
function tables.map(items, change)
  local changed = tables.list()
  for _, item in ipairs(items) do changed[#changed + 1] = change(item) end
  return changed
end

function tables.filter(items, test)
  local kept = tables.list()
  for _, item in ipairs(items) do
    if test(item) then kept[#kept + 1] = item end
  end
  return kept
end

function tables.any(items, test)
  for _, item in ipairs(items) do
    if test(item) then return true end
  end
  return false
end

function tables.all(items, test)
  for _, item in ipairs(items) do
    if not test(item) then return false end
  end
  return true
end

function tables.index_of(items, wanted)
  for index, item in ipairs(items) do
    if item == wanted then return index end
  end
  return nil
end

function tables.slice(items, first, last)
  local part = tables.list()
  for index = first, math.min(last or #items, #items) do part[#part + 1] = items[index] end
  return part
end

--- Adds `more` to the end of `items`.
function tables.append(items, more)
  for _, item in ipairs(more) do items[#items + 1] = item end
  return items
end

--- A sorted copy. `rank` gives a list for each item; these compare from their first element on.
function tables.sorted(items, rank)
  local ranked = tables.map(items, function(item) return { item = item, rank = rank(item) } end)
  table.sort(ranked, function(a, b)
    for index, value in ipairs(a.rank) do
      if value ~= b.rank[index] then return value < b.rank[index] end
    end
    return false
  end)
  return tables.map(ranked, function(entry) return entry.item end)
end

--- `compute`, remembering its answer for each argument.
function tables.memoize(compute)
  local known = {}
  return function(argument)
    if known[argument] == nil then known[argument] = compute(argument) end
    return known[argument]
  end
end

return tables
