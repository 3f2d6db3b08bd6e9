-- vitrine explain CATALOG [QUERY]
local input = require "vitrine.cli.input"

local explain = {
  can_attach = true,
  summary = "Show the plan of a query.",
  description = "Checks a query against the schema and prints how the catalog would answer it.",
  examples = [[
  vitrine explain shop.vitrine "$(cat examples/shop/category-page.evitaql)"
  vitrine explain shop.vitrine < queries.txt]],
  declare = input.declare_query,
}

---@param arguments vitrine.cli.Arguments|{ query: string? }
---@return integer status
function explain.run(arguments)
  local text = require "vitrine.cli.render.text"
  local catalog = input.catalog(arguments)
  return input.answer_each(arguments.query, function(query)
    local plan, message = catalog:explain(query)
    return plan and { text.escape_lines((plan:gsub("\n$", ""))) }, message
  end)
end

return explain
