-- vitrine serve CATALOG [--port N] [--host ADDRESS] [--profile FILE] [--workers N] [--timeout SECONDS] [--print-config]
local failure = require "vitrine.cli.failure"
local input = require "vitrine.cli.input"
local output = require "vitrine.cli.output"

local serve = {
  summary = "Serve a shop and an InstantSearch back end.",
  description = [[
Runs nginx or OpenResty in the foreground, until Ctrl-C. A browser gets a shop,
and Algolia's clients get their answers under /1/. SIGHUP reloads the profile.]],
  examples = [[
  vitrine serve shop.vitrine
  vitrine serve https://search:9200/shop --mirror shop.vitrine --host 0.0.0.0
  vitrine serve shop.vitrine --profile profile.lua --print-config > nginx.conf]],
}

local function integer_up_to(highest, option)
  return function(text)
    local number = text:find("^%d+$") and tonumber(text) or 0
    return number >= 1 and number <= highest and number or nil,
      ("%s takes a number from 1 to %d"):format(option, highest)
  end
end

local function seconds(text)
  local number = tonumber(text)
  return number and number > 0 and number <= 3600 and number or nil, "--timeout takes seconds, up to 3600"
end

local function host(text)
  local ipv6 = text:match("^%[?([%x.]*:[%x.]*:[%x:.]*)%]?$")
  return ipv6 and "[" .. ipv6 .. "]" or text:match("^%w[%w.-]*$"), "--host takes an address, such as 0.0.0.0"
end

---@param parser table
function serve.declare(parser)
  parser:option("--port", "The port to listen on.", "8080", integer_up_to(65535, "--port")):argname("N")
  parser:option("--host", "The address to listen on; 0.0.0.0 for all.", "127.0.0.1", host):argname("ADDRESS")
  parser:option("--profile", "A Lua file that says what the shop offers."):argname("FILE")
  parser:option("--workers", "How many processes answer; one for each core if left out.")
    :convert(integer_up_to(1024, "--workers")):argname("N")
  parser:option("--timeout", "The seconds that a query may take.", "2", seconds):argname("SECONDS")
  parser:flag("--print-config", "Print the nginx.conf, and start nothing.")
end

--- What would fail on each page is reported now.
local function check(arguments)
  local profile = failure.check(require("vitrine.resty.profile").new(arguments.profile or {}))
  local catalog = input.catalog(arguments)
  local settings = failure.check(profile:resolve(catalog))
  catalog:close()
  if not settings.schemas.product then
    failure.raise("the catalog has no type 'product' to serve")
  elseif settings.unknown[1] then
    failure.raise(arguments.profile .. ": " .. settings.unknown[1])
  end
end

---@param arguments table
function serve.run(arguments)
  local nginx = require "vitrine.cli.nginx"
  local program, modules = nginx.find()
  local lua_folder, c_folder = nginx.module_folders()
  check(arguments)
  local user, is_root = nginx.user()
  local address = ("%s:%d"):format(arguments.host, arguments.port)
  local configuration = require "vitrine.cli.nginx.configuration" {
    catalog = arguments.catalog:find("^%a+://") and arguments.catalog or nginx.absolute(arguments.catalog),
    mirror = arguments.mirror and nginx.absolute(arguments.mirror),
    profile = arguments.profile and nginx.absolute(arguments.profile),
    timeout = arguments.timeout,
    address = address,
    -- A second server on the port must fail, and not take half of the first one's requests.
    shares_port = arguments.print_config or not nginx.is_port_in_use(arguments.port),
    workers = tostring(arguments.workers or "auto"),
    user = (is_root or arguments.print_config) and user or nil,
    modules = modules, lua_folder = lua_folder, c_folder = c_folder,
  }
  if arguments.print_config then
    return output.write(configuration)
  end
  output.lines { ("Serving http://%s/ until Ctrl-C."):format(address) }
  output.flush()
  nginx.become(program, configuration)
end

return serve
