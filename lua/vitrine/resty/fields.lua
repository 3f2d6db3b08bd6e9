-- The kinds of URL argument. Each checks its text, and most turn it into a constraint of the user filter.
local core = require "vitrine.core"
local expect = require "vitrine.expect"
local q = require "vitrine.query"

local fields = {}

---@class vitrine.resty.Field
---@field expected string what it takes, for the message
---@field parse fun(text: string): any nil for a text that it does not take
---@field repeats boolean? it may be given several times, and its value is a list
---@field default any
---@field constraint (fun(value: any): vitrine.Constraint)?
---@field is_fixed boolean? its constraint stands outside the user filter

local LONGEST_TEXT, MOST_DIGITS, LAST_KEY = 1000, 15, 2147483647

local TEXT = ("UTF-8 text of %d bytes at most"):format(LONGEST_TEXT)

local function parse_text(text)
  return #text <= LONGEST_TEXT and core.valid_size(text) == #text and text or nil
end

--- What a browser's number input may send, such as 0250, .5 or 1e2, in its plain spelling. It stays text, and so exact.
local function parse_number(text)
  local mantissa, exponent = text:match("^(.*)[eE]([+-]?%d%d?)$")
  local sign, whole, point, fraction = (mantissa or text):match("^(%-?)(%d*)(%.?)(%d*)$")
  if not sign or (point == "" and whole or fraction) == "" then
    return nil
  end
  local shift = tonumber(exponent or 0) --[[@as integer]]
  local zeros = ("0"):rep(math.abs(shift))
  local digits = shift < 0 and zeros .. whole .. fraction or whole .. fraction .. zeros
  local places = #whole + math.max(shift, 0)
  whole = ("0" .. digits:sub(1, places)):match("^0*(%d+)$")
  fraction = digits:sub(places + 1, places + math.max(#fraction - shift, 0))
  local fits = #whole <= MOST_DIGITS and #fraction <= MOST_DIGITS
  return fits and sign .. whole .. (fraction == "" and "" or "." .. fraction) or nil
end

local function integer_parser(lowest, highest)
  return function(text)
    local number = #text <= MOST_DIGITS and text:find("^%-?%d+$") and tonumber(text)
    return number and number >= lowest and number <= highest and number or nil
  end
end

--- Ticked facets: by key, or by a string attribute of their entities.
---@param reference string
---@param attribute string?
---@return vitrine.resty.Field
function fields.facet(reference, attribute)
  expect.argument("facet", 1, reference, "string")
  expect.argument("facet", 2, attribute or "", "string")
  return {
    expected = attribute and TEXT or ("a key from 1 to %d"):format(LAST_KEY),
    parse = attribute and parse_text or integer_parser(1, LAST_KEY),
    repeats = true,
    constraint = function(values)
      return q.facet(reference, attribute and q.entity_having(q.in_set(attribute, values)) or values)
    end,
  }
end

local function bound(constraint)
  return { expected = "a number such as 12.50", parse = parse_number, constraint = constraint }
end

--- The lower end of a slider: on a numeric attribute, or without one on the price.
---@param attribute string?
---@return vitrine.resty.Field
function fields.at_least(attribute)
  expect.argument("at_least", 1, attribute or "", "string")
  return bound(function(low) return attribute and q.between(attribute, low, nil) or q.price_between(low, nil) end)
end

--- Its upper end.
---@param attribute string?
---@return vitrine.resty.Field
function fields.at_most(attribute)
  expect.argument("at_most", 1, attribute or "", "string")
  return bound(function(high) return attribute and q.between(attribute, nil, high) or q.price_between(nil, high) end)
end

--- A tick box, sent as 1. With an attribute, it keeps the entities where that is true.
---@param attribute string?
---@return vitrine.resty.Field
function fields.flag(attribute)
  expect.argument("flag", 1, attribute or "", "string")
  return {
    expected = "1",
    parse = function(text) return text == "1" or nil end,
    constraint = attribute and function() return q.is_true(attribute) end,
  }
end

--- A tick box that keeps what is reduced by that many percent or more. Its query needs `referencePrice`.
---@param percent integer
---@return vitrine.resty.Field
function fields.discounted(percent)
  expect.key("discounted", 1, percent)
  local field = fields.flag()
  field.constraint = function() return q.discount_at_least(percent) end
  return field
end

--- Text that a string attribute must contain.
---@param attribute string
---@return vitrine.resty.Field
function fields.contains(attribute)
  expect.argument("contains", 1, attribute, "string")
  return { expected = TEXT, parse = parse_text, constraint = function(text) return q.contains(attribute, text) end }
end

--- Any text, cut where it is too long. It filters nothing.
---@return vitrine.resty.Field
function fields.text()
  return {
    expected = "UTF-8 text",
    parse = function(text)
      local kept = #text > LONGEST_TEXT and text:sub(1, LONGEST_TEXT + 1):match("^(.*)[^\128-\191]")
      return parse_text(kept or text)
    end,
  }
end

--- A search box.
---@param ... "PREFIX"|"ALL_WORDS"|"AS_WORDS"
---@return vitrine.resty.Field
function fields.search(...)
  local field, options = fields.text(), { ... }
  for i, option in ipairs(options) do
    expect.argument("search", i, option, "string")
  end
  field.constraint, field.is_fixed = function(text) return q.search(text, options) end, true
  return field
end

--- One of a few words, of which the first is the default. It filters nothing.
---@param words string[]
---@return vitrine.resty.Field
function fields.choice(words)
  expect.argument("choice", 1, words, "table")
  local known = {}
  for _, word in ipairs(words) do
    expect.argument("choice", 1, word, "string")
    known[word] = word
  end
  return {
    expected = words[1] and "one of " .. table.concat(words, ", ") or "left out",
    parse = function(text) return known[text] end,
    default = words[1],
  }
end

--- A whole number, such as that of a page. The lowest is the default. It filters nothing.
---@param lowest integer
---@param highest integer
---@return vitrine.resty.Field
function fields.integer(lowest, highest)
  expect.key("integer", 1, lowest)
  expect.key("integer", 2, highest)
  return {
    expected = ("a whole number from %d to %d"):format(lowest, highest),
    parse = integer_parser(lowest, highest),
    default = lowest,
  }
end

return expect.no_more_arguments(fields)
