#include "binding/system.h"

#include "base/terminal.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/ioctl.h>
#include <sys/random.h>
#include <time.h>
#include <unistd.h>

enum { NANOSECONDS = 1000000000, USUAL_COLUMNS = 80, LONGEST_SLEEP = 3600, BALLAST_BYTES = 4 << 20 };

static int push_time(lua_State *L, clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  lua_pushnumber(L, (double)now.tv_sec + (double)now.tv_nsec / NANOSECONDS);
  return 1;
}

static int system_clock(lua_State *L) {
  return push_time(L, CLOCK_MONOTONIC);
}

static int wall_clock(lua_State *L) {
  return push_time(L, CLOCK_REALTIME);
}

static int system_sleep(lua_State *L) {
  double seconds = luaL_checknumber(L, 1);
  luaL_argcheck(L, seconds >= 0 && seconds <= LONGEST_SLEEP, 1, "seconds expected");
  int64_t nanoseconds = (int64_t)(seconds * NANOSECONDS);
  nanosleep(&(struct timespec){nanoseconds / NANOSECONDS, nanoseconds % NANOSECONDS}, NULL);
  return 0;
}

// nginx takes `coroutine.isyieldable` away.
static int is_yieldable(lua_State *L) {
  lua_pushboolean(L, lua_isyieldable(L));
  return 1;
}

// What standard input has now, waiting only if it has nothing. "" at its end.
static int read_input(lua_State *L) {
  char block[1 << 14];
  ssize_t size = read(STDIN_FILENO, block, sizeof block);
  if (size >= 0)
    lua_pushlstring(L, block, (size_t)size);
  else
    lua_pushnil(L);
  lua_pushstring(L, size >= 0 ? NULL : strerror(errno));
  return 2;
}

// Lua's `setvbuf` gives no buffer, and glibc then ignores the size. Before anything is written.
static int buffer_output(lua_State *L) {
  (void)L;
  static char buffer[1 << 17];
  setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
  return 0;
}

static int push_hex(lua_State *L, uint64_t number) {
  char digits[17];
  snprintf(digits, sizeof digits, "%016" PRIx64, number);
  lua_pushstring(L, digits);
  return 1;
}

static int random_token(lua_State *L) {
  uint64_t number;
  if (getrandom(&number, sizeof number, 0) != sizeof number) return luaL_error(L, "getrandom: %s", strerror(errno));
  return push_hex(L, number);
}

static int digest(lua_State *L) {
  return push_hex(L, text_hash(check_text(L, 1)));
}

// Nothing unless the descriptor is a terminal.
static int terminal_width(lua_State *L) {
  struct winsize size;
  if (ioctl((int)luaL_checkinteger(L, 1), TIOCGWINSZ, &size))
    lua_pushnil(L);
  else
    lua_pushinteger(L, size.ws_col ? size.ws_col : USUAL_COLUMNS);
  return 1;
}

static int width_of_text(lua_State *L) {
  lua_pushinteger(L, (lua_Integer)terminal_columns(check_text(L, 1)));
  return 1;
}

static int escape_text(Call *call) {
  push_text(call->L, terminal_escape(call->arena, check_text(call->L, 1)));
  return 1;
}

// Memory that is never touched. It tells the collector what the object that keeps it costs elsewhere.
static int ballast(lua_State *L) {
  lua_newuserdata(L, BALLAST_BYTES);
  return 1;
}

// A handler for nginx to call (finally.lua).
static void raise_flag(void *flag) {
  *(bool *)flag = true;
}

void system_register(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"clock", system_clock},
      {"wall_clock", wall_clock},
      {"sleep", system_sleep},
      {"is_yieldable", is_yieldable},
      {"random_token", random_token},
      {"digest", digest},
      {"read_input", read_input},
      {"buffer_output", buffer_output},
      {"terminal_width", terminal_width},
      {"text_width", width_of_text},
      {"ballast", ballast},
      {NULL, NULL},
  };
  luaL_setfuncs(L, functions, 0);
  lua_pushlightuserdata(L, (void *)raise_flag);
  lua_setfield(L, -2, "raise_flag");
  static const Function with_arena[] = {{"escape_text", escape_text}, {0}};
  set_functions(L, with_arena);
}
