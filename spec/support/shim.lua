-- Replaces functions of the system's libraries for one command, to inject a fault.
local shim = {}

--- Compiles `source` in the folder of `sh`, and returns what to put before a command.
function shim.build(sh, source)
  sh:write("shim.c", source)
  sh:output "LD_PRELOAD= cc -shared -fPIC -w shim.c -o shim.so"
  return 'LD_PRELOAD="$LD_PRELOAD $PWD/shim.so" '
end

return shim
