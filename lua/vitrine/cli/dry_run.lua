-- `vitrine run --dry-run`: every catalog that the script opens is a temporary copy, so that it sees its own commits,
-- holds no lock and changes nothing. At the end each copy is compared with how it began.
local vitrine = require "vitrine"
local address = require "vitrine.cluster.address"
local changes = require "vitrine.cli.render.changes"
local copy = require "vitrine.copy"
local library_failure = require "vitrine.failure"
local migration = require "vitrine.migration"
local output = require "vitrine.cli.output"
local temporary = require "vitrine.temporary"
local text = require "vitrine.cli.render.text"

local check = library_failure.check

local dry_run = {}

local function copy_of(original, name)
  local shop, backend = check(temporary(name))
  if original then
    local writer, export = check(backend:lock(0)), check(migration.exporter(original.backend):export())
    copy(export, writer, name)
    check(writer:commit())
    export:close()
    writer:close()
    original:close()
  end
  function shop.close() end -- it is needed for the report, and the script may open it again
  return { shop = shop, name = name, reader = backend.reader, before = check(backend.reader:export()) }
end

--- From now on `vitrine.open` and `vitrine.drop` are harmless. Returns a function that prints the report.
---@return fun()
function dry_run.begin()
  local open, copies, order = vitrine.open, {}, {}

  local function stand_in(location, options)
    local name, reading = address.shown(location), {}
    if not copies[name] then
      for option, value in pairs(options or {}) do
        reading[option] = value
      end
      reading.read_only, reading.mirror = true, nil
      local original, message, code = open(location, reading)
      local may_create = reading.create ~= false and not (options or {}).read_only
      copies[name] = copy_of(check(original, message, not (code == "not_found" and may_create) and code or nil), name)
      order[#order + 1] = copies[name]
    end
    return copies[name].shop
  end

  local function empty(location, options)
    local shop = stand_in(location, setmetatable({ create = false }, { __index = options }))
    return check(shop:transaction(function(tx)
      for _, name in ipairs(shop:types()) do
        tx:drop_type(name)
      end
    end))
  end

  for name, harmless in pairs { open = stand_in, drop = empty } do
    vitrine[name] = function(...) return library_failure.from_pcall(pcall(harmless, ...)) end
  end

  return function()
    for _, copied in ipairs(order) do
      output.lines { "", "In " .. text.escape(copied.name) .. ":" }
      output.lines(changes.render(copied.before, check(copied.reader:export())))
    end
    output.lines { "", "This was a dry run: nothing was written." }
  end
end

return dry_run
