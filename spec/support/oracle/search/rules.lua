-- A merchant's rules for a text. Each is for one word here.
local english = require "spec.support.oracle.search.english"
local tables = require "spec.support.oracle.tables"

local rules = {}

local function is_typed_as(word, sense)
  local function is_form(other) return english.stem(other) == english.stem(word) end
  return is_form(sense.word) or tables.any(sense.mends, is_form) or sense.is_unknown
    and word:byte() == sense.word:byte() and english.slips(sense.word, word) <= english.allowed_slips(sense.word)
end

--- The keys to `pin` in their order and those to `hide`, the `redirect` and the `data`.
function rules.apply(schema, senses)
  local ruling = { pin = {}, hide = {} }
  for _, rule in ipairs(schema.search_rules or {}) do
    local holds = (rule.contains or #senses == 1) and not rule.validity
      and tables.any(senses, function(sense) return is_typed_as(rule.when, sense) end)
    if holds then
      tables.append(ruling.pin, rule.pin or {})
      tables.append(ruling.hide, rule.hide or {})
      ruling.redirect = ruling.redirect or rule.redirect
      ruling.data = rule.data and tables.append(ruling.data or {}, { rule.data }) or ruling.data
    end
  end
  return ruling
end

return rules
