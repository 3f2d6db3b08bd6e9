-- Debian's Chromium, driven over WebDriver. Elements are named by CSS selectors.
local http = require "spec.support.web.http"
local process = require "spec.support.web.process"
local scratch = require "spec.support.scratch"
local vitrine = require "vitrine"

local browser = {}

local ELEMENT = "element-6066-11e4-a52e-4f735466cecf"

local Browser = {}
Browser.__index = Browser

function Browser:try(method, path, body)
  local reply = http.request(method, self.url .. path, method == "POST" and vitrine.encode(body or {}) or nil)
  return reply.status == 200, assert(vitrine.decode(reply.body)).value
end

function Browser:call(method, path, body)
  local succeeded, value = self:try(method, path, body)
  if not succeeded then error(("%s %s %s: %s"):format(method, path, vitrine.encode(body or {}), value.message), 0) end
  return value
end

--- Runs the body of a function in the page. That works where the page's own scripts are turned off, too.
function Browser:evaluate(script, ...)
  return self:call("POST", "/execute/sync", { script = script, args = vitrine.array { ... } })
end

function Browser:visit(url)
  self:call("POST", "/url", { url = url })
end

function Browser:location()
  return self:call("GET", "/url")
end

function Browser:element(selector)
  return self:call("POST", "/element", { using = "css selector", value = selector })
end

function Browser:on(selector, method, command, body)
  return self:call(method, "/element/" .. self:element(selector)[ELEMENT] .. command, body)
end

--- As it is displayed, so "" for what is hidden.
function Browser:text(selector)
  return self:on(selector, "GET", "/text")
end

--- One property of every element that matches.
function Browser:all(selector, property)
  return self:evaluate("return [...document.querySelectorAll(arguments[0])].map(e => e[arguments[1]])",
    selector, property)
end

function Browser:click(selector)
  self:on(selector, "POST", "/click")
end

function Browser:type(selector, text)
  self:on(selector, "POST", "/value", { text = text })
end

local KEYS = {
  Tab = "\238\128\132", Enter = "\238\128\135", Escape = "\238\128\140", Left = "\238\128\146",
  Up = "\238\128\147", Down = "\238\128\149", Space = " ",
}

--- Presses keys wherever the focus is. Each is one of KEYS, or else ASCII to type.
function Browser:press(...)
  local actions = {}
  for _, keys in ipairs { ... } do
    for key in KEYS[keys] and KEYS[keys]:gmatch(".+") or keys:gmatch(".") do
      actions[#actions + 1] = { type = "keyDown", value = key }
      actions[#actions + 1] = { type = "keyUp", value = key }
    end
  end
  self:call("POST", "/actions", { actions = { { type = "key", id = "keyboard", actions = actions } } })
end

--- Waits until a JavaScript expression holds in the page, and gives its value.
function Browser:await(expression)
  return process.await(expression, function()
    local value = self:evaluate("return " .. expression)
    return value ~= vitrine.null and value
  end)
end

--- Presses the mouse at the first share of an element's width, rests at each share, and lets go at the last.
function Browser:drag(selector, ...)
  local element, width = self:element(selector), tonumber(tostring(self:on(selector, "GET", "/rect").width))
  -- Long enough for a widget to take in an event, and for the page to follow the handle while it is held.
  local rest = { type = "pause", duration = 400 }
  local actions = {}
  for index, share in ipairs { ... } do
    actions[#actions + 1] = { type = "pointerMove", origin = element, x = math.floor((share - 0.5) * width), y = 0 }
    if index == 1 then actions[#actions + 1] = { type = "pointerDown", button = 0 } end
    actions[#actions + 1] = rest
  end
  actions[#actions + 1] = { type = "pointerUp", button = 0 }
  -- In one call, or a native slider does not keep the mouse.
  self:call("POST", "/actions", { actions = { { type = "pointer", id = "mouse", actions = actions } } })
end

--- Calls one of the methods above, and waits for the page that this leads to.
function Browser:leave_by(method, ...)
  self:evaluate("window.left = true")
  self[method](self, ...)
  process.await("the next page", function()
    local succeeded, loaded = self:try("POST", "/execute/sync",
      { script = "return !window.left && document.readyState === 'complete'", args = vitrine.array {} })
    return succeeded and loaded
  end)
end

--- Calls one of the methods above, and waits until the page has changed in place. It must not have been left.
function Browser:stay_by(method, ...)
  self:evaluate("window.stayed = true")
  self[method](self, ...)
  self:await("!document.documentElement.ariaBusy")
  assert(self:evaluate("return window.stayed") == true, "the page was loaded anew")
end

function Browser:close()
  if self.in_session then self:try("DELETE", "") end
  self.driver:stop()
  scratch.remove(self.folder)
end

--- `options` may have the screen's `width` and `height`, and `scripts = false`.
function browser.open(options)
  options = options or {}
  local self = setmetatable({ folder = scratch.folder() }, Browser)
  -- Chromium does not run under the sanitizers' runtime.
  self.driver = process.start("chromedriver --port=0", self.folder .. "/log", { LD_PRELOAD = "", HOME = self.folder })
  local port = process.await("chromedriver", function()
    assert(self.driver:is_running(), "chromedriver did not start: " .. self.driver:output())
    return self.driver:output():match("successfully on port (%d+)")
  end)
  self.url = "http://127.0.0.1:" .. port .. "/session"
  local started, session = self:try("POST", "", { capabilities = { alwaysMatch = { ["goog:chromeOptions"] = {
    -- Its sandbox cannot start as root or in a container. It resolves no names, so it reaches only loopback.
    args = { "--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage", "--no-proxy-server",
      "--hide-scrollbars", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
      "--user-data-dir=" .. self.folder .. "/profile" },
    mobileEmulation = { deviceMetrics = {
      width = options.width or 1280, height = options.height or 1400, pixelRatio = 1, touch = false, mobile = false,
    } },
    prefs = { ["profile.managed_default_content_settings.javascript"] = options.scripts == false and 2 or 1 },
  } } } })
  if not started then
    self:close()
    error("Chromium did not start: " .. session.message)
  end
  self.url, self.in_session = self.url .. "/" .. session.sessionId, true
  return self
end

return browser
