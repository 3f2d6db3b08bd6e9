-- What the commands that only read have in common: the catalog they open and the queries they are given.
local core = require "vitrine.core"
local vitrine = require "vitrine"
local failure = require "vitrine.cli.failure"
local output = require "vitrine.cli.output"

local input = {}

---@class vitrine.cli.Arguments
---@field catalog string
---@field mirror string?
---@field attach boolean?

--- Opens a catalog so that a mistyped path creates nothing.
---@param arguments vitrine.cli.Arguments
---@return table catalog
function input.catalog(arguments)
  if arguments.attach then
    return failure.check(vitrine.attach(arguments.catalog))
  end
  return failure.check(vitrine.open(arguments.catalog, { create = false, read_only = true, mirror = arguments.mirror }))
end

---@param parser table an argparse command
function input.declare_query(parser)
  parser:argument("QUERY", "An evitaQL query. Without it, each line of standard input is one.")
    :args("?"):target("query")
end

--- An iterator over the lines of standard input. It calls `before_waiting` when it has run out of what has come.
---@param before_waiting fun()
---@return fun(): string?
function input.lines(before_waiting)
  local block, position = "", 1
  return function()
    local pieces ---@type string[]?
    while true do
      local line_end = block:find("\n", position, true)
      local piece = block:sub(position, (line_end or 0) - 1)
      if line_end then
        position = line_end + 1
        return pieces and table.concat(pieces) .. piece or piece
      end
      pieces = pieces or {}
      pieces[#pieces + 1] = piece
      before_waiting()
      local read, reason = core.read_input()
      block, position = failure.check(read, reason and "cannot read standard input: " .. reason), 1
      if block == "" then
        local last = table.concat(pieces)
        return last ~= "" and last or nil
      end
    end
  end
end

--- Shows a person the answer to `query`, or without it to each line of standard input.
---@param query? string
---@param answer fun(query: string): string[]?, string? gives lines to print, or nil and what is wrong
---@return integer status
function input.answer_each(query, answer)
  local status, answered = 0, false
  local function show(text)
    local lines, message = answer(text)
    if lines then
      output.write(answered and "\n" or "")
      output.lines(lines)
      output.flush()
      answered = true
    else
      local problem = failure.new(tostring(message))
      problem.advice = require("vitrine.cli.render.caret").under(text, problem.message)
      failure.report(problem)
      status = problem.status
    end
  end

  if query then
    show(query)
  else
    for line in input.lines(output.flush) do
      if line:find("%S") then
        show(line)
      end
    end
  end
  return status
end

return input
