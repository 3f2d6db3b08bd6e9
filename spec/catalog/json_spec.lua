local cjson = require "cjson"
local vitrine = require "vitrine"
local fixture = require "spec.catalog.fixture"

local encode, decode = vitrine.encode, vitrine.decode

describe("vitrine.encode", function()
  after_each(fixture.clean_up)

  it("writes every digit of an integer", function()
    assert.equal("[7,-9007199254740991,123456789012345]", encode { 7.0, -9007199254740991, 123456789012345 })
  end)

  it("writes a fraction so that it reads back the same", function()
    assert.equal("0.1", encode(0.1))
    assert.equal(0.1 + 0.2, tonumber(encode(0.1 + 0.2)))
  end)

  it("escapes strings", function()
    local text = 'a"b\\c\n\0\27 ž 🏕'
    assert.equal(text, cjson.decode(encode(text)))
    assert.not_matches("[\1-\31]", encode(text))
  end)

  it("writes null for its own and for lua-cjson's", function()
    assert.equal("[null,null,false]", encode { vitrine.null, cjson.null, false })
  end)

  it("writes an empty table as an object, unless it is marked as a list", function()
    assert.equal("[{},[]]", encode { {}, vitrine.array {} })
  end)

  it("keeps the empty lists of a response", function()
    local response = fixture.example_shop():query(
      "query(entities('product'), filterBy(primaryKey()), require(facetSummary(), hierarchyStatistics('category')))")
    assert.equal("[]", encode(response.records))
    assert.equal("[]", encode(response.facets))
    assert.equal('{"category":[]}', encode(response.hierarchy))
  end)

  it("raises for what JSON cannot say", function()
    for _, value in ipairs { print, 0 / 0, math.huge, "\255", { [true] = 1 }, { 1, name = 2 }, io.stdout } do
      assert.has_error(function() encode(value) end)
    end
  end)
end)

describe("vitrine.decode", function()
  it("is undone by encode", function()
    local json = '[1,-2.5,"ž",true,null,[],{},{"a":[[]]}]'
    assert.equal(json, encode(decode(json)))
  end)

  it("gives integers as integers", function()
    assert.equal("7", tostring(decode("[7]")[1]))
  end)

  it("fails on what is not JSON", function()
    for _, text in ipairs { "", "{", "[1,]", "{} {}", "nul", '"\255"', '"\\ud800"' } do
      local value, message = decode(text)
      assert.is_nil(value)
      assert.is_string(message)
    end
  end)
end)
