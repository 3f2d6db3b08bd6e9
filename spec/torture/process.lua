-- Child processes, by their ids. LuaJIT only.
local ffi = require "ffi"

ffi.cdef [[
int fork(void); int getpid(void); int getppid(void); int kill(int, int); int waitpid(int, int *, int);
int execvp(const char *, const char **); void _exit(int); int prctl(int, unsigned long);
void *signal(int, void *); int setrlimit(int, const uint64_t *);
]]

local C = ffi.C
local process = { KILL = 9, CONTINUE = 18, STOP = 19 }
local NO_HANG, ALSO_STOPPED, DIE_WITH_PARENT, FILE_SIZE_LIMIT, FILE_TOO_LARGE = 1, 2, 1, 1, 25

local running = {}

--- Returns the child's id, or nil in the child.
function process.fork()
  local id = C.fork()
  assert(id >= 0, "fork failed")
  if id == 0 then
    C.prctl(DIE_WITH_PARENT, process.KILL)
    return nil
  end
  running[id] = true
  return id
end

function process.start(...)
  local id = process.fork()
  if not id then
    local words = ffi.new("const char *[?]", select("#", ...) + 1, { ... })
    words[select("#", ...)] = nil
    C.execvp(words[0], words)
    C._exit(127)
  end
  return id
end

--- "running", "stopped", "killed" (by SIGKILL), "done" or "crashed".
function process.state(id, may_block)
  local status = ffi.new "int[1]"
  if C.waitpid(id, status, ALSO_STOPPED + (may_block and 0 or NO_HANG)) == 0 then return "running" end
  if status[0] % 256 == 127 then return "stopped" end
  running[id] = nil
  return status[0] == 0 and "done" or status[0] == process.KILL and "killed" or "crashed"
end

function process.signal(id, signal)
  if running[id] then C.kill(id, signal) end
end

function process.kill(id)
  process.signal(id, process.KILL)
  return running[id] and process.state(id, true)
end

function process.signal_self(signal)
  C.kill(C.getpid(), signal)
end

--- Ends this process without closing anything.
function process.leave()
  C._exit(0)
end

--- Writes past that offset of any file fail, as on a full disk. Nil lifts the limit.
function process.limit_files(bytes)
  C.signal(FILE_TOO_LARGE, ffi.cast("void *", 1))
  assert(C.setrlimit(FILE_SIZE_LIMIT, ffi.new("uint64_t[2]", bytes or -1ULL, -1ULL)) == 0)
end

return process
