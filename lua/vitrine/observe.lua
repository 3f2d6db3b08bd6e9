-- Tells `on_query` about a query.
-- The text still has its `?` and `@name`. A JSON response is decoded to give the event its `search`.
local core = require "vitrine.core"

---@class vitrine.QueryEvent
---@field call "query"|"query_lazy"|"query_json"|"explain"
---@field text string with its placeholders, so without what users typed
---@field parameters table?
---@field seconds number
---@field answered_by "file"|"mirror"|"cluster"
---@field total integer? of a response
---@field search table? that of a response, with the `text` that was searched for
---@field message string? of a failure
---@field code vitrine.Code?

local function total_of(call, result)
  if type(result) ~= "string" then
    return result.total
  end
  return call == "query_json" and tonumber(result:match('^{"total":(%d+)')) or nil
end

--- A copy, so that the response stays as it is.
local function search_of(call, result, query, parameters)
  local text = call ~= "explain" and core.search_text(query, parameters)
  local said = text and core.lazy.plain((call == "query_json" and core.decode(result) or result).search)
  if not said then
    return nil
  end
  local search = { text = text }
  for key, value in pairs(said) do
    search[key] = value
  end
  return search
end

local function text_of(query)
  return type(query) == "table" and (core.print_query(query) or "") or query
end

--- Makes the call, and passes on its results.
---@param on_query fun(event: vitrine.QueryEvent)
---@param backend vitrine.Backend
---@param read function
---@param call string
---@param query string|vitrine.Constraint
---@param parameters table?
---@param deadline number?
---@return any result, string? message, vitrine.Code? code
return function(on_query, backend, read, call, query, parameters, deadline)
  local reader, began = backend.reader, core.clock()
  local result, message, code = read(reader, call, query, parameters, deadline)
  on_query {
    call = call, seconds = core.clock() - began, answered_by = backend.kind or reader.answered_by,
    text = text_of(query), parameters = parameters,
    total = result and total_of(call, result), search = result and search_of(call, result, query, parameters),
    message = message, code = code,
  }
  if result then
    return result
  end
  return nil, message, code
end
