-- Describes the machine and the libraries that this process has loaded. Linux only, like the memory measure.
local ffi = require "ffi"
local scratch = require "spec.support.scratch"

ffi.cdef "char *mdb_version(int *major, int *minor, int *patch);"

local machine = {}

local function output_of(command)
  return (scratch.run(command):gsub("%s+$", ""))
end

function machine.hardware()
  local processor = scratch.read("/proc/cpuinfo"):match "model name%s*: ([^\n]+)" or jit.arch
  local kibibytes = scratch.read("/proc/meminfo"):match "MemTotal:%s*(%d+)"
  return ("%s, %s cores, %.0f GiB"):format(processor, output_of "nproc", kibibytes / 2 ^ 20)
end

function machine.system(folder)
  return ("%s, %s, files on %s"):format(output_of '. /etc/os-release && echo "$PRETTY_NAME"', output_of "uname -sr",
    output_of("df --output=fstype -- " .. scratch.quote(folder) .. " | tail -n 1"))
end

function machine.libraries()
  local loaded, versions = scratch.read "/proc/self/maps", { jit.version }
  local lmdb = loaded:match "/[^\n]*/liblmdb%.so[.%d]*"
  versions[2] = lmdb and ffi.string(ffi.load(lmdb).mdb_version(nil, nil, nil)):match "^[^:]+"
  -- These two carry their release in their file's name.
  for _, library in ipairs { { "CRoaring", "libroaring" }, { "ICU", "libicuuc" } } do
    local version = loaded:match("/" .. library[2] .. "%.so%.([.%d]+)")
    versions[#versions + 1] = version and library[1] .. " " .. version
  end
  return table.concat(versions, ", ")
end

return machine
