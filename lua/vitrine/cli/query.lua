-- vitrine query CATALOG [QUERY] [--json] [--all]
local core = require "vitrine.core"
local vitrine = require "vitrine"
local failure = require "vitrine.cli.failure"
local input = require "vitrine.cli.input"
local output = require "vitrine.cli.output"

local query = {
  can_attach = true,
  summary = "Answer evitaQL queries.",
  description = [[
Answers a query with a table of records, and the tree, breadcrumbs, facets and
histograms that it requires. A query has up to four parts:

  entities('product')  the type to search; only this part is needed
  filterBy(...)        equals, between, withinHierarchy, priceBetween, facet...
  orderBy(...)         ascending, descending, priceAscending...
  require(...)         page, attributes, prices, facetSummary, priceHistogram...

With --json, each line of input gets one line of output, before more is awaited.
A line is a query, or {"query": ..., "parameters": ...} with the values of its
placeholders. A query that fails gets {"error": {"code": ..., "message": ...}}.]],
  examples = [[
  vitrine query shop.vitrine "query(entities('brand'), require(attributes()))"
  vitrine query shop.vitrine "query(entities('product'),
    filterBy(language('en-US'), lessThan('weight', 0.5)),
    orderBy(ascending('name')),
    require(page(1, 5), attributes('name', 'weight'), facetSummary()))"
  vitrine query shop.vitrine --json < queries.txt > answers.jsonl]],
}

---@param parser table
function query.declare(parser)
  input.declare_query(parser)
  parser:flag("--json", "Print each response as one line of JSON.")
  parser:flag("--all", "List every facet, however long its group.")
end

local function error_line(message, code)
  return ('{"error":{"code":%s,"message":%s}}\n'):format(vitrine.encode(code), vitrine.encode(message))
end

--- What is wrong with a decoded line, if anything.
local function fault_of(request)
  for key in pairs(request) do
    if key ~= "query" and key ~= "parameters" then
      return ('a line has the key "%s", and takes only "query" and "parameters"'):format(key)
    end
  end
  if type(request.query) ~= "string" then
    return 'a line needs the text of its query under "query"'
  end
  local parameters = request.parameters
  return parameters ~= nil and parameters ~= vitrine.null and type(parameters) ~= "table"
    and '"parameters" must be an object, for @names, or a list' or nil
end

local function answer_in_json(catalog, line)
  if not line:find("^%s*{") then
    return catalog:query_json(line)
  end
  local request, fault = vitrine.decode(line)
  fault = fault or fault_of(request)
  if fault then
    return nil, fault, "invalid_query"
  end
  return catalog:query_json(request.query, request.parameters ~= vitrine.null and request.parameters or nil)
end

local function answer_one_in_json(catalog, text)
  local json, message, code = answer_in_json(catalog, text)
  output.json_writer()(json and json .. "\n" or error_line(message, code))
  output.flush()
  failure.check(json, message)
end

local function answer_lines_in_json(catalog)
  local write, status = output.json_writer(), 0
  core.buffer_output()
  for line in input.lines(output.flush) do -- so no answer is held back from a process that waits for it
    local json, message, code = answer_in_json(catalog, line)
    if json then
      write(json)
      write("\n")
    else
      write(error_line(message, code))
      status = 1
    end
  end
  return status
end

local function answer_for_people(catalog, arguments)
  local page = require "vitrine.cli.render.page"
  return input.answer_each(arguments.query, function(text)
    local response, message = catalog:query(text)
    return response and page.render(catalog, text, response, arguments.all), message
  end)
end

---@param arguments vitrine.cli.Arguments|{ query: string?, json: boolean?, all: boolean? }
---@return integer? status
function query.run(arguments)
  local catalog = input.catalog(arguments)
  if not arguments.json then
    return answer_for_people(catalog, arguments)
  elseif arguments.query then
    return answer_one_in_json(catalog, arguments.query)
  end
  return answer_lines_in_json(catalog)
end

return query
