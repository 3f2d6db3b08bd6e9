-- Random queries on a dynamically mapped index, against a plain Lua filter over the same documents.
local vitrine = require "vitrine"
local cluster = require "spec.support.cluster"
local Dice = require "spec.support.random.dice"
local fixture = require "spec.attach.fixture"

local q = vitrine.query

local WORDS = { "", "a", "A", "ab", "a b", "a*", "?", "a\\b", "ä", "𝄞", "～", "100%", "a_b", "zoo" }
local DAY = 86400

local function moment(day)
  return os.date("!%Y-%m-%dT%H:%M:%SZ", day * DAY)
end

--- Each makes a value. A date is a number of days here, and is written in one of three formats.
local FIELDS = {
  name = function(dice) return dice:pick(WORDS) end,
  ["owner.city"] = function(dice) return dice:pick(WORDS) end,
  tags = function(dice) return dice:pick(WORDS) end,
  size = function(dice) return dice:between(-5, 5) end,
  weight = function(dice) return dice:between(-8, 8) / 4 end,
  sold = function(dice) return dice:chance(0.5) end,
  day = function(dice) return dice:between(19000, 19009) end,
}
local NAMES = { "name", "owner.city", "tags", "size", "weight", "sold", "day" }
local SINGLE = { "name", "owner.city", "size", "weight", "sold", "day" }

local function document_of(dice, values)
  local document = { owner = { city = values["owner.city"] }, name = values.name, size = values.size,
    sold = values.sold,
    tags = values.tags and vitrine.array(values.tags), weight = values.weight }
  document.day = values.day
    and dice:pick { moment(values.day), values.day * DAY * 1000, os.date("!%d.%m.%Y", values.day * DAY) }
  return document
end

local function rank(value)
  return value == true and 1 or value or 0
end

local function like(text, pattern)
  local WILD = { ["%"] = ".*", _ = "[^\128-\191][\128-\191]*" }
  return text:find("^" .. pattern:gsub("(\\?)(.?)", function(backslash, byte)
    return backslash == "" and WILD[byte] or (byte == "" and backslash or byte):gsub("%p", "%%%0")
  end) .. "$")
end

local TESTS = {
  equals = function(value, a) return value == a end,
  in_set = function(value, a, b) return value == a or value == b end,
  greater_than = function(value, a) return rank(value) > rank(a) end,
  less_than_equals = function(value, a) return rank(value) <= rank(a) end,
  between = function(value, a, b) return rank(value) >= rank(a) and rank(value) <= rank(b) end,
  contains = function(value, a) return value:find(a, 1, true) end,
  starts_with = function(value, a) return value:sub(1, #a) == a end,
  ends_with = function(value, a) return a == "" or value:sub(-#a) == a end,
  like = like,
  is_not_null = function() return true end,
}

--- Gives a constraint, and the same as a function of a document's values.
local function random_filter(dice, depth)
  if depth > 0 and dice:chance(0.5) then
    local kind = dice:pick { "and_", "or_", "not_" }
    local first, passes_first = random_filter(dice, depth - 1)
    local second, passes_second = random_filter(dice, depth - 1)
    return q[kind](first, kind ~= "not_" and second), function(values)
      local a, b = passes_first(values), passes_second(values)
      return kind == "and_" and a and b or kind == "or_" and (a or b) or kind == "not_" and not a
    end
  end
  local name = dice:pick(NAMES)
  local a, b = FIELDS[name](dice), FIELDS[name](dice)
  local test = dice:pick(type(a) == "string" and dice:chance(0.5) and { "contains", "starts_with", "ends_with", "like" }
    or { "equals", "in_set", "greater_than", "less_than_equals", "between", "is_not_null" })
  a = test == "like" and dice:pick { "%", "_", "" } .. a .. dice:pick { "%", "_", "" } or name == "size"
    and a + dice:pick { 0, 0, 0.5 } or a
  local function given(value) return name == "day" and moment(value) or value end
  local constraint = test == "is_not_null" and q[test](name)
    or (test == "in_set" or test == "between") and q[test](name, given(a), given(b)) or q[test](name, given(a))
  return constraint, function(values)
    for _, value in ipairs(type(values[name]) == "table" and values[name] or { values[name] }) do
      if TESTS[test](value, a, b) then return true end
    end
    return false
  end
end

local function expected_of(all, passes, by, descending, distinct)
  local found, kept, seen = {}, {}, {}
  for number, values in ipairs(all) do found[#found + 1] = passes(values) and number or nil end
  table.sort(found, function(x, y)
    local a, b = all[x][by], all[y][by]
    if a == b then return x < y end
    return b == nil or (a ~= nil and (rank(a) < rank(b)) ~= descending)
  end)
  for _, number in ipairs(found) do
    local combination = distinct and vitrine.encode { a = all[number][distinct[1]], b = all[number][distinct[2]] }
      or number
    kept[#kept + 1], seen[combination] = not seen[combination] and number or nil, true
  end
  return kept
end

cluster.describe("push-down to an attached index", function()
  after_each(fixture.clean_up)

  it("finds and orders what a plain filter does", function()
    local dice, all, documents = Dice.new(tonumber(os.getenv "VITRINE_SEED") or 1), {}, {}
    for number = 1, 150 do
      all[number] = {}
      for _, name in ipairs(NAMES) do
        if dice:chance(0.8) then
          all[number][name] = name == "tags" and dice:list(0, 3, function() return FIELDS.tags(dice) end)
            or FIELDS[name](dice)
        end
      end
      documents[number] = document_of(dice, all[number])
    end
    local index = fixture.index(documents, { properties = { weight = { type = "float" },
      day = { type = "date", format = "dd.MM.yyyy||strict_date_optional_time||epoch_millis" } } })
    local es, answered = assert(vitrine.attach(cluster.URL)), 0
    for _ = 1, 300 do
      local filter, passes = random_filter(dice, 3)
      local by, descending, offset = dice:pick(SINGLE), dice:chance(0.5), dice:pick { 0, 0, 7 }
      local distinct = dice:chance(0.3) and { dice:pick(SINGLE), dice:pick(SINGLE) }
      local query = q.query(q.entities(index), q.filter_by(filter),
        q.order_by(q[descending and "descending" or "ascending"](by)),
        q.require(q.strip(offset, 200), distinct and q.distinct(distinct)))
      local expected, response = expected_of(all, passes, by, descending, distinct), es:query(query)
      assert(response, tostring(query))
      assert.equal(#expected, response.total, tostring(query))
      assert.equal(table.concat(expected, " ", math.min(offset, #expected) + 1),
        table.concat(fixture.numbers(response.records), " "), tostring(query))
      answered = answered + (#response.records > 0 and 1 or 0)
    end
    assert.is_true(answered > 200)
  end)
end)
