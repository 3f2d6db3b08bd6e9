-- A profile says what a shop offers to its visitors, and who its customers are. docs/instantsearch.md has its keys.
local failure = require "vitrine.failure"
local settings_of = require "vitrine.resty.profile.settings"
local written = require "vitrine.resty.profile.written"

local profile = {}

---@class vitrine.resty.Request
---@field headers table<string, string|string[]> by their names in lower case
---@field arguments table<string, string|string[]|boolean> those of the URL

---@class vitrine.resty.Profile
---@field has_customers boolean answers may differ between visitors
---@field accepts_key (fun(key: string?): boolean)?
---@field package written vitrine.resty.Written
---@field package known table<vitrine.Catalog, table> the `settings`, their `commit`, and when that was `checked`
local Profile = {}
Profile.__index = Profile

local function follow(self, catalog, state)
  local commit = failure.check(catalog:info()).commit
  if commit ~= state.commit then
    local settings = settings_of(self.written, catalog)
    state.commit = commit
    if not state.settings or state.settings.edition ~= settings.edition then
      state.settings = settings
      if ngx and settings.unknown[1] then
        ngx.log(ngx.WARN, "vitrine: in the profile, ", table.concat(settings.unknown, "; "))
      end
    end
  end
  return true
end

--- What it comes to on a catalog: the same table until that changes. It looks for a new commit once a second, and
--- keeps the last settings while the catalog fails.
---@param catalog vitrine.Catalog
---@return vitrine.resty.Settings? settings, string? message, vitrine.Code? code
function Profile:resolve(catalog)
  local state, now = self.known[catalog] or {}, os.time()
  if state.settings and state.checked == now then
    return state.settings
  end
  self.known[catalog], state.checked = state, now
  local _, message, code = failure.from_pcall(pcall(follow, self, catalog, state))
  if state.settings then
    return state.settings
  end
  return nil, message, code
end

local function one_of(offered, choice)
  for _, name in ipairs(offered) do
    if name == choice then
      return name
    end
  end
  return offered[1]
end

--- Whose prices a request gets. A language or a currency that is not on offer gives way to the default, so the
--- profile's function may pass on what a visitor asks for.
---@param settings vitrine.resty.Settings
---@param request vitrine.resty.Request? nginx's current one, if it is left out
---@return vitrine.resty.Customer
function Profile:customer(settings, request)
  local identify = self.written.customer
  local found = identify
    and identify(request or { headers = ngx.req.get_headers(), arguments = ngx.req.get_uri_args() })
  if not found then
    return settings.everyone
  end
  local problem = written.customer_problem(found)
  if problem then
    error("the result of the profile's 'customer': " .. problem, 0)
  end
  local lists, is_listed = {}, {}
  for _, names in ipairs { found.lists or {}, settings.lists } do
    for _, name in ipairs(names) do
      lists[#lists + 1], is_listed[name] = not is_listed[name] and name or nil, true
    end
  end
  return {
    lists = lists,
    language = one_of(settings.languages, found.language),
    currency = one_of(settings.currencies, found.currency),
    is_personal = true,
  }
end

---@param source string|table
---@return vitrine.resty.Profile? profile, string? message
function profile.new(source)
  local given, message = written.read(source)
  return given and setmetatable({
    written = given,
    has_customers = given.customer ~= nil,
    accepts_key = given.accepts_key,
    known = setmetatable({}, { __mode = "k" }),
  }, Profile), message
end

return profile
