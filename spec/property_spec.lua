-- Random writes and queries, checked against the naive evaluator in support/oracle.
-- VITRINE_SEED picks other runs. VITRINE_ROUNDS sets the length of each.
local Trial = require "spec.support.random.trial"
local backend = require "spec.support.backend"

local function setting(name)
  local text = os.getenv(name)
  return text and assert(tonumber(text:match("^%d+$") or ""), name .. " must be a whole number")
end

local SEED, ROUNDS = setting("VITRINE_SEED") or 1, setting("VITRINE_ROUNDS")

describe("a catalog under random writes answers as the oracle does", function()
  local trial

  local function start(size)
    trial = Trial.new(SEED, size)
    trial:stock()
  end

  after_each(function()
    trial:close()
    backend.clean()
  end)

  it("with a handful of entities, where types, facets and trees run empty", function()
    start { products = 5, categories = 4 }
    trial:play { rounds = ROUNDS or 150, writes = 1, queries = 4 }
  end)

  it("with a small shop", function()
    start { products = 60, categories = 14 }
    trial:play { rounds = ROUNDS or 120, writes = 1, queries = 8 }
  end)

  it("with a large tree that keeps changing", function()
    start { products = 30, categories = 120, plain = true, asked = { category = 2, product = 1 } }
    trial:play { rounds = ROUNDS or 60, writes = 1, queries = 4 }
  end)

  it("with sparse keys and holes in several chunks of rows", function()
    start { products = 2500, categories = 20, asked = { product = 1 }, redefine = 0.02, variants = 0.15 }
    trial:thin_out()
    trial:play { rounds = ROUNDS or 10, writes = 3, queries = 5 }
  end)

  it("with simple entities in more than one span of postings", function()
    start { products = 8600, categories = 8, plain = true, asked = { product = 1 }, redefine = 0.02, variants = 0 }
    trial:thin_out()
    trial:play { rounds = ROUNDS or 6, writes = 3, queries = 4 }
  end)
end)
