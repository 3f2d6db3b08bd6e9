---@meta vitrine.curl
-- The types of the HTTP module (csrc/binding/curl). It is internal.

---@class vitrine.curl
---@field session fun(): vitrine.curl.Session
local curl = {}

---@class vitrine.curl.Session
---@field start fun(self, request: table): vitrine.curl.Transfer
---@field close fun(self)

---@class vitrine.curl.Transfer
---@field advance fun(self): boolean does what can be done now, and tells whether it is done
---@field finish fun(self): integer, string, integer the status and the body, or 0 and the cause; times it was sent
---@field wait fun(self, seconds: number) blocks until it can go on
---@field close fun(self)

return curl
