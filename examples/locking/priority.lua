-- A locking procedure for `options.locking`, with two kinds of writer. An ordinary one waits as usual. An urgent one,
-- such as the checkout, takes the lock from whoever has it once its own time is up; that writer fails with `conflict`.
--
--   local priority = dofile "examples/locking/priority.lua"
--   local shop = vitrine.open(url, { locking = priority { urgent = true, log = print }, lock_timeout = 2 })
local usual = require "vitrine.cluster.locking"

return function(options)
  return function(lock, timeout)
    usual(lock, timeout)
    -- Seizing fails if the head has changed since the last try.
    while options.urgent and not lock:try() and not lock:seize() do
      lock.sleep(0.001)
    end
    local since = lock.clock()
    return lock.taken and options.log and function() -- runs when the transaction has ended
      options.log(("held the lock for %.0f ms"):format(1000 * (lock.clock() - since)))
    end
  end
end
