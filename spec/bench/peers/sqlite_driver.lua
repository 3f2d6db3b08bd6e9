-- The little of libsqlite3 that the benchmark needs, over LuaJIT's FFI.
local ffi = require "ffi"

ffi.cdef [[
  typedef struct sqlite3 sqlite3;
  typedef struct sqlite3_stmt sqlite3_stmt;
  const char *sqlite3_libversion(void);
  int sqlite3_config(int option, ...);
  int sqlite3_open_v2(const char *path, sqlite3 **db, int flags, const char *vfs);
  int sqlite3_close_v2(sqlite3 *db);
  const char *sqlite3_errmsg(sqlite3 *db);
  int sqlite3_exec(sqlite3 *db, const char *sql, void *callback, void *argument, char **message);
  int sqlite3_prepare_v2(sqlite3 *db, const char *sql, int bytes, sqlite3_stmt **statement, const char **tail);
  const char *sqlite3_sql(sqlite3_stmt *statement);
  int sqlite3_bind_int64(sqlite3_stmt *statement, int index, int64_t value);
  int sqlite3_bind_text(sqlite3_stmt *statement, int index, const char *text, int bytes, intptr_t destructor);
  int sqlite3_step(sqlite3_stmt *statement);
  int sqlite3_reset(sqlite3_stmt *statement);
  int sqlite3_finalize(sqlite3_stmt *statement);
  int sqlite3_column_count(sqlite3_stmt *statement);
  int sqlite3_column_type(sqlite3_stmt *statement, int column);
  double sqlite3_column_double(sqlite3_stmt *statement, int column);
  const char *sqlite3_column_text(sqlite3_stmt *statement, int column);
  int sqlite3_column_bytes(sqlite3_stmt *statement, int column);
]]

local sqlite = ffi.load(ffi.os == "Linux" and "libsqlite3.so.0" or "sqlite3")

local OK, ROW, DONE = 0, 100, 101
local TEXT, NULL = 3, 5
local OPEN_READWRITE, OPEN_CREATE, OPEN_NOMUTEX = 0x2, 0x4, 0x8000
local CONFIG_MEMSTATUS = 9
local TRANSIENT = -1

-- Counting memory takes a lock around every allocation.
sqlite.sqlite3_config(CONFIG_MEMSTATUS, ffi.new("int", 0))

local function fail(db, sql)
  error(("SQLite: %s\n%s"):format(ffi.string(sqlite.sqlite3_errmsg(db)), ffi.string(sql)), 0)
end

local Statement = {}
Statement.__index = Statement

--- Binds a list of strings and integers.
function Statement:bind(values)
  for i, value in ipairs(values) do
    if type(value) == "string" then
      sqlite.sqlite3_bind_text(self.handle, i, value, #value, TRANSIENT)
    else
      sqlite.sqlite3_bind_int64(self.handle, i, value)
    end
  end
  return self
end

--- Moves to the next row. After the last one it returns false, and the statement can run again.
function Statement:step()
  local status = sqlite.sqlite3_step(self.handle)
  if status == ROW then
    return true
  elseif status ~= DONE then
    fail(self.db, sqlite.sqlite3_sql(self.handle))
  end
  sqlite.sqlite3_reset(self.handle)
  return false
end

--- The current row's value in a column, counted from 1.
function Statement:get(column)
  local kind = sqlite.sqlite3_column_type(self.handle, column - 1)
  if kind == TEXT then
    local text = sqlite.sqlite3_column_text(self.handle, column - 1)
    return ffi.string(text, sqlite.sqlite3_column_bytes(self.handle, column - 1))
  elseif kind ~= NULL then
    return sqlite.sqlite3_column_double(self.handle, column - 1)
  end
end

--- Every row, as a list of its columns.
function Statement:rows()
  local rows, width = {}, sqlite.sqlite3_column_count(self.handle)
  while self:step() do
    local row = {}
    for column = 1, width do
      row[column] = self:get(column)
    end
    rows[#rows + 1] = row
  end
  return rows
end

local Connection = {}
Connection.__index = Connection

function Connection:execute(script)
  if sqlite.sqlite3_exec(self.handle, script, nil, nil, nil) ~= OK then
    fail(self.handle, script)
  end
end

--- The prepared statement for `sql`. It is compiled once.
function Connection:prepare(sql)
  if not self.statements[sql] then
    local out = ffi.new "sqlite3_stmt *[1]"
    if sqlite.sqlite3_prepare_v2(self.handle, sql, #sql, out, nil) ~= OK then
      fail(self.handle, sql)
    end
    self.statements[sql] = setmetatable({ db = self.handle, handle = out[0] }, Statement)
  end
  return self.statements[sql]
end

function Connection:close()
  for _, statement in pairs(self.statements) do
    sqlite.sqlite3_finalize(statement.handle)
  end
  sqlite.sqlite3_close_v2(self.handle)
end

local driver = { version = ffi.string(sqlite.sqlite3_libversion()) }

function driver.connect(path)
  local out = ffi.new "sqlite3 *[1]"
  if sqlite.sqlite3_open_v2(path, out, OPEN_READWRITE + OPEN_CREATE + OPEN_NOMUTEX, nil) ~= OK then
    fail(out[0], path)
  end
  return setmetatable({ handle = out[0], statements = {} }, Connection)
end

return driver
