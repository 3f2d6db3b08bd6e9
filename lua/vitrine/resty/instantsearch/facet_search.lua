-- The values of a facet in which words begin as the visitor has typed, for a list with a search box of its own.
local core = require "vitrine.core"
local memo = require "vitrine.resty.memo"

local WORD = "[%w\128-\255]+"

--- With no case or accents, and each after a space.
local tokens = memo(core.tokens)

local function count_found(typed, text)
  local found, known = 0, tokens(text)
  for _, start in ipairs(typed) do
    found = found + (known:find(start, 1, true) and 1 or 0)
  end
  return found
end

--- The JSON of a result's `facetHits`.
---@param values { text: string, count: integer }[] in order
---@param given vitrine.instantsearch.Parameters
---@return string
return function(values, given)
  local typed, hits = {}, {}
  for word in (given.facetQuery or ""):gmatch(WORD) do
    typed[#typed + 1] = tokens(word) ~= "" and tokens(word) or nil
  end
  local function marked(word)
    return count_found(typed, word) > 0
      and (given.highlightPreTag or "<em>") .. word .. (given.highlightPostTag or "</em>")
  end
  for _, value in ipairs(values) do
    if #hits == (given.maxFacetHits or 10) then
      break
    elseif count_found(typed, value.text) == #typed then
      hits[#hits + 1] = ('{"value":%s,"highlighted":%s,"count":%d}')
        :format(core.encode(value.text), core.encode((value.text:gsub(WORD, marked))), value.count)
    end
  end
  return "[" .. table.concat(hits, ",") .. "]"
end
