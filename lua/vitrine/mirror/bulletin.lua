-- What the processes of one mirror tell each other, in the file PATH-follower: when it was last known to be current,
-- and why it may not be now. It changes several times a second, so it is not in the mirror and is never flushed.
local core = require "vitrine.core"

local bulletin = {}

---@class vitrine.mirror.Bulletin
---@field current_at number? on the wall clock, which outlasts a restart
---@field commit integer? that was current then
---@field token string? of that commit
---@field slow_at number? when the cluster was last found too slow for a read to wait for
---@field failed_at number?
---@field error string?
---@field code vitrine.Code?

---@param mirror_path string
---@return string
function bulletin.path(mirror_path)
  return core.follow_links(mirror_path) .. "-follower"
end

--- One that was caught half written says nothing.
---@param mirror_path string
---@return vitrine.mirror.Bulletin
function bulletin.read(mirror_path)
  local file = io.open(bulletin.path(mirror_path), "rb")
  local digest, text = (file and file:read("*l") or ""):match("^(%x+) (.*)$")
  if file then
    file:close()
  end
  return text and core.digest(text) == digest and core.decode(text) or {}
end

--- A process that may not write it only makes the others ask the cluster themselves.
---@param mirror_path string
---@param news vitrine.mirror.Bulletin
function bulletin.write(mirror_path, news)
  local path, text = bulletin.path(mirror_path), core.encode(news)
  local file = text and (io.open(path, "r+b") or io.open(path, "wb"))
  if file and text then
    file:write(core.digest(text), " ", text, "\n")
    file:close()
  end
end

return bulletin
