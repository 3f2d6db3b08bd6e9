-- The dates between which a sale price holds. Magento writes them as the admin's language does, so whether 3/4/25 is
-- in March or in April is told by the sheet's other dates.
local core = require "vitrine.core"

local dates = {}

---@class vitrine.csv.Dates
---@field zone string? of a time that names none; otherwise TZ tells
---@field is_day_first boolean?
---@field is_month_first boolean?
local Dates = {}
Dates.__index = Dates

---@param cell string
function Dates:learn(cell)
  local first, second = cell:match("^(%d%d?)[/-](%d%d?)[/-]")
  if first then
    self.is_day_first = self.is_day_first or tonumber(first) > 12
    self.is_month_first = self.is_month_first or tonumber(second) > 12
  end
end

--- The year, month and day, and what follows them. Nil and a cause if they are not clear.
local function day_in(self, text)
  local year, month, day, rest = text:match("^(%d%d%d%d)[./-] ?(%d%d?)[./-] ?(%d%d?)%.?(.*)")
  if year then
    return { year = tonumber(year), month = tonumber(month), day = tonumber(day) }, rest
  end
  local mark
  day, mark, month, year, rest = text:match("^(%d%d?)([./-]) ?(%d%d?)%2 ?(%d%d%d?%d?)%.?(.*)")
  if not day then
    return nil, "is no date such as 2025-04-03"
  elseif mark ~= "." and tonumber(day) ~= tonumber(month) and self.is_day_first == self.is_month_first then
    return nil, "does not tell which is the day and which the month; write dates as 2025-04-03"
  elseif mark ~= "." and self.is_month_first then
    day, month = month, day
  end
  return { year = tonumber(year) + (#year == 2 and 2000 or 0), month = tonumber(month), day = tonumber(day) }, rest
end

--- Nil if nothing tells the zone. The machine's own would make the result depend on where the import runs.
local function offset_of(self, moment, text)
  local as_if_utc, variable = core.seconds(text .. "Z") or 0, os.getenv("TZ") or ""
  local zone = self.zone or variable ~= "" and variable
  local seconds = zone and (core.zone_offset(zone, as_if_utc) or as_if_utc - (os.time(moment) or as_if_utc))
  local minutes = seconds and math.floor(math.abs(seconds) / 60)
  return minutes and ("%s%02d:%02d"):format(seconds < 0 and "-" or "+", math.floor(minutes / 60), minutes % 60)
end

--- A period that ends on a day includes all of that day.
---@param text string
---@param is_end boolean
---@return string? datetime
---@return string? cause
function Dates:read(text, is_end)
  local moment, rest = day_in(self, (text:gsub("\226\128\175", " ")))
  if not moment then
    return nil, rest
  end
  local hour, minute, second, zone = (rest == "" and "0:00" or rest):match("^[T, ]*(%d%d?):(%d%d):?(%d?%d?) ?(.*)$")
  if not hour then
    return nil, "is no date such as 2025-04-03"
  end
  moment.hour, moment.min, moment.sec = tonumber(hour), tonumber(minute), tonumber(second) or 0
  if zone:find("^[AaPp][Mm]$") then
    moment.hour, zone = moment.hour % 12 + (zone:find("^[Pp]") and 12 or 0), ""
  end
  if is_end and zone == "" and moment.hour + moment.min + moment.sec == 0 then
    moment.hour, moment.min, moment.sec = 23, 59, 59
  end
  local datetime = ("%04d-%02d-%02dT%02d:%02d:%02d")
    :format(moment.year, moment.month, moment.day, moment.hour, moment.min, moment.sec)
  zone = zone ~= "" and zone:gsub("^([+-]%d%d)(%d%d)$", "%1:%2") or offset_of(self, moment, datetime)
  if not zone then
    return nil, "names no time zone; give the shop's with --zone, such as --zone Europe/Prague"
  end
  return core.seconds(datetime .. zone) and datetime .. zone, "is no date such as 2025-04-03"
end

---@param zone string?
---@return vitrine.csv.Dates
function dates.new(zone)
  return setmetatable({ zone = zone, is_day_first = false, is_month_first = false }, Dates)
end

return dates
