local stream = require "vitrine.stream"

describe("a stream", function()
  local null, full
  before_each(function() null, full = assert(io.open("/dev/null", "wb")), assert(io.open("/dev/full", "wb")) end)
  after_each(function() return null:close(), full:close() end)

  --- Often enough for LuaJIT to compile it.
  local function count_failures(file, work)
    local failures = 0
    for _ = 1, 1000 do
      if not work(file) then failures = failures + 1 end
    end
    return failures
  end

  it("tells of each buffer that is lost in a write", function()
    local line = ("x"):rep(100)
    local function write(file) return stream.write(file, line) end
    assert.equal(0, count_failures(null, write))
    assert.is_true(count_failures(full, write) > 10) -- a buffer has 8 kB at most
  end)

  it("tells of each flush that fails", function()
    local function flush(file) return stream.write(file, "x") and stream.flush(file) end
    assert.same({ 0, 1000 }, { count_failures(null, flush), count_failures(full, flush) })
  end)
end)
