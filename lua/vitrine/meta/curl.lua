---@meta vitrine.curl
-- The types of the HTTP module (csrc/binding/curl). It is internal.

---@class vitrine.curl
---@field session fun(): vitrine.curl.Session
local curl = {}

---@class vitrine.curl.Session
---@field start fun(self, request: table): vitrine.curl.Transfer
---@field close fun(self)

---@class vitrine.curl.Transfer
--- Nothing while it runs. Then the status, the body and whether the request was sent; or 0 and the cause.
---@field poll fun(self): integer?, string, boolean
---@field wait fun(self, seconds: number) blocks until it can go on
---@field close fun(self)

return curl
