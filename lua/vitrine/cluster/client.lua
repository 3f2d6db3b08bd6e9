-- Requests to a cluster: credentials, failover, and repeating what is safe to repeat. Failures are raised.
local core = require "vitrine.core"
local curl = require "vitrine.curl"
local address = require "vitrine.cluster.address"
local failure = require "vitrine.failure"
local hosts = require "vitrine.cluster.hosts"
local json = require "vitrine.cluster.json"
local proxy = require "vitrine.cluster.proxy"
local signing = require "vitrine.cluster.signing"
local wait = require "vitrine.wait"

local client = {}

local CONNECT_SECONDS, DISCOVERY_SECONDS, TRIES_FOR_A_HOST = 5, 300, 3
local NO_REPLY, REJECTED = 0, 429
local BUSY = { [REJECTED] = true, [502] = true, [503] = true, [504] = true }

---@class vitrine.cluster.Request
---@field method string
---@field path string
---@field body string?
---@field lines boolean? the body is JSON Lines
---@field once boolean? it must not be sent again if it may have arrived
---@field ahead { host: string, transfer: vitrine.curl.Transfer? }? set by `send_ahead`
---@field may_have_arrived boolean? set by `send`
---@field may_still_arrive boolean? set by `send`: a try went out, and no reply told its fate

---@alias vitrine.cluster.Credentials { username: string?, password: string?, signature: string?, header: string }

---@class vitrine.cluster.Client
---@field hosts vitrine.cluster.Hosts
---@field settings vitrine.Settings
---@field credentials vitrine.cluster.Credentials
---@field session vitrine.curl.Session
---@field hurry number? seconds for the one try that each host gets
---@field deadline number|false|nil on `core.clock`, for all requests and their repeats
---@field after_try fun()? is called whenever a request has been tried
---@field product vitrine.cluster.Product? once it is known
---@field contexts table<vitrine.cluster.Request, table> see context.lua
---@field discovered_at number
---@field host string that answered last
local Client = {}
Client.__index = Client

--- Its time runs from when `transfer` waits for it, as a caller may do other work first.
function Client:start(host, request)
  local settings, content_type = self.settings, request.lines and "application/x-ndjson" or "application/json"
  local is_signed = settings.aws_region ~= nil
  local credentials = is_signed and signing.credentials(settings) or self.credentials
  return self.session:start {
    method = request.method, url = host .. (is_signed and signing.canonical(request.path) or request.path),
    body = request.body, ca_file = settings.ca_file,
    -- An empty Expect spares a round trip, but an older libcurl would sign it and not send it.
    headers = ("Content-Type: %s\n%s%s"):format(content_type, is_signed and "" or "Expect:\n", credentials.header),
    username = credentials.username, password = credentials.password, signature = credentials.signature,
    connect_timeout = request.ahead and math.huge or CONNECT_SECONDS, gzip = settings.gzip,
    direct = proxy.is_bypassed(host),
  }
end

--- Sets a request going, so that the cluster works on it until `send` is called with it.
---@param request vitrine.cluster.Request
---@return vitrine.cluster.Request
function Client:send_ahead(request)
  request.ahead = { host = self.hosts:next() }
  request.ahead.transfer = self:start(request.ahead.host, request)
  request.ahead.transfer:advance()
  return request
end

---@return number
function Client:seconds_left()
  return (self.deadline or math.huge) - core.clock()
end

function Client:check_deadline()
  if self:seconds_left() <= 0 then
    failure.raise(self.host .. ": the query has run past its timeout", "timeout")
  end
end

--- See `wait.backoff`. A client in a hurry waits nothing out.
---@return fun(): boolean
function Client:backoff()
  return wait.backoff(self.hurry and 0 or math.min(self.settings.timeout, self:seconds_left()))
end

--- Drives one transfer to its end.
---@return integer status, string body_or_cause, integer sendings
function Client:transfer(host, request)
  local transfer = request.ahead and request.ahead.transfer or self:start(host, request)
  local started, timeout = core.clock(), self.hurry or self.settings.timeout
  request.ahead = nil
  while not transfer:advance() do
    local age, left = core.clock() - started, self:seconds_left()
    if age >= timeout or left <= 0 then
      transfer:close()
      self:check_deadline()
      return NO_REPLY, ("the request timed out after %g s"):format(timeout), 1
    end
    wait.for_transfer(transfer, age, math.min(timeout - age, left))
  end
  return transfer:finish()
end

--- The kind and reason of an error as the cluster reports it.
---@param problem any
---@return string
function client.cause(problem)
  if type(problem) ~= "table" then
    return tostring(problem)
  end
  local inner = problem.caused_by and ": " .. client.cause(problem.caused_by) or ""
  return ("%s (%s)%s"):format(tostring(problem.type), tostring(problem.reason):sub(1, 300), inner)
end

local function complaint(status, body)
  if status == NO_REPLY then
    return body
  end
  local reply = json.decode(body)
  local problem = type(reply) == "table" and (reply.error or reply.message or reply.Message) -- the latter are Amazon's
  return ("HTTP %d%s"):format(status, problem and ": " .. client.cause(problem) or "")
end

---@param cause string
---@param code vitrine.Code?
function Client:fail(cause, code)
  self:check_deadline()
  failure.raise(self.host .. ": " .. cause,
    code or cause:find("security_exception") and "unauthorized" or "unavailable")
end

--- Raises for a reply that the caller has no use for.
---@param status integer
---@param body string
function Client:refuse(status, body)
  local code = (status == 401 or status == 403) and "unauthorized" or status == 413 and "limit" or nil
  self:fail(complaint(status, body) .. proxy.remark(self.host), code)
end

function Client:discover_if_due()
  if self.settings.discover and not self.hurry and core.clock() - self.discovered_at > DISCOVERY_SECONDS then
    self.discovered_at = core.clock()
    self.hosts:discover(self:call("GET", "/_nodes/http").nodes or {})
  end
end

--- Each host gets a try. After that, a busy cluster gets until the timeout, and a silent one a few more tries.
---@param request vitrine.cluster.Request
---@return integer status, string body
function Client:send(request)
  if not wait.is_possible() then
    self:fail("nginx cannot wait for a cluster " .. wait.obstacle())
  end
  self:discover_if_due()
  local pause, tries = self:backoff(), 0
  while true do
    self:check_deadline()
    local host = request.ahead and request.ahead.host or self.hosts:next()
    local status, body, sendings = self:transfer(host, request)
    local has_failed = status == NO_REPLY or BUSY[status] or false
    self.host, tries = host, tries + 1
    self.hosts:report(host, has_failed)
    if self.after_try then
      self.after_try()
    end
    local answered = (not has_failed or status == REJECTED) and 1 or 0
    if sendings > answered then
      request.may_have_arrived, request.may_still_arrive = true, true
    end
    if not has_failed then
      request.may_have_arrived = request.may_have_arrived or status < 400 or status >= 500
      return status, body
    end
    local is_hopeful = BUSY[status] or tries < TRIES_FOR_A_HOST * #self.hosts.all
    if (request.once and request.may_have_arrived) or (tries >= #self.hosts.all and not (is_hopeful and pause())) then
      self:refuse(status, body)
    end
  end
end

--- The same client, but each host gets one try of that many seconds.
---@param seconds number
---@return vitrine.cluster.Client
function Client:in_a_hurry(seconds)
  return setmetatable({ hurry = seconds, deadline = false, session = self.session },
    { __index = self, __newindex = self })
end

--- The same client, but what is not done by then fails with `timeout`.
---@param deadline number
---@return vitrine.cluster.Client
function Client:by(deadline)
  return setmetatable({ deadline = deadline }, { __index = self, __newindex = self })
end

--- The body of a reply that says 200.
---@param request vitrine.cluster.Request
---@return string
function Client:fetch(request)
  local status, body = self:send(request)
  if status ~= 200 then
    self:refuse(status, body)
  end
  return body
end

---@param body string
---@return table
function Client:decode(body)
  local reply = json.decode(body)
  if type(reply) ~= "table" then
    self:fail("the reply is not that of Elasticsearch or OpenSearch")
  end
  return reply
end

--- Sends and reads JSON. A status other than success and `expected` raises.
---@param method string
---@param path string
---@param document table?
---@param expected integer?
---@return table reply, integer status
function Client:call(method, path, document, expected)
  local status, body = self:send { method = method, path = path, body = document and json.encode(document) }
  if status >= 300 and status ~= expected then
    self:refuse(status, body)
  end
  return self:decode(body), status
end

function Client:close()
  self.session:close()
end

local function credentials_of(first, settings)
  if settings.api_key then
    if not settings.api_key:find("^%g+$") then
      failure.raise(first.base .. ": the API key holds a space or a line break; give its encoded form", "unauthorized")
    end
    return { header = "Authorization: ApiKey " .. settings.api_key .. "\n" }
  end
  return { username = first.username or settings.username, password = first.password or settings.password, header = "" }
end

---@param first vitrine.cluster.Address
---@param settings vitrine.Settings
---@return vitrine.cluster.Client
function client.new(first, settings)
  local bases = { first.base }
  for i, url in ipairs(settings.hosts or {}) do
    bases[i + 1] = address.of_host(url).base
  end
  return setmetatable({
    hosts = hosts.new(bases), settings = settings, credentials = credentials_of(first, settings),
    session = curl.session(), contexts = {}, discovered_at = -math.huge, host = first.base,
  }, Client)
end

return client
