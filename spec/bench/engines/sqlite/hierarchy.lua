-- The hierarchy constraint, statistics and parents, over the closure tables.
local sets = require "spec.bench.engines.sqlite.sets"
local sql = require "spec.bench.engines.sqlite.sql"

local hierarchy = {}

local function tree_of(plan, reference)
  return plan.shape.words.tree[reference] or error(reference .. " is not a tree", 0)
end

--- A condition on `node`: it is in none of the excluded subtrees.
local function not_excluded(plan, constraint)
  return constraint.excluding and ("+node not in (select node from ancestry where tree = %d and ancestor in (%s))")
    :format(tree_of(plan, constraint.reference), sql.literals(constraint.excluding))
end

--- A condition on the rows of `placement`.
function hierarchy.condition(plan)
  local constraint = plan.request.hierarchy
  return sql.all(
    ("tree = %d and ancestor = %d"):format(tree_of(plan, constraint.reference), constraint.node),
    plan.in_locale,
    constraint.directRelation and "+node = " .. constraint.node,
    constraint.excludingRoot and "+node <> " .. constraint.node,
    not_excluded(plan, constraint))
end

function hierarchy.set(plan)
  return sets.of_rows(plan.db,
    { table = "placement", where = hierarchy.condition(plan), ordered = true, repeats = true })
end

-- Node by node, with no sorting: for results that are simply a subtree's products.
local COUNT_SUBTREES = [[
  select node as ancestor,
    (select count(distinct pk) from placement where tree = $tree and ancestor = a.node and $counted) as products
  from ancestry a where tree = $tree and a.ancestor = $top]]

local COUNT_HITS = [[
  select ancestor, count(distinct pk) as products from placement indexed by placement_by_product
  where tree = $tree and pk in ($hits) and $counted group by +ancestor]]

local SHOWN_NODES = [[
  select n.node, n.parent, c.products from ($counts) c cross join node n on n.tree = $tree and n.node = c.ancestor
  where c.products > 0 and $in_locale order by n.position, n.node]]

--- Gives a function that returns the statistics tree of the products that the SQL `hits` selects.
function hierarchy.statistics(plan, hits, only_filter)
  local reference, constraint = plan.request.statistics, plan.request.hierarchy
  if not (constraint and constraint.reference == reference) then
    constraint, only_filter = { node = 0 }, false
  end
  local whole_subtree = only_filter and not constraint.directRelation and not constraint.excludingRoot
  local tree = tree_of(plan, reference)
  local counts = sql.fill(whole_subtree and COUNT_SUBTREES or COUNT_HITS, {
    tree = tree, top = constraint.node, hits = hits,
    counted = sql.all(whole_subtree and plan.in_locale, not_excluded(plan, constraint)),
  })
  local shown = plan.db:prepare(
    sql.fill(SHOWN_NODES, { counts = counts, tree = tree, in_locale = sql.all(plan.in_locale) }))

  return function()
    local rows, nodes = shown:rows(), { [0] = { children = {} } }
    for _, row in ipairs(rows) do
      nodes[row[1]] = { pk = row[1], count = row[3], children = {} }
    end
    for _, row in ipairs(rows) do
      if nodes[row[2]] then
        table.insert(nodes[row[2]].children, nodes[row[1]])
      end
    end
    local top = nodes[constraint.node]
    local starts_below = constraint.node == 0 or constraint.excludingRoot
    return { [reference] = top and starts_below and top.children or { top } }
  end
end

local PATHS = [[
  select p.node, a.ancestor
  from placement p cross join ancestry a on a.tree = p.tree and a.node = p.node
  where p.tree = ? and p.ancestor = 0 and p.pk = ? and a.ancestor <> 0 order by p.node, a.depth desc]]

--- Gives a function that returns the paths of a page's products.
function hierarchy.parents(plan)
  local reference = plan.request.parents
  local steps, tree = plan.db:prepare(PATHS), tree_of(plan, reference)
  return function(keys)
    local products = {}
    for i, pk in ipairs(keys) do
      local paths, current = {}, nil
      steps:bind { tree, pk }
      while steps:step() do
        if steps:get(1) ~= current then
          current, paths[#paths + 1] = steps:get(1), {}
        end
        table.insert(paths[#paths], { pk = steps:get(2) })
      end
      products[i] = { pk = pk, paths = paths }
    end
    return { [reference] = products }
  end
end

return hierarchy
