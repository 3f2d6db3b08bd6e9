// A file of an older format, for vitrine.migration.
#include "migration/old_file.h"
#include "binding/file.h"
#include "binding/handle.h"
#include "binding/to_lua.h"

#define OLD_FILE_KIND "old file"

int old_file_push(Call *call, Store *store) {
  Handle *handle = handle_new(call);
  OldFile *file = old_file_open(&handle->arena, store);
  if (file)
    handle_push(call, handle, OLD_FILE_KIND, file);
  else
    lua_pushboolean(call->L, false);
  return 1;
}

static OldFile *use_old_file(Call *call) {
  OldFile *file = handle_use(call, OLD_FILE_KIND);
  old_file_go_on(call->arena, file);
  return file;
}

static int describe(Call *call) {
  old_file_describe(use_old_file(call), lua_output(call));
  return 1;
}

static int next_line(Call *call) {
  JsonOutput json = json_output(call->arena);
  return push_line(call, &json, old_file_write_next(use_old_file(call), call->arena, &json.out));
}

void old_file_register(lua_State *L) {
  static const Function methods[] = {{"describe", describe}, {"next_line", next_line}, {0}};
  handle_define(L, OLD_FILE_KIND, methods);
}
