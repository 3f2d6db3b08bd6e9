-- A request that is not answered. It is raised, and becomes an error in the protocol's form.
local refusal = {}

---@class vitrine.instantsearch.Refusal
---@field status integer of HTTP
---@field message string
local Refusal = {}

---@param status integer
---@param format string
---@return any never
function refusal.raise(status, format, ...)
  error(setmetatable({ status = status, message = format:format(...) }, Refusal))
end

---@param raised any
---@return boolean
function refusal.is(raised)
  return getmetatable(raised) == Refusal
end

return refusal
