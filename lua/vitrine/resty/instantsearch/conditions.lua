-- Parses the three ways in which a request can filter. They all give a tree of conditions.
local parameters = require "vitrine.resty.instantsearch.parameters"
local refusal = require "vitrine.resty.instantsearch.refusal"

local conditions = {}

local DEEPEST = 20
local OPERATORS = { ["<"] = true, ["<="] = true, ["="] = true, ["!="] = true, [">="] = true, [">"] = true }

--- "and", "or" and "not" have children. ":" and the comparisons have a facet's name and a value.
---@class vitrine.instantsearch.Condition
---@field operator string
---@field name string?
---@field value string?
---@field [integer] vitrine.instantsearch.Condition

local function leaf(name, operator, value)
  return { operator = operator, name = name, value = value }
end

local function range(name, from, to)
  return { operator = "and", leaf(name, ">=", from), leaf(name, "<=", to) }
end

local function facet_filter(text)
  local colon = text:find(":", 1, true)
  if not colon then
    return nil
  end
  local name, value = text:sub(1, colon - 1), text:sub(colon + 1)
  if value:sub(1, 1) == "-" then
    return { operator = "not", leaf(name, ":", value:sub(2)) }
  end
  return leaf(name, ":", value:sub(1, 2) == "\\-" and value:sub(2) or value)
end

local function numeric_filter(text)
  local name, operator, value = text:match("^ *([^<>=!: ]+) *([<>=!:]+) *([^ <>=!:].*)$")
  if operator == ":" then
    local from, to = value:match("^(%S+) +TO +(%S+)$")
    return from and range(name, from, to)
  end
  return OPERATORS[operator] and leaf(name, operator, value)
end

local function of_lists(items, operator, parameter, parse, example)
  local all = { operator = operator }
  for _, item in ipairs(items) do
    if operator == "and" and parameters.is_list(item) then
      all[#all + 1] = item[1] ~= nil and of_lists(item, "or", parameter, parse, example) or nil
    else
      all[#all + 1] = type(item) == "string" and #item <= 2000 and parse(item)
        or refusal.raise(400, "the parameter '%s' must be a list of texts such as '%s', or of lists of them",
          parameter, example)
    end
  end
  return all
end

---@param items table
---@return vitrine.instantsearch.Condition
function conditions.of_facet_filters(items)
  return of_lists(items, "and", "facetFilters", facet_filter, "brand:Oblaka")
end

---@param items table
---@return vitrine.instantsearch.Condition
function conditions.of_numeric_filters(items)
  return of_lists(items, "and", "numericFilters", numeric_filter, "price<=20")
end

---@class vitrine.instantsearch.Parser
---@field text string
---@field at integer
local Parser = {}
Parser.__index = Parser

function Parser:fail(expected)
  refusal.raise(400, "the parameter 'filters' needs %s at byte %d", expected, self.at)
end

--- What the pattern captures after any spaces, which is then passed over.
function Parser:take(pattern)
  self.at = self.text:match("^%s*()", self.at)
  local _, last, captured = self.text:find(pattern, self.at)
  self.at = last and last + 1 or self.at
  return captured
end

function Parser:keyword(word)
  return self:take("^(" .. word .. ")%f[%s(\"']")
end

function Parser:word(expected)
  local quote = self:take("^([\"'])")
  if not quote then
    return self:take("^([^%s():<>=!\"']+)") or self:fail(expected)
  end
  local from = self.at
  while self.text:sub(self.at, self.at) ~= quote do
    if self.at > #self.text then
      self:fail("a closing quote")
    end
    self.at = self.at + (self.text:sub(self.at, self.at) == "\\" and 2 or 1)
  end
  self.at = self.at + 1
  return (self.text:sub(from, self.at - 2):gsub("\\(.)", "%1"))
end

function Parser:operand(depth)
  if depth > DEEPEST then
    self:fail(("no more than %d levels"):format(DEEPEST))
  elseif self:keyword "NOT" then
    return { operator = "not", self:operand(depth + 1) }
  elseif self:take("^(%()") then
    local inner = self:joined("or", depth + 1)
    return self:take("^(%))") and inner or self:fail("')'")
  end
  local name = self:word("a name")
  local operator = self:take("^(:)") or self:take("^([<>]=?)") or self:take("^(!?=)")
    or self:fail("':' or a comparison")
  local value = self:word("a value")
  if operator == ":" and self:keyword "TO" then
    return range(name, value, self:word("a number"))
  end
  return leaf(name, operator, value)
end

--- AND binds more tightly than OR.
function Parser:joined(operator, depth)
  local all = { operator = operator }
  repeat
    all[#all + 1] = operator == "or" and self:joined("and", depth) or self:operand(depth)
  until not self:keyword(operator:upper())
  return all[2] and all or all[1]
end

---@param text string as in `brand:"A & B" AND (price < 20 OR NOT in_stock:true)`
---@return vitrine.instantsearch.Condition
function conditions.of_filters(text)
  local parser = setmetatable({ text = text, at = 1 }, Parser)
  local condition = parser:joined("or", 1)
  if parser.at <= #text then
    parser:fail("AND or OR")
  end
  return condition.operator == "and" and condition or { operator = "and", condition }
end

return conditions
