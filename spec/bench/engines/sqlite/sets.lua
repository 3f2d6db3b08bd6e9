-- Sets of products as SQL, and the choice of how to combine them.
--
-- SQLite merges the arms of a compound `select … order by 1` in one pass when each arm comes in key order, which
-- is several times faster than its joins and temporary indexes. So sets of like size are merged, and a much
-- larger one is probed. A set has:
--
--   select(also)  SQL for its keys, each once; `also` is a further condition on `s.pk`
--   test          a condition: is `s.pk` in the set?
--   row_test      the same on the columns of a `product s`, where that saves a look-up
--   size, cost    its products, and the work of reading them
--   streams       its first keys come without reading the rest
--   compound      `select` has several arms
local sql = require "spec.bench.engines.sqlite.sql"

local sets = {}

-- The work for one row, where reading it from an index is 1.
local SORT, PROBE = 2, 5

local function each(members, field)
  local values = {}
  for i, member in ipairs(members) do
    values[i] = member[field]
  end
  return values
end

local function row_tests(members)
  local tests = {}
  for i, member in ipairs(members) do
    tests[i] = member.row_test or member.test
  end
  return tests
end

--- The rows of `source.table` that meet `source.where`. `ordered`: an index gives them in key order.
--- `repeats`: a product may have several.
function sets.of_rows(db, source)
  local head = ("select %s pk from %s s %s where "):format(
    source.repeats and "distinct" or "", source.table, source.index and "indexed by " .. source.index or "")
  local size = source.size or db:prepare(("select count(*) from (%s)"):format(head .. source.where)):list()[1]
  return {
    select = function(also)
      return head .. sql.all(source.where, also)
    end,
    test = ("exists(select 1 from %s where pk = s.pk and %s)"):format(source.table, source.where),
    row_test = source.table == "product" and source.where or nil,
    size = size,
    cost = size * (source.rows_each or 1) * (source.ordered and 1 or 1 + SORT),
    streams = source.ordered,
  }
end

--- SQL for the keys, to be used as a subquery. Without the limit SQLite would drop the order, and the merge.
function sets.rows(set, also)
  return set.select(also) .. (set.compound and " order by 1 limit -1" or "")
end

--- Compounds group to the left, so one that is not the first arm has to be a subquery, which is sorted again.
local function compound(members, operator, select_of)
  local arms, streams = {}, true
  for i, member in ipairs(members) do
    local nested = i > 1 and member.compound
    arms[i] = nested and ("select pk from (%s order by 1 limit -1)"):format(select_of(member)) or select_of(member)
    streams = streams and member.streams and not nested
  end
  return table.concat(arms, " " .. operator .. " "), streams
end

local function plain_select(member)
  return member.select()
end

local function costliest_compound_first(members)
  table.sort(members, function(a, b)
    return (a.compound and a.cost or 0) > (b.compound and b.cost or 0)
  end)
end

function sets.union(members)
  if #members == 1 then
    return members[1]
  end
  costliest_compound_first(members)
  local size, cost = 0, 0
  for _, member in ipairs(members) do
    size, cost = size + member.size, cost + member.cost
  end
  return {
    select = function(also)
      return (compound(members, "union", function(member)
        return member.select(also)
      end))
    end,
    test = "(" .. table.concat(each(members, "test"), " or ") .. ")",
    size = size,
    cost = cost,
    streams = select(2, compound(members, "union", plain_select)),
    compound = true,
  }
end

--- `products` is how many the catalog has. The size is an estimate that takes the members to be independent.
function sets.intersection(members, products)
  if #members == 1 then
    return members[1]
  end
  table.sort(members, function(a, b)
    return a.cost < b.cost
  end)
  local driver = members[1]
  local merged, probed, size, cost = { driver }, {}, driver.size, driver.cost
  for i = 2, #members do
    local member = members[i]
    local merging = member.cost + (member.compound and driver.compound and driver.size * SORT or 0)
    local probing = driver.size * PROBE
    table.insert(merging < probing and merged or probed, member)
    size, cost = size * member.size / products, cost + math.min(merging, probing)
  end
  costliest_compound_first(merged)
  local probes = #probed > 0 and sql.all(unpack(each(probed, "test")))
  return {
    select = function(also)
      return (compound(merged, "intersect", function(member)
        return member.select(member == driver and sql.all(probes, also))
      end))
    end,
    test = "(" .. sql.all(unpack(each(members, "test"))) .. ")",
    row_test = "(" .. sql.all(unpack(row_tests(members))) .. ")",
    size = size,
    cost = cost,
    streams = select(2, compound(merged, "intersect", plain_select)),
    compound = #merged > 1 or driver.compound,
  }
end

function sets.complement(set, everything)
  return {
    select = function(also)
      return (compound({ everything, set }, "except", function(member)
        return member.select(member == everything and also)
      end))
    end,
    test = "not " .. set.test,
    size = math.max(everything.size - set.size, 0),
    cost = everything.cost + set.cost,
    streams = set.streams and not set.compound,
    compound = true,
  }
end

return sets
