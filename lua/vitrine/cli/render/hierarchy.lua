-- The views of a hierarchy: its tree with counts, and the paths that lead to the records and to the current node.
local grid = require "vitrine.cli.render.grid"
local text = require "vitrine.cli.render.text"

local hierarchy = {}

---@param screen vitrine.cli.Screen
---@param about vitrine.cli.Context
---@param reference string
---@param roots table[]
---@return string[] lines
function hierarchy.tree(screen, about, reference, roots)
  local rows = { { "Tree: " .. reference, "pk", "count", style = "bold" } }
  local function add(node, branch, indent)
    rows[#rows + 1] = { branch .. about:label(reference, node.pk), text.integer(node.pk), text.grouped(node.count) }
    for i, child in ipairs(node.children) do
      local is_last = i == #node.children
      add(child, indent .. (is_last and "└─ " or "├─ "), indent .. (is_last and "   " or "│  "))
    end
  end
  for _, root in ipairs(roots) do
    add(root, "", "")
  end
  return (grid.render(screen, { {}, grid.FAINT_NUMBER, grid.NUMBER }, rows))
end

--- Each path once, with the keys of the records that it leads to.
---@param screen vitrine.cli.Screen
---@param about vitrine.cli.Context
---@param reference string
---@param parents { pk: integer, paths: table[][] }[]
---@return string[] lines
function hierarchy.breadcrumbs(screen, about, reference, parents)
  local rows, row_by_end = { { "Breadcrumbs: " .. reference, "records", style = "bold" } }, {}
  local function label(node)
    return about:label(reference, node.pk)
  end
  for _, record in ipairs(parents) do
    for _, path in ipairs(record.paths) do
      local last, key = path[#path].pk, text.integer(record.pk)
      if row_by_end[last] then
        row_by_end[last][2] = row_by_end[last][2] .. ", " .. key
      else
        row_by_end[last] = { text.join(path, " › ", label), key }
        rows[#rows + 1] = row_by_end[last]
      end
    end
  end
  return (grid.render(screen, { {}, { style = "dim" } }, rows))
end

---@param screen vitrine.cli.Screen
---@param about vitrine.cli.Context
---@param path { pk: integer }[]
---@return string[] lines
function hierarchy.current_node(screen, about, path)
  local reference = about:current_tree()
  local labels = text.join(path, " › ", function(node) return about:label(reference, node.pk) end)
  return (grid.render(screen, { {}, grid.FAINT_NUMBER },
    { { "Current node: " .. reference, "pk", style = "bold" }, { labels, text.integer(path[#path].pk) } }))
end

return hierarchy
