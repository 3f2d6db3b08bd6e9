-- Runs in the nginx of init.lua: passes requests on to the cluster, or misbehaves as the rules say.
local cjson = require "cjson"

local rules, log, counts = {}, {}, {}

local function control()
  if ngx.req.get_method() == "PUT" then
    rules, log = cjson.decode(ngx.req.get_body_data()), {}
    math.randomseed(rules[1] and rules[1].seed or 1)
  end
  ngx.print(cjson.encode { log = log, counts = counts })
end

local function rule_for(line, body)
  for _, rule in ipairs(rules) do
    if (rule.times or 1) > 0 and line:find(rule.request or "") and body:find(rule.body or "", 1, true)
      and math.random() < (rule.chance or 1) then
      rule.times = rule.times and rule.times - 1
      counts[rule.name or ""] = (counts[rule.name or ""] or 0) + 1
      return rule
    end
  end
  return {}
end

local function answer(status, body)
  ngx.status, ngx.header.content_type = status, "application/json"
  ngx.print(body)
end

return function()
  ngx.req.read_body()
  if ngx.var.uri == "/_front" then return control() end
  local method, headers = ngx.req.get_method(), ngx.req.get_headers()
  local line, body = method .. " " .. ngx.var.request_uri, ngx.req.get_body_data() or ""
  if #log < 10000 then
    log[#log + 1] = { request = line, connection = ngx.var.connection, bytes = #body,
      encoding = headers.content_encoding, accepts = headers.accept_encoding }
  end
  local rule = rule_for(line, body)
  ngx.sleep(rule.delay or 0.001)
  if rule.demand and headers.authorization ~= rule.demand then
    return answer(401, '{"error":{"type":"security_exception","reason":"wrong credentials"}}')
  elseif rule.cut then
    return ngx.exit(444)
  elseif rule.status then
    return answer(rule.status, rule.reply or '{"error":{"type":"injected","reason":"by the proxy"}}')
  end
  local reply = ngx.location.capture("/_upstream" .. ngx.var.uri,
    { method = ngx["HTTP_" .. method], args = ngx.var.args, always_forward_body = true })
  if rule.afterwards then rules = rule.afterwards end
  if rule.lose then return ngx.exit(444) end
  answer(reply.status, rule.edit and reply.body:gsub(rule.edit[1], rule.edit[2], 1) or reply.body)
end
