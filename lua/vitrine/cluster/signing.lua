-- What libcurl needs to sign a request for Amazon OpenSearch Service (Signature Version 4). Failures are raised.
local failure = require "vitrine.failure"
local percent = require "vitrine.percent"

local signing = {}

---@class vitrine.AwsCredentials
---@field access_key_id string
---@field secret_access_key string
---@field session_token string?

local function from_environment()
  local token = os.getenv "AWS_SESSION_TOKEN"
  return { access_key_id = os.getenv "AWS_ACCESS_KEY_ID", secret_access_key = os.getenv "AWS_SECRET_ACCESS_KEY",
    session_token = token ~= "" and token or nil }
end

local function is_word(text)
  return type(text) == "string" and text:find("^%g+$") ~= nil
end

--- They may expire, so they are asked for with each request.
---@param settings vitrine.Settings
---@return vitrine.cluster.Credentials
function signing.credentials(settings)
  local keys = (settings.aws_credentials or from_environment)()
  if not settings.aws_region:find("^[%l%d-]+$") then
    failure.raise("aws_region must be the name of a region, such as eu-west-1", "unauthorized")
  elseif type(keys) ~= "table" or not is_word(keys.access_key_id) or not is_word(keys.secret_access_key)
    or not is_word(keys.session_token or "none") then
    failure.raise("aws_region needs an access key and its secret, with no spaces: from aws_credentials, or else"
      .. " AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY", "unauthorized")
  end
  return {
    username = keys.access_key_id, password = keys.secret_access_key,
    signature = "aws:amz:" .. settings.aws_region .. ":es",
    header = keys.session_token and "X-Amz-Security-Token: " .. keys.session_token .. "\n" or "",
  }
end

--- An older libcurl signs the query as it is written, and the service expects it sorted and escaped.
---@param path string
---@return string
function signing.canonical(path)
  local start, query = path:match("^(.-%?)(.*)$")
  if not start then
    return path
  end
  local options = {}
  for name, value in query:gmatch("([^&=]+)=?([^&]*)") do
    options[#options + 1] = name .. "\0" .. value:gsub("[^%w%%_.~-]", percent.encode)
  end
  table.sort(options)
  return start .. table.concat(options, "&"):gsub("%z", "=")
end

return signing
