-- Reads a profile as it was written, and checks all that can be checked without a catalog.
local core = require "vitrine.core"
local sorted_keys = require "vitrine.sorted_keys"

local written = {}

---@class vitrine.resty.Written
---@field languages string[]?
---@field currencies string[]?
---@field lists string[]?
---@field reference_lists string[]?
---@field facets string[]?
---@field sorts string[]?
---@field hit string[]?
---@field snippets string[]?
---@field customer (fun(request: vitrine.resty.Request): { lists: string[]?, language: string?, currency: string? }?)?
---@field accepts_key (fun(key: string?): boolean)?
---@field name string?
---@field origin string?
---@field photos string?

--- Each check gives what it expected, or nothing.
local function of_type(name)
  return function(value) return type(value) ~= name and "a " .. name end
end

local function list_of(pattern, expected)
  return function(list)
    if type(list) ~= "table" then
      return expected
    end
    local count, seen = 0, {}
    for _, item in pairs(list) do
      if type(item) ~= "string" or not item:find(pattern) or core.valid_size(item) < #item then
        return expected
      elseif seen[item] then
        return ("a list that has '%s' only once"):format(item)
      end
      count, seen[item] = count + 1, true
    end
    return count ~= #list and expected
  end
end

local function origin(url)
  return not (type(url) == "string" and url:find("^https?://[^/%s]+$")) and 'an address such as "https://shop.example"'
end

local names = list_of(".", "a list of names")

local PROFILE = {
  languages = list_of("^%l%l%l?%f[-%z][%w-]*$", 'a list of languages, such as { "en-US" }'),
  currencies = list_of("^%u%u%u$", 'a list of currencies, such as { "EUR" }'),
  lists = names, reference_lists = names, facets = names, sorts = names, hit = names, snippets = names,
  customer = of_type "function", accepts_key = of_type "function",
  name = of_type "string", origin = origin, photos = of_type "string",
}

local CUSTOMER = { lists = names, language = of_type "string", currency = of_type "string" }

local function problem_of(given, checks)
  if type(given) ~= "table" then
    return "a table expected, got " .. type(given)
  end
  for key, value in pairs(given) do
    if not checks[key] then
      return ("unknown key '%s'%s"):format(tostring(key), core.hint(tostring(key), sorted_keys(checks)))
    end
    local expected = checks[key](value)
    if expected then
      return ("'%s' must be %s"):format(key, expected)
    end
  end
end

--- What is wrong with the result of a profile's `customer`, if anything.
---@return string?
function written.customer_problem(customer)
  return problem_of(customer, CUSTOMER)
end

---@param source string|table the path of a Lua file, or what it would return
---@return vitrine.resty.Written? profile, string? message
function written.read(source)
  local given, place = source, "the profile"
  if type(source) == "string" then
    local chunk, message = loadfile(source, "t")
    if not chunk then
      return nil, message
    end
    local has_run
    has_run, given = pcall(chunk)
    if not has_run then
      return nil, tostring(given)
    end
    place = source
  end
  local problem = problem_of(given, PROFILE)
  if problem then
    return nil, place .. ": " .. problem
  elseif given.lists and not given.lists[1] then
    return nil, place .. ": 'lists' must name a price list; for a shop without prices, leave 'currencies' empty"
  elseif given.reference_lists and not given.reference_lists[1] then
    return nil, place .. ": 'reference_lists' must name a price list"
  end
  return given --[[@as vitrine.resty.Written]]
end

return written
