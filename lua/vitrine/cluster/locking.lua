-- The locking procedure, unless `options.locking` gives another.
-- It trusts no clock but its own: a lease has run out when this process has seen it unrenewed for its whole length.

local FIRST_PAUSE, LONGEST_PAUSE = 0.002, 0.02

---@alias vitrine.Locking fun(lock: vitrine.Lock, timeout: number): fun()?

--- Returns once the lock is taken or the time is up.
---@type vitrine.Locking
return function(lock, timeout)
  local deadline, pause = lock.clock() + timeout, FIRST_PAUSE
  local watched, watched_since ---@type vitrine.cluster.Holder?, number
  while not lock:try() do
    local holder, now = lock:holder(), lock.clock()
    if not (holder and watched and holder.number == watched.number and holder.beat == watched.beat) then
      watched, watched_since = holder, now
    elseif now - watched_since >= holder.seconds and lock:seize() then
      return
    end
    if now >= deadline or not lock.sleep(math.min(pause, deadline - now)) then
      return
    end
    pause = math.min(2 * pause, LONGEST_PAUSE)
  end
end
