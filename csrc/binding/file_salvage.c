// A damaged catalog file, with the calls of an export.
#include "binding/file.h"
#include "binding/handle.h"
#include "binding/to_lua.h"
#include "embedded/salvage.h"

#define SALVAGE_KIND "salvage"

static int open_salvage(Call *call) {
  Handle *handle = handle_new(call);
  handle_push(call, handle, SALVAGE_KIND, salvage_open(&handle->arena, check_path(call->L, 1), NULL));
  return 1;
}

static int salvage_next_line(Call *call) {
  JsonOutput json = json_output(call->arena);
  return push_line(call, &json, salvage_write_next(handle_use(call, SALVAGE_KIND), call->arena, &json.out));
}

static int salvage_last_keys(Call *call) {
  salvage_write_last_keys(handle_use(call, SALVAGE_KIND), lua_output(call));
  return 1;
}

static int salvage_found_versions(Call *call) {
  push_text(call->L, salvage_versions(handle_use(call, SALVAGE_KIND)));
  return 1;
}

static int salvage_losses(Call *call) {
  salvage_write_losses(handle_use(call, SALVAGE_KIND), lua_output(call));
  return 1;
}

void salvage_register(lua_State *L) {
  static const Function functions[] = {{"open_salvage", open_salvage}, {0}};
  static const Function methods[] = {{"next_line", salvage_next_line},
                                     {"last_keys", salvage_last_keys},
                                     {"versions", salvage_found_versions},
                                     {"losses", salvage_losses},
                                     {0}};
  set_functions(L, functions);
  handle_define(L, SALVAGE_KIND, methods);
}
