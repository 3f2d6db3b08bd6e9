local vitrine = require "vitrine"
local Dice = require "spec.support.random.dice"

local bitmap = vitrine.bitmap

local function list(keys)
  local all = {}
  for key in keys:each() do all[#all + 1] = key end
  return all
end

local function bytes(hex)
  return (hex:gsub(" ", ""):gsub("..", function(digits) return string.char(tonumber(digits, 16)) end))
end

describe("a bitmap", function()
  it("has set algebra, which leaves its operands as they are", function()
    local a, b = bitmap { 0, 2, 70000 }, bitmap { 2, 3 }
    assert.same({ { 0, 2, 3, 70000 }, { 2 }, { 0, 70000 }, { 0, 3, 70000 } },
      { list(a + b), list(a * b), list(a - b), list(a:symmetric_difference(b)) })
    assert.is_true(a:union(b) == a + b and a:intersection(b) == a * b and a:difference(b) == a - b and a ~= b)
    assert.same({ 3, true, false, false }, { #a, a:contains(0), a:contains(3), a:contains "2" })
    assert.error_matches(function() return a + { 1 } end, "bitmap expected")
  end)

  it("is walked as it was when the walk began", function()
    local keys, walked = bitmap { 1, 5, 2147483647 }, {}
    for key in keys:each() do
      walked[#walked + 1] = key
      keys:remove(5):add(9)
    end
    assert.same({ { 1, 5, 2147483647 }, { 1, 9, 2147483647 }, {} }, { walked, list(keys), list(bitmap()) })
  end)

  it("is written and read in the portable format", function()
    local written = bytes "3a300000 01000000 0000 0100 10000000 0100 0900"
    assert.equal(written, bitmap { 1, 9 }:serialize())
    assert.same({ 1, 9 }, list(bitmap.deserialize(written)))
    assert.same({ 65541, 65542, 65543 }, list(bitmap.deserialize(bytes "3b300000 01 0100 0200 0100 0500 0200")))
    assert.equal(0, #bitmap.deserialize(bitmap():serialize()))
  end)

  it("is refused if its bytes are not sound", function()
    for cause, hex in pairs {
      ["ends early"] = "3a300000 ffffffff", ["begins otherwise"] = "7b7d0000",
      ["more follows"] = "3a300000 00000000 00",
      ["out of order"] = "3a300000 01000000 0000 0100 10000000 0900 0100",
      ["above 2147483647"] = "3a300000 01000000 0080 0000 10000000 0100",
      ["another size"] = "3b300000 01 0100 0900 0100 0500 0200",
    } do
      local keys, message, code = bitmap.deserialize(bytes(hex))
      assert.same({ nil, cause, "invalid_file" }, { keys, message:match(cause), code })
    end
  end)

  it("comes back from every kind of container, and survives any changed byte", function()
    local dice, keys = Dice.new(1), bitmap()
    for i = 1, 9000 do keys:add(dice:between(0, 20000)):add(200000 + i):add(i % 50 * 70001) end
    local written = keys:serialize()
    assert.is_true(keys == bitmap.deserialize(written) and keys == bitmap(list(keys)) and #keys == #list(keys))
    for _ = 1, 500 do
      local at = dice:between(1, dice:chance(0.7) and 500 or #written)
      local read = bitmap.deserialize(written:sub(1, at - 1) .. string.char(dice:between(0, 255))
        .. written:sub(at + 1))
      assert.is_true(not read or #(read * keys) + #(read - keys) == #read)
    end
  end)
end)
