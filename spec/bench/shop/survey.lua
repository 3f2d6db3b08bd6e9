-- What the benchmark of a real shop takes from its catalog file: the tree, and visits to its pages.
local cjson = require "cjson"
local random = require "spec.bench.generate.random"
local real_shop = require "spec.bench.generate.real_shop"

local survey = { KINDS = { "department", "aisle", "shelf" } } -- by their depth in the tree

local VISITS = 2000

--- The target of an entity's or a variant's first reference of that name and group.
function survey.target(holder, name, group)
  for _, reference in ipairs(holder.references or {}) do
    if reference.name == name and reference.group == group then
      return reference.pk
    end
  end
end

--- Calls `visit` with each entity of a type.
function survey.each(path, kind, visit)
  local start = ('{"type":"%s"'):format(kind)
  for line in io.lines(path) do
    if line:sub(1, #start) == start then
      visit(cjson.decode(line))
    end
  end
end

--- Each node gets its `path` from the root, and the numbers of its subtree in a walk of the tree, `first` to `last`.
local function number_tree(nodes, children, parent, path, next_number)
  for _, pk in ipairs(children[parent] or {}) do
    local node = { path = { unpack(path) }, first = next_number }
    table.insert(node.path, pk)
    next_number = number_tree(nodes, children, pk, node.path, next_number + 1)
    node.last, nodes[pk] = next_number - 1, node
  end
  return next_number
end

--- A visit is to the categories of a product with variants, with its colour and two of its sizes ticked. So a category
--- is visited as often as it has such products. `plain` are the keys of some products without variants.
function survey.read(path)
  local children, nodes, wanted, plain, products = {}, {}, {}, {}, 0
  survey.each(path, "category", function(category)
    local siblings = children[category.parent or 0] or {}
    children[category.parent or 0], siblings[#siblings + 1] = siblings, category.pk
  end)
  number_tree(nodes, children, 0, {}, 1)
  survey.each(path, "product", function(product)
    local variants = product.variants
    products = products + 1
    plain[#plain + 1] = not variants and product.pk or nil
    wanted[#wanted + 1] = variants and {
      pk = product.pk,
      path = nodes[survey.target(product, "category")].path,
      colour = survey.target(variants[1], "parameter", real_shop.COLOUR),
      size = survey.target(variants[1], "parameter", real_shop.SIZE),
      other_size = survey.target(variants[math.min(2, #variants)], "parameter", real_shop.SIZE),
    }
  end)
  random.seed(2)
  return { path = path, products = products, nodes = nodes, visits = random.several(VISITS, wanted), plain = plain }
end

return survey
