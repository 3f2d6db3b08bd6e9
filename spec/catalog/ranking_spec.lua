-- The order of relevance among some hundred products that all have the words, and differ in one thing at a time.
local Dice = require "spec.support.random.dice"
local fixture = require "spec.catalog.fixture"
local tables = require "spec.support.oracle.tables"

local ok = fixture.ok

after_each(fixture.clean_up)

local FILLERS = { "alpine", "classic", "nordic", "urban", "compact", "deluxe", "rugged", "summit", "harbour", "meadow" }

--- From the best match for "wool blanket" to the worst. Each … is a word that has nothing to do with it.
local GRADES = {
  { name = "Wool Blanket" },
  { name = "… Wool Blanket" },
  { name = "… … … … … Wool Blanket" },
  { name = "Wool … … … … … Blanket" },
  { name = "… … … … … Wool … Blanket … …" },
  { name = "… … … … … Blanket …", text = "It is … and …, in wool." },
  { name = "… Bag for … Wool … Blankets" },
  { name = "… …", text = "Goes well with a blanket of wool." },
  { name = "… …", text = "Goes well with a blanket of wool." .. (" … is …."):rep(60) },
  { name = "Blanket" },
  { name = "… …", text = "A blanket." },
}

local EACH_GRADE = 30

local function graded_shop()
  local dice, grades = Dice.new(1), {}
  for grade in ipairs(GRADES) do
    for _ = 1, EACH_GRADE do grades[#grades + 1] = grade end
  end
  grades = dice:shuffled(grades)
  local records = { { schema = "product", search_language = "en",
    attributes = { name = { type = "string", searchable = "name" }, n = { type = "integer", sortable = true } },
    associated_data = { text = { searchable = "text" } } } }
  local function filled(text)
    return text and (text:gsub("…", function() return dice:pick(FILLERS) end))
  end
  for pk, grade in ipairs(grades) do
    records[pk + 1] = { type = "product", pk = pk, attributes = { name = filled(GRADES[grade].name), n = pk % 7 },
      associated_data = { text = filled(GRADES[grade].text) } }
  end
  return fixture.with(records), grades
end

describe("relevance", function()
  local QUERY = "query(entities('product'), filterBy(search(?), primaryKey(?)), orderBy(%s), require(page(1, 500)))"

  it("prefers the name that is the text, short names, neighbours, heads, names to texts, and short texts", function()
    local shop, grades = graded_shop()
    local all = tables.keys(grades)
    for _, text in ipairs { "wool blanket", "Wool Blankets", "wool blnaket" } do
      local found = tables.map(fixture.keys(ok(shop:query(QUERY:format "", { text, all }))), function(pk)
        return grades[pk]
      end)
      assert.equal((#GRADES - 2) * EACH_GRADE, #found)
      assert.same(tables.sorted(found, function(grade) return { grade } end), found, text)
    end
  end)

  it("puts more words first in any order, once a search is relaxed", function()
    local shop, grades = graded_shop()
    local few = tables.filter(tables.keys(grades), function(pk)
      return grades[pk] >= 10 or grades[pk] == 9 and pk < 60
    end)
    local function expected(rank)
      return tables.sorted(few, function(pk) return { grades[pk] == 9 and 0 or 1, rank(pk), pk } end)
    end
    for order, rank in pairs { ["relevance()"] = function(pk) return grades[pk] end,
      ["ascending('n')"] = function(pk) return pk % 7 end } do
      assert.same(expected(rank), fixture.keys(ok(shop:query(QUERY:format(order), { "wool blanket", few }))), order)
    end
  end)
end)
