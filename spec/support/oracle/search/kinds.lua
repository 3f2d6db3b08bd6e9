-- The kind of thing that a text names. Only the category is ever one here.
local contents = require "spec.support.oracle.search.contents"
local english = require "spec.support.oracle.search.english"
local tables = require "spec.support.oracle.tables"

local kinds = {}

local function has_head(name, form, may_join)
  local words = english.words_in(name)
  local head = english.head(words)
  return head and (english.stem(words[head]) == form
    or may_join and head > 1 and english.stem(words[head - 1] .. words[head]) == form)
end

--- Names of drafts are looked up apart from the others, so `nodes` are of one sort. Nil if they have no such kind.
local function test_by_category(nodes, variants, sense, form)
  local function is_headed(node) return nodes[node] and has_head(node.attributes.name, form, true) end
  local function words_of(node)
    return contents.add_text(contents.blank(), nodes[node] and node.attributes.name, true)
  end
  local is_in_use = sense.is_unknown or tables.any(variants, function(has)
    return tables.any(has.lenders.category or {}, function(node)
      return words_of(node).stems[form] or words_of(node).joined[form] and form == english.stem(sense.word)
    end)
  end)
  return is_in_use and tables.any(nodes, is_headed) and function(has)
    for _, node in ipairs(has.lenders.category or {}) do
      if is_headed(node) or words_of(node).stems[form] then return is_headed(node) end
    end
  end or nil
end

--- A test of whether a variant is of the kind that the senses name, or nil. `last` is the sense that is being typed.
function kinds.test(shop, variants, senses, request, last)
  local sense = senses[english.head(tables.map(senses, function(one) return one.word end))]
  if shop.schema.references.category.searchable ~= "kind" or not sense or sense == last then return nil end
  local tests = {}
  for _, is_draft in ipairs { false, request.with_unpublished or nil } do
    local nodes = tables.filter(tables.values(shop.category), function(node)
      return node.attributes.published ~= is_draft
    end)
    for _, node in ipairs(nodes) do nodes[node] = true end
    tables.append(tests, tables.map(sense.forms, function(form)
      return test_by_category(nodes, variants, sense, form)
    end))
  end
  return tests[1] and function(has)
    return tables.any(tests, function(test) return test(has) end) or tables.any(has.names, function(name)
      return tables.any(sense.forms, function(form) return has_head(name, form) end)
    end)
  end
end

return kinds
