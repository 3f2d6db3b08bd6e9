-- The filters that delete_where refuses, as they may match more than they say.
local syntax = require "spec.support.oracle.syntax"
local tables = require "spec.support.oracle.tables"

local deletion = {}

local LIST_START = {
  facet = 2, inSubtrees = 2, inSet = 2, equalsIgnoreCase = 2, primaryKey = 1, ["or"] = 1, excluding = 1,
}

local function check(node, in_user_filter, is_exception)
  in_user_filter = in_user_filter or node.name == "userFilter"
  is_exception = is_exception or node.name == "not" or node.name == "excluding"
  syntax.need(syntax.pruned(node, in_user_filter), "a part of the filter has dropped out")
  syntax.need(not (is_exception and LIST_START[node.name]) or node[LIST_START[node.name]] ~= nil, "an empty exception")
  for _, child in ipairs(syntax.children(node)) do check(child, in_user_filter, is_exception) end
end

function deletion.check_filter(filter_by)
  if filter_by then check(filter_by) end
end

--- Whether a test of prices stands within an anyVariant.
function deletion.has_any_priced_variant(node, within)
  within = within or node.name == "anyVariant"
  return within and (syntax.is_price_range(node) or node.name == "discountAtLeast")
    or tables.any(syntax.children(node), function(child) return deletion.has_any_priced_variant(child, within) end)
end

return deletion
