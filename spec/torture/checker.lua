-- Judges a history against the entries that the catalog ends with. It replays them, and so knows every commit.
-- All processes append to one log, whose order is thus the order in time:
--   begin ID    acknowledged ID SERIAL    failed ID CODE    unknown ID
--   asks READER    saw READER SERIAL VIEW    may-lag READER SERIAL VIEW    unanswered READER MESSAGE
local bank = require "spec.torture.bank"

local checker = {}

local function subtree(parents, above)
  local parts, total = {}, 0
  for pk = 1, bank.CELLS do
    if parents[pk] == above then
      local inner, count = subtree(parents, pk)
      parts[#parts + 1], total = ("%d*%d(%s)"):format(pk, count + 1, inner), total + count + 1
    end
  end
  return table.concat(parts), total
end

local function view_of(balances, parents)
  local order = {}
  for pk = 1, bank.CELLS do order[pk] = pk end
  table.sort(order, function(a, b) return balances[a] > balances[b] or (balances[a] == balances[b] and a < b) end)
  for i, pk in ipairs(order) do order[i] = ("%d=%d^%d"):format(pk, balances[pk], parents[pk]) end
  return table.concat(order, ",") .. "/" .. subtree(parents, 0)
end

local function replay(entries, complain)
  local balances, parents, serials = {}, {}, {}
  for pk = 1, bank.CELLS do balances[pk], parents[pk] = bank.OPENING_BALANCE, 0 end
  local views = { [0] = view_of(balances, parents) }
  for serial, record in ipairs(entries) do
    local entry = record.attributes
    if entry.serial ~= serial then complain("entry %d has the serial %d: an update was lost", serial, entry.serial) end
    balances[entry.from] = balances[entry.from] - entry.amount
    balances[entry.to] = balances[entry.to] + entry.amount
    parents[entry.moved] = entry.parent
    views[serial], serials[entry.id] = view_of(balances, parents), serial
  end
  return views, serials
end

--- Returns the problems, and how many events of each kind there were.
function checker.judge(log_path, shop, reads_must_succeed)
  local problems, counts = {}, {}
  local function complain(...) problems[#problems + 1] = string.format(...) end
  local entries = assert(shop:query [[
    query(entities('entry'), orderBy(ascending('serial')), require(page(1, 10000000), attributes()))]]).records
  local views, serials = replay(entries, complain)
  local acknowledged, owed, begun = 0, {}, {}
  for line in io.lines(log_path) do
    local event, who, detail, view = line:match "^(%S+) (%S+) ?(%S*) ?(.*)$"
    local serial = tonumber(detail)
    counts[event] = (counts[event] or 0) + 1
    if event == "begin" then
      begun[who] = true
    elseif event == "acknowledged" then
      acknowledged = math.max(acknowledged, serial)
      if serials[who] ~= serial then complain("%s was acknowledged as %d, and is lost", who, serial) end
    elseif event == "failed" and serials[who] then
      complain("%s failed with %s, and is there", who, detail)
    elseif event == "asks" then
      owed[who] = acknowledged
    elseif (event == "saw" or event == "may-lag") and views[serial] ~= view then
      complain("%s saw no whole commit at %d: %s", who, serial, view)
    elseif event == "saw" and serial < owed[who] then
      complain("%s saw %d after %d was acknowledged", who, serial, owed[who])
    elseif event == "unanswered" and reads_must_succeed then
      complain("a read failed: %s", line)
    end
  end
  for id in pairs(serials) do
    if not begun[id] then complain("nobody began %s", id) end
  end
  if select(2, bank.look(shop)) ~= views[#entries] then complain("the cells are not what the entries make them") end
  local sound, message = shop:check()
  if not sound then complain("%s", message) end
  return problems, counts
end

return checker
