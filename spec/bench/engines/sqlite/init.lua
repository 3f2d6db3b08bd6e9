-- SQLite as an engine of the benchmark; see ../init.lua for the interface.
local driver = require "spec.bench.engines.sqlite.driver"
local layout = require "spec.bench.engines.sqlite.layout"
local planner = require "spec.bench.engines.sqlite.planner"
local read_request = require "spec.bench.engines.sqlite.request"
local Writer = require "spec.bench.engines.sqlite.writer"

local engine = { name = "SQLite", version = driver.version, extension = "sqlite" }

-- `synchronous = full` flushes the log at every commit: a commit survives a power cut, as vitrine's does.
local SETTINGS = [[
  pragma mmap_size = 4000000000;
  pragma cache_size = -1000000;
  pragma temp_store = memory;
  pragma synchronous = full;
]]

local function connect(path)
  local db = driver.connect(path)
  db:execute(SETTINGS)
  return db
end

function engine.remove(path)
  for _, suffix in ipairs { "", "-journal", "-wal", "-shm" } do
    os.remove(path .. suffix)
  end
end

function engine.import(path, catalog_file)
  local db = connect(path)
  db:execute "begin"
  layout.create_tables(db)
  Writer.new(db):load(catalog_file)
  -- The log comes only now: during the load it would write every page twice.
  db:execute "commit; pragma journal_mode = wal"
  db:close()
end

local Store = {}
Store.__index = Store

function engine.open(path)
  local db = connect(path)
  db:execute(planner.TEMPORARY_TABLES)
  local shape = layout.read(db)
  shape.products = layout.count_products(db)
  return setmetatable({ db = db, shape = shape }, Store)
end

function Store:prepare(query)
  self.db:forget()
  return planner.prepare(self.db, self.shape, read_request(query))
end

function Store:commit(change)
  self.writer = self.writer or Writer.new(self.db)
  self.db:prepare("begin immediate"):run()
  self.writer:change_product(change)
  self.db:prepare("commit"):run()
end

function Store:close()
  self.db:close()
end

return engine
