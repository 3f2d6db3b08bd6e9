-- Dates and times as milliseconds. Each function gives nil for text that is not of its form.
local time = {}

local MINUTE, DAY = 60000, 86400000

local function month_lengths(year)
  local leap = year % 4 == 0 and (year % 100 ~= 0 or year % 400 == 0)
  return { 31, leap and 29 or 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31 }
end

local function days_before(year)
  local past = year - 1
  return past * 365 + math.floor(past / 4) - math.floor(past / 100) + math.floor(past / 400)
end

function time.date(text)
  local year, month, day = text:match("^(%d%d%d%d)-(%d%d)-(%d%d)$")
  if not year then return nil end
  year, month, day = tonumber(year), tonumber(month), tonumber(day)
  local lengths = month_lengths(year)
  if not lengths[month] or day < 1 or day > lengths[month] then return nil end
  local days = days_before(year) - days_before(1970) + day - 1
  for earlier = 1, month - 1 do days = days + lengths[earlier] end
  return days * DAY
end

function time.time(text)
  local hour, minute, second, millisecond = text:match("^(%d%d):([0-5]%d):([0-5]%d)%.?(%d*)$")
  if not hour or tonumber(hour) > 23 then return nil end
  return (tonumber(hour) * 60 + tonumber(minute)) * MINUTE + tonumber(second) * 1000 + (tonumber(millisecond) or 0)
end

function time.local_datetime(text)
  local date, clock = text:match("^(.*)T(.*)$")
  date, clock = date and time.date(date), clock and time.time(clock)
  return date and clock and date + clock
end

function time.datetime(text)
  local wall, sign, hours, minutes = text:gsub("%[.*%]$", ""):match("^(.*)([+-])(%d%d):(%d%d)$")
  wall = wall and time.local_datetime(wall)
  return wall and wall - (tonumber(sign .. hours) * 60 + tonumber(sign .. minutes)) * MINUTE
end

function time.now()
  return os.time() * 1000
end

return time
