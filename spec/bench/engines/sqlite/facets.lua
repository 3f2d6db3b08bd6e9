-- The facet selection, and the summary with its impact.
--
-- For impact, each product of the baseline gets a class: one bit for each selected group that it meets, before
-- negation. Counting a facet's products by class then gives every "what if" in one pass.
local bit = require "bit"
local sets = require "spec.bench.engines.sqlite.sets"
local sql = require "spec.bench.engines.sqlite.sql"

local facets = {}

local function new_group(plan, reference, key)
  local group = { reference = reference, key = key, members = {} }
  for _, relation in ipairs(plan.request.relations) do
    if relation.reference == reference and relation.group == key then
      group[relation.kind] = true
    end
  end
  return group
end

local function find_group(groups, reference, key)
  for _, group in ipairs(groups) do
    if group.reference == reference and group.key == key then
      return group
    end
  end
end

--- The selected groups, each with its `bit` and the `set` that meets it before negation.
--- `targets` has the selected facets' ids as keys.
function facets.selection(plan)
  local groups = { targets = {} }
  local look_up = plan.db:prepare "select id, facet_group, products from target where reference = ? and key = ?"
  for _, facet in ipairs(plan.request.facets) do
    local target = look_up:bind({ facet.reference, facet.key }):rows()[1]
      or error("the benchmark has no SQL for a selected facet that no product has", 0)
    local id, group_key, products = unpack(target)
    local group = find_group(groups, facet.reference, group_key)
    if not group then
      group = new_group(plan, facet.reference, group_key)
      group.bit, groups[#groups + 1] = 2 ^ #groups, group
    end
    groups.targets[id] = true
    table.insert(group.members,
      sets.of_rows(plan.db, { table = "link", where = "target = " .. id, ordered = true, size = products }))
  end
  for _, group in ipairs(groups) do
    group.set = group.conjunction and sets.intersection(group.members, plan.everything.size)
      or sets.union(group.members)
  end
  return groups
end

--- The sets whose intersection matches the selection.
function facets.sets(plan)
  local required, apart = {}, {}
  for _, group in ipairs(plan.selection) do
    table.insert(group.disjunction and apart or required,
      group.negation and sets.complement(group.set, plan.everything) or group.set)
  end
  if #apart == 0 then
    return required
  elseif #required > 0 then
    table.insert(apart, sets.intersection(required, plan.everything.size))
  end
  return { sets.union(apart) }
end

--- SQL for the class of `s.pk`.
function facets.class(plan)
  local terms = { "0" }
  for i, group in ipairs(plan.selection) do
    terms[i] = ("%d * (%s)"):format(group.bit, group.set.test)
  end
  return table.concat(terms, " + ")
end

local function class_matches(groups, class)
  local all, any, has_required, has_apart = true, false, false, false
  for _, group in ipairs(groups) do
    local met = (bit.band(class, group.bit) ~= 0) ~= (group.negation or false)
    if group.disjunction then
      any, has_apart = any or met, true
    else
      all, has_required = all and met, true
    end
  end
  return any or all and (has_required or not has_apart)
end

--- A condition on `class`: the selection matches.
function facets.class_condition(plan)
  local matching = {}
  for class = 0, 2 ^ #plan.selection - 1 do
    matching[#matching + 1] = class_matches(plan.selection, class) and class or nil
  end
  return #plan.selection > 0 and ("class in (%s)"):format(sql.literals(matching))
end

--- For each class: would its products match, with and without a newly selected facet of `group`?
local function outcomes(selection, group)
  local groups, with, without = { unpack(selection) }, {}, {}
  local is_new = not group.bit
  if is_new then
    group.bit, groups[#groups + 1] = 2 ^ #selection, group
  end
  for class = 0, 2 ^ #selection - 1 do
    local needs_all = group.conjunction and not is_new
    with[class] = class_matches(groups, needs_all and class or bit.bor(class, group.bit))
    without[class] = class_matches(groups, needs_all and bit.band(class, bit.bnot(group.bit)) or class)
  end
  return with, without
end

-- A row of the summary: the target's id, reference, group and key, then its products in all and in each class.
local ID, REFERENCE, GROUP, KEY, COUNT = 1, 2, 3, 4, 5

local function total_if_selected(group, row, class_sizes)
  local total = 0
  for class = 0, #class_sizes - 2 do
    local having = row[COUNT + 1 + class] or 0
    local lacking = class_sizes[class + 2] - having
    total = total + (group.with[class] and having or 0) + (group.without[class] and lacking or 0)
  end
  return total
end

local LISTED = [[
  select t.id, t.reference, t.facet_group, t.key, c.* from target t left join ($counts) c on c.target = t.id
  where t.faceted and (c.target is not null or t.id in ($selected)) order by 2, 3, 4]]

local RUNNING_COUNTS = [[
  select id, reference, facet_group, key, products from target where faceted and products > 0 order by 2, 3, 4]]

local FROM_PRODUCTS = "select $columns, target from $baseline b cross join link l on l.pk = b.pk group by +target"

-- Reads every link but sorts nothing, which wins once the baseline is a large part of the catalog.
local FROM_TARGETS = [[
  select $columns, target from link l indexed by link_by_target cross join $baseline b on b.pk = l.pk group by target]]
local LARGE_PART = 0.3

local function prepare_counts(plan, baseline)
  if not baseline then
    return plan.db:prepare(RUNNING_COUNTS), plan.db:prepare "select count(*) from product"
  end
  local columns, selected = { "count(*)" }, {}
  for class = 0, plan.request.summary.impact and 2 ^ #plan.selection - 1 or -1 do
    columns[class + 2] = ("count(shown) filter (where class = %d)"):format(class)
  end
  for id in pairs(plan.selection.targets) do
    selected[#selected + 1] = id
  end
  local values = { columns = table.concat(columns, ", "), baseline = baseline.table }
  local counts = sql.fill(baseline.size > plan.everything.size * LARGE_PART and FROM_TARGETS or FROM_PRODUCTS, values)
  return plan.db:prepare(sql.fill(LISTED, { counts = counts, selected = sql.literals(selected) })),
    plan.db:prepare(sql.fill("select $columns from $baseline", values))
end

--- Gives a function that returns the summary, given the query's total. No `baseline` means the whole catalog.
function facets.summary(plan, baseline)
  local listed, sized = prepare_counts(plan, baseline)
  local selection, impact = plan.selection, plan.request.summary.impact
  return function(total)
    local sizes, summary, group = sized:rows()[1], {}, nil
    for _, row in ipairs(listed:rows()) do
      if not (group and group.reference == row[REFERENCE] and group.key == row[GROUP]) then
        group = find_group(selection, row[REFERENCE], row[GROUP]) or new_group(plan, row[REFERENCE], row[GROUP])
        if impact then
          group.with, group.without = outcomes(selection, group)
        end
        table.insert(summary, { reference = group.reference, group = group.key ~= 0 and group.key or nil, facets = {} })
      end
      local count, requested = row[COUNT] or 0, selection.targets[row[ID]] or false
      local facet = { pk = row[KEY], count = group.negation and sizes[1] - count or count, requested = requested }
      if impact and not requested then
        local would_be = total_if_selected(group, row, sizes)
        facet.impact = { count = would_be, difference = would_be - total }
      end
      table.insert(summary[#summary].facets, facet)
    end
    return summary
  end
end

return facets
