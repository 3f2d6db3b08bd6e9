// vitrine.curl: a module of its own, so that a program with only files never loads libcurl.
// lua/vitrine/meta/curl.lua describes it.
#include "http/transfer.h"

#include <lauxlib.h>
#include <lua.h>
#include <stdint.h>
#include <string.h>

#define SESSION "vitrine.curl.session"
#define TRANSFER "vitrine.curl.transfer"

static void *push_zeroed(lua_State *L, size_t size, const char *kind) {
  void *object = memset(lua_newuserdata(L, size), 0, size);
  luaL_getmetatable(L, kind);
  lua_setmetatable(L, -2);
  return object;
}

static int new_session(lua_State *L) {
  push_zeroed(L, sizeof(Session *), SESSION);
  return 1;
}

// It can be used again, with new connections.
static int close_session(lua_State *L) {
  Session **slot = luaL_checkudata(L, 1, SESSION);
  session_release(*slot);
  *slot = NULL;
  return 0;
}

// The value stays on the stack.
static const char *string_field(lua_State *L, const char *name, size_t *size) {
  lua_getfield(L, 2, name);
  return lua_tolstring(L, -1, size);
}

static long milliseconds_field(lua_State *L, const char *name) {
  lua_getfield(L, 2, name);
  lua_Number milliseconds = lua_tonumber(L, -1) * 1000;
  return milliseconds < 1 ? 1 : milliseconds < INT32_MAX ? (long)milliseconds : INT32_MAX;
}

static int start(lua_State *L) {
  Session **slot = luaL_checkudata(L, 1, SESSION);
  luaL_checktype(L, 2, LUA_TTABLE);
  Request request = {.method = string_field(L, "method", NULL),
                     .url = string_field(L, "url", NULL),
                     .headers = string_field(L, "headers", NULL),
                     .username = string_field(L, "username", NULL),
                     .password = string_field(L, "password", NULL),
                     .ca_file = string_field(L, "ca_file", NULL),
                     .signature = string_field(L, "signature", NULL),
                     .connect_timeout = milliseconds_field(L, "connect_timeout")};
  request.body = string_field(L, "body", &request.body_size);
  lua_getfield(L, 2, "gzip");
  request.gzip = lua_toboolean(L, -1);
  lua_getfield(L, 2, "direct");
  request.direct = lua_toboolean(L, -1);
  luaL_argcheck(L, request.method && request.url && request.headers, 2, "a method, a URL and headers expected");

  Transfer *transfer = push_zeroed(L, sizeof(Transfer), TRANSFER);
  if (*slot && session_is_inherited(*slot)) close_session(L);
  if (!*slot) *slot = session_new();
  if (*slot && transfer_start(transfer, *slot, &request)) return 1;
  transfer_end(transfer);
  return luaL_error(L, "not enough memory");
}

static Transfer *check_running(lua_State *L) {
  Transfer *transfer = luaL_checkudata(L, 1, TRANSFER);
  luaL_argcheck(L, transfer->easy && !session_is_inherited(transfer->session), 1, "the transfer has ended");
  return transfer;
}

static int advance_transfer(lua_State *L) {
  lua_pushboolean(L, transfer_poll(check_running(L)));
  return 1;
}

static int finish_transfer(lua_State *L) {
  Transfer *transfer = check_running(L);
  luaL_argcheck(L, transfer->done, 1, "the transfer is not done");
  long status = 0;
  curl_easy_getinfo(transfer->easy, CURLINFO_RESPONSE_CODE, &status);
  lua_pushinteger(L, transfer->result ? 0 : status);
  if (transfer->result)
    lua_pushstring(L, *transfer->error ? transfer->error : curl_easy_strerror(transfer->result));
  else
    lua_pushlstring(L, transfer->received ? transfer->received : "", transfer->received_size);
  lua_pushinteger(L, transfer->sendings);
  transfer_end(transfer);
  return 3;
}

static int wait_for_transfer(lua_State *L) {
  session_wait(check_running(L)->session, (int)(luaL_checknumber(L, 2) * 1000) + 1);
  return 0;
}

static int close_transfer(lua_State *L) {
  transfer_end(luaL_checkudata(L, 1, TRANSFER));
  return 0;
}

static void define(lua_State *L, const char *kind, const luaL_Reg *methods) {
  luaL_newmetatable(L, kind);
  luaL_setfuncs(L, methods, 0);
  lua_pushvalue(L, -1);
  lua_setfield(L, -2, "__index");
  lua_pop(L, 1);
}

__attribute__((visibility("default"))) int luaopen_vitrine_curl(lua_State *L) {
  if (curl_global_init(CURL_GLOBAL_DEFAULT)) return luaL_error(L, "libcurl cannot start");
  define(L, SESSION, (luaL_Reg[]){{"start", start}, {"close", close_session}, {"__gc", close_session}, {0}});
  define(L, TRANSFER,
         (luaL_Reg[]){{"advance", advance_transfer},
                      {"finish", finish_transfer},
                      {"wait", wait_for_transfer},
                      {"close", close_transfer},
                      {"__gc", close_transfer},
                      {0}});
  lua_newtable(L);
  lua_pushcfunction(L, new_session);
  lua_setfield(L, -2, "session");
  return 1;
}
