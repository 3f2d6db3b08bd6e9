-- Today's way to ask what a query meant to the releases of formats 1 and 2, by the changelog's steps.
local q = require("vitrine").query

local function each_constraint(node, visit)
  for i = 1, node.n do
    if type(node[i]) == "table" and node[i].name then
      each_constraint(node[i], visit)
      node[i] = visit(node[i]) or node[i]
    end
  end
end

return function(text)
  local query = assert(q.parse(text))
  local has_moment, filters_prices = text:find("priceValidIn"), text:find("priceIn[CP]")
  each_constraint(query, function(node)
    if (node.name == "or" and node.n == 0) or (node.name == "facet" and node.n == 1) then
      return q.parse "and()" -- which still drops out
    elseif has_moment then
      return nil
    elseif filters_prices and node.name == "filterBy" then
      node.n = node.n + 1
      node[node.n] = q.parse "priceValidIn(ANY_TIME)"
    elseif not filters_prices and node.name == "prices" and node.n == 0 then
      return q.parse "prices(ALL)"
    end
  end)
  return query
end
