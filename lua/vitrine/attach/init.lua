-- The indexes that a cluster already has, as entity types to read. A call that fails returns `nil, message, code`.
local core = require "vitrine.core"
local address = require "vitrine.cluster.address"
local answer = require "vitrine.attach.answer"
local client_module = require "vitrine.cluster.client"
local context = require "vitrine.cluster.context"
local expect = require "vitrine.expect"
local export = require "vitrine.export"
local failure = require "vitrine.failure"
local ignored = require "vitrine.attach.ignored"
local iterate = require "vitrine.iterate"
local mapping = require "vitrine.attach.mapping"
local plan_module = require "vitrine.attach.plan"
local product = require "vitrine.cluster.product"
local searcher_module = require "vitrine.attach.searcher"

local attach = {}

---@class vitrine.Attached
---@field package location string
---@field package client vitrine.cluster.Client? nil once it is closed
local Attached = {}
Attached.__index = Attached

---@return vitrine.cluster.Client
local function client_of(self)
  if getmetatable(self) ~= Attached then
    error("an attached cluster expected; call its methods with a colon", 3)
  end
  return self.client or error("the attached cluster is closed", 3)
end

local function try(work, ...)
  return failure.from_pcall(pcall(work, ...))
end

--- Gives what `use(searcher, plan, extra)` does. Raises a failure.
local function run(client, query, parameters, use, extra, log)
  local plan = plan_module.bind(client, query, parameters)
  local searcher = searcher_module.new(client, plan.type, plan.query)
  searcher.log = log
  local succeeded, outcome = pcall(function()
    ignored.refuse(searcher, plan)
    return use(searcher, plan, extra)
  end)
  searcher:close()
  return succeeded and outcome or error(outcome, 0)
end

local QUERY_CALLS = {
  query = function(client, query, parameters) return run(client, query, parameters, answer.response) end,
  query_json = function(client, query, parameters)
    return core.encode(run(client, query, parameters, answer.response))
  end,
  each = function(client, query, parameters) return iterate.over(run(client, query, parameters, answer.walk)) end,
  explain = function(client, query, parameters)
    local log = {}
    run(client, query, parameters, answer.response, nil, log)
    return table.concat(log)
  end,
}

for name, call in pairs(QUERY_CALLS) do
  Attached[name] = function(self, query, parameters)
    local client = client_of(self)
    expect.argument(name, 1, query, "query text or tree")
    expect.argument(name, 2, parameters, "table of parameters")
    return try(call, client, query, parameters)
  end
end

--- The values that the matches have in a field.
---@param query string|vitrine.Constraint
---@param field string
---@param parameters table?
---@return vitrine.Bitmap? keys, string? message, vitrine.Code? code
function Attached:keys(query, field, parameters)
  local client = client_of(self)
  expect.argument("keys", 1, query, "query text or tree")
  expect.argument("keys", 2, field, "string")
  expect.argument("keys", 3, parameters, "table of parameters")
  return try(run, client, query, parameters, answer.keys, field)
end

---@return string[]? names, string? message, vitrine.Code? code
function Attached:types()
  return try(mapping.type_names, client_of(self))
end

---@param entity_type string
---@return table? schema, string? message, vitrine.Code? code
function Attached:schema(entity_type)
  local client = client_of(self)
  expect.argument("schema", 1, entity_type, "string")
  return try(function() return mapping.schema(mapping.read(client, entity_type)) end)
end

local function count(client, name)
  local searcher = searcher_module.new(client, mapping.read(client, name))
  return searcher:run { size = 0, track_total_hits = true }.hits.total.value
end

---@param entity_type string
---@return integer? count, string? message, vitrine.Code? code
function Attached:count(entity_type)
  local client = client_of(self)
  expect.argument("count", 1, entity_type, "string")
  return try(count, client, entity_type)
end

--- The whole record, or nil with no message.
---@param entity_type string
---@param id string
---@return table? record, string? message, vitrine.Code? code
function Attached:get(entity_type, id)
  local client = client_of(self)
  expect.argument("get", 1, entity_type, "string")
  expect.argument("get", 2, id, "string")
  return try(function()
    local query = "query(entities(?), filterBy(primaryKey(?)), require(page(1, 1), attributes()))"
    return run(client, query, { mapping.read(client, entity_type).name, id }, answer.response).records[1]
  end)
end

---@return { location: string, server: string, types: table[] }? info, string? message, vitrine.Code? code
function Attached:info()
  local client = client_of(self)
  return try(function()
    local types = {}
    for _, name in ipairs(mapping.type_names(client)) do
      local counted, message, code = try(count, client, name)
      if counted or mapping.find(client, name) then -- or else it has just been deleted
        types[#types + 1] = { name = name, count = (failure.check(counted, message, code)) }
      end
    end
    return { location = self.location, server = product.of(client).name, types = types }
  end)
end

--- Each type's schema, and then its records. An alias would repeat its indexes, so it is exported only by name.
local function open_lines(client, names)
  local lines, next_record, walk = {}, nil, nil
  local listed, position = names or mapping.type_names(client), 0
  local function next_line()
    local record = next_record and next_record()
    while not record and position < #listed do
      position = position + 1
      local entity_type = mapping.read(client, listed[position])
      if names or entity_type.indexes[1] == entity_type.name or entity_type.indexes[1]:find("^%.ds%-") then
        walk = run(client, "query(entities(?), require(attributes()))", { entity_type.name }, answer.walk)
        record, next_record = mapping.schema(entity_type), iterate.over(walk)
      end
    end
    return record and failure.check(core.encode(record)) .. "\n" or false
  end
  function lines.next_line() return try(next_line) end
  function lines.close() return walk and walk:close() end
  return lines
end

--- Writes JSON Lines.
---@param sink string|file*|fun(line: string)
---@param options { types: string[]? }?
---@return true? exported, string? message, vitrine.Code? code
function Attached:export(sink, options)
  local client = client_of(self)
  expect.argument("export", 1, sink, "path, file or function")
  expect.options("export", 2, options, { types = "list of strings" })
  return export({ export = function() return try(open_lines, client, options and options.types) end }, sink)
end

function Attached:close()
  if getmetatable(self) == Attached and not self.client then
    return
  end
  context.release_all(client_of(self))
  self.client:close()
  self.client = nil
end

Attached.__close = Attached.close
expect.no_more_arguments(Attached)

function Attached:__tostring()
  return ("indexes of %s%s"):format(self.location, self.client and "" or " (closed)")
end

---@param url string
---@param settings vitrine.Settings
---@return vitrine.Attached? indexes, string? message, vitrine.Code? code
function attach.open(url, settings)
  return try(function()
    local first = address.of_host(url)
    local client = client_module.new(first, settings)
    product.of(client)
    return setmetatable({ location = first.base, client = client }, Attached)
  end)
end

return attach
