-- Answers Algolia's search protocol, which InstantSearch speaks. docs/instantsearch.md is the manual.
-- luacheck: globals ngx
local call_of = require "vitrine.resty.instantsearch.call"
local core = require "vitrine.core"
local failure = require "vitrine.failure"
local names = require "vitrine.resty.instantsearch.names"
local parameters = require "vitrine.resty.instantsearch.parameters"
local refusal = require "vitrine.resty.instantsearch.refusal"
local search = require "vitrine.resty.instantsearch.search"

local instantsearch = {}

local LONGEST_BODY, MOST_REQUESTS, MOST_HITS, MOST_TRIES = 100000, 50, 2000, 20
local API_KEY = "x-algolia-api-key"
local NOTHING = "query(entities('product'),filterBy(primaryKey()),require(page(1,0)))"

---@class vitrine.instantsearch.Request: vitrine.resty.Request
---@field method string
---@field path string decoded. It ends with `/1/indexes/` and the rest
---@field body string?

---@class vitrine.resty.InstantSearch
---@field package source vitrine.resty.Shared|vitrine.Catalog
---@field package profile vitrine.resty.Profile
---@field package known table<vitrine.resty.Settings, table<string, vitrine.instantsearch.Names>> by language
local Handler = {}
Handler.__index = Handler

--- The requests of a call, and whether they came as a list.
local function requests_of(request)
  local index, rest = request.path:match("/1/indexes/([^/]+)/(.+)$")
  local facet = rest and rest:match("^facets/(.+)/query$")
  local is_list = index == "*" and rest == "queries"
  if request.method ~= "POST" or not (is_list or facet or rest == "query") then
    refusal.raise(403, "only searches are served here")
  elseif #(request.body or "") > LONGEST_BODY then
    refusal.raise(413, "the body has more than %d bytes", LONGEST_BODY)
  elseif core.valid_size(request.path) < #request.path then
    refusal.raise(400, "the path is not UTF-8")
  end
  local body, message = core.decode(request.body ~= "" and request.body or "{}")
  if body == nil then
    refusal.raise(400, "the body is not JSON: %s", message)
  elseif not is_list then
    local given = parameters.read(body)
    given.indexName, given.type, given.facet = index, facet and "facet", facet
    return { given }, false
  elseif type(body) ~= "table" or not parameters.is_list(body.requests) or #body.requests > MOST_REQUESTS then
    refusal.raise(400, "the parameter 'requests' must be a list of at most %d", MOST_REQUESTS)
  elseif (body.strategy or "none") ~= "none" then
    refusal.raise(400, "the parameter 'strategy' is not supported")
  end
  local requests, hits = body.requests, 0
  for position, one in ipairs(requests) do
    requests[position] = parameters.read(one)
    hits = hits + search.size(requests[position])
  end
  if hits > MOST_HITS then
    refusal.raise(400, "the parameter 'hitsPerPage' adds up to more than %d in this call", MOST_HITS)
  end
  return requests, true
end

--- The last call's list of pieces, emptied. To grow a new one would be a fifth of a call's garbage.
local spare = nil

local function results_of(call, requests, is_list)
  local planned, out = {}, spare or {}
  spare, out[1] = nil, is_list and '{"results":[' or ""
  for position, given in ipairs(requests) do
    planned[position] = search.plan(call, given)
  end
  for position, one in ipairs(planned) do
    out[#out + 1] = position > 1 and "," or ""
    search.answer(out, call, one,
      one.size == 0 and position > 1 and requests[position - 1].indexName == one.given.indexName)
  end
  out[#out + 1] = is_list and "]}" or ""
  local json = table.concat(out)
  for index = #out, 1, -1 do
    out[index] = nil
  end
  spare = out
  return json
end

local function commit_of(catalog)
  return core.commit_of((failure.check(catalog:query_lazy(NOTHING))))
end

--- No back end can hold a commit for several queries, so a call that a commit falls into is answered again. Names were
--- read before the queries and are checked after them, so they are that commit's too. Mostly no name is read and
--- each response is of the last call's commit, and then nothing more is asked.
local function from_one_commit(self, catalog, settings, customer, requests, is_list)
  self.known[settings] = self.known[settings] or {}
  local known, language = self.known[settings], customer.language or ""
  for try = 1, MOST_TRIES do
    known[language] = known[language] or names.new(catalog, settings.schemas, customer.language)
    local used = known[language]
    local before = try == 1 and used.commit or commit_of(catalog) -- mostly there has been none since the last call
    used.commit = used.commit or before
    local call, reads = call_of.new(catalog, settings, customer, used, before), used.reads
    local json = results_of(call, requests, is_list)
    local after = (call.has_moved or used.reads ~= reads) and commit_of(catalog) or before
    if used.commit ~= after and not used:is_current() then
      known[language] = known[language] ~= used and known[language] or nil
    else
      used.commit = after
      if before == after and not call.has_moved then
        return json
      end
    end
  end
  return failure.raise("a commit fell into each try to answer a call", "unavailable")
end

local function answer(self, request)
  local profile = self.profile
  if profile.accepts_key then
    local key = (request.headers or {})[API_KEY] or (request.arguments or {})[API_KEY]
    if not profile.accepts_key(type(key) == "string" and key or nil) then
      refusal.raise(403, "the API key is not accepted")
    end
  end
  local requests, is_list = requests_of(request)
  local source = self.source --[[@as any]]
  local catalog = source.query and source or failure.check(source:get())
  local settings = failure.check(profile:resolve(catalog))
  if not settings.schemas.product then
    refusal.raise(404, "the index 'product' does not exist")
  end
  local customer = profile:customer(settings, { headers = request.headers or {}, arguments = request.arguments or {} })
  return from_one_commit(self, catalog, settings, customer, requests, is_list)
end

--- Answers a call, and needs no server. The third result is the cause of a 5xx, which is not the visitor's to read.
---@param request vitrine.instantsearch.Request
---@return integer status, string json, string? cause
function Handler:answer(request)
  local succeeded, outcome = pcall(answer, self, request)
  if succeeded then
    return 200, outcome
  end
  local problem, cause = outcome --[[@as any]], nil
  if not refusal.is(problem) then
    cause, problem = tostring(problem), { status = type(problem) == "table" and 503 or 500 }
  end
  local body = { message = problem.message or "the shop cannot answer just now", status = problem.status }
  return problem.status, assert(core.encode(body)), cause
end

local function read_body()
  ngx.req.read_body()
  local path = ngx.req.get_body_file()
  local file = path and assert(io.open(path, "rb"))
  return file and file:read(LONGEST_BODY + 1) or ngx.req.get_body_data(), file and file:close()
end

--- Answers nginx's current request. For `content_by_lua_block`.
function Handler:serve()
  local header, method = ngx.header, ngx.req.get_method()
  header["Access-Control-Allow-Origin"] = "*"
  if method == "OPTIONS" then
    header["Access-Control-Allow-Methods"], header["Access-Control-Max-Age"] = "POST", 86400
    header["Access-Control-Allow-Headers"] = "authorization, *"
    return ngx.exit(ngx.HTTP_NO_CONTENT)
  end
  local request = { method = method, path = ngx.var.uri, body = (read_body()) }
  if self.profile.has_customers or self.profile.accepts_key then
    request.headers, request.arguments = ngx.req.get_headers(), ngx.req.get_uri_args()
  end
  local status, json, cause = self:answer(request)
  if cause then
    ngx.log(ngx.ERR, "vitrine: ", cause)
  end
  ngx.status, header["Content-Type"], header["Content-Length"] = status, "application/json", #json
  ngx.print(json)
end

---@param source vitrine.resty.Shared|vitrine.Catalog
---@param profile vitrine.resty.Profile
---@return vitrine.resty.InstantSearch
function instantsearch.new(source, profile)
  return setmetatable({ source = source, profile = profile, known = setmetatable({}, { __mode = "k" }) }, Handler)
end

return instantsearch
