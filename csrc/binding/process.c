#include "binding/process.h"

#include <errno.h>
#include <unistd.h>

// Becomes a shell that runs the command. It returns only if that fails.
static int exec_shell(lua_State *L) {
  execl("/bin/sh", "sh", "-c", luaL_checkstring(L, 1), (char *)NULL);
  const char *reason = strerror(errno);
  lua_pushnil(L);
  lua_pushfstring(L, "/bin/sh: %s", reason);
  return 2;
}

void process_register(lua_State *L) {
  lua_pushcfunction(L, exec_shell);
  lua_setfield(L, -2, "exec");
}
