-- The rows of choices by which a shopper picks a variant: its colour, then its size.
-- A row has only the values that exist together with what is chosen above it, so each choice is a real variant.
local expect = require "vitrine.expect"

---@class vitrine.resty.Choice
---@field value any
---@field current boolean
---@field variant table where it leads: of `variants`, the one that keeps the most of the rows below
---@field variants table[] all that have the value, and what is chosen above

local function differs(variants, option)
  for _, variant in ipairs(variants) do
    if variant.options[option] ~= variants[1].options[option] then
      return true
    end
  end
  return false
end

--- To keep a higher row counts for more than all below it, and to be in stock for least.
local function likeness(variant, current, options)
  local score = 0
  for _, option in ipairs(options) do
    score = 2 * score + (variant.options[option] == current.options[option] and 1 or 0)
  end
  return score + (variant.sold_out and 0 or 0.5)
end

local NONE = {} -- the key of variants that lack an option

--- An option in which no two variants differ gets no row.
---@param variants { options: table, sold_out: boolean? }[] `options` has each one's value by option
---@param options any[] in the order of the rows
---@param current table one of the variants
---@return { option: any, choices: vitrine.resty.Choice[] }[] rows
return function(variants, options, current)
  expect.argument("picker", 1, variants, "table")
  expect.argument("picker", 2, options, "table")
  expect.argument("picker", 3, current, "table")
  local rows, possible = {}, variants
  for _, option in ipairs(options) do
    if differs(variants, option) then
      local choices, by_value = {}, {}
      for _, variant in ipairs(possible) do
        local value = variant.options[option]
        local choice = by_value[value or NONE]
        if not choice then
          choice = { value = value, current = value == current.options[option], variant = variant, variants = {} }
          choices[#choices + 1], by_value[value or NONE] = choice, choice
        elseif likeness(variant, current, options) > likeness(choice.variant, current, options) then
          choice.variant = variant
        end
        table.insert(choice.variants, variant)
      end
      rows[#rows + 1] = { option = option, choices = choices }
      possible = by_value[current.options[option] or NONE].variants
    end
  end
  return rows
end
