// A damaged catalog file, with the calls of an export.
#include "binding/file.h"
#include "binding/handle.h"
#include "binding/paths.h"
#include "binding/to_lua.h"
#include "embedded/salvage.h"
#include "migration/old_salvage.h"

#define SALVAGE_KIND "salvage"

typedef struct {
  Salvage *salvage;
  FormatFinder finder;
} Salvaging;

static int open_salvage(Call *call) {
  Handle *handle = handle_new(call);
  const char *path = text_format(&handle->arena, "%s", check_path(call->L, 1));
  Salvaging *salvaging = NEW(&handle->arena, Salvaging);
  salvaging->finder = format_finder(&handle->arena, path);
  salvaging->salvage = salvage_open(&handle->arena, path, &salvaging->finder.verifier);
  if (lua_toboolean(call->L, 2)) salvage_take_only_certain(salvaging->salvage);
  handle_push(call, handle, SALVAGE_KIND, salvaging);
  return 1;
}

static Salvage *use_salvage(Call *call) {
  return ((Salvaging *)handle_use(call, SALVAGE_KIND))->salvage;
}

// That format and the versions in its encoding, or nothing.
static int salvage_older_format(Call *call) {
  const FormatFinder *finder = &((Salvaging *)handle_use(call, SALVAGE_KIND))->finder;
  if (!finder->format || finder->format == FORMAT_VERSION) return 0;
  lua_pushinteger(call->L, (lua_Integer)finder->format);
  push_text(call->L, finder->versions);
  return 2;
}

static int salvage_next_line(Call *call) {
  JsonOutput json = json_output(call->arena);
  return push_line(call, &json, salvage_write_next(use_salvage(call), call->arena, &json.out));
}

static int salvage_last_keys(Call *call) {
  salvage_write_last_keys(use_salvage(call), lua_output(call));
  return 1;
}

static int salvage_found_versions(Call *call) {
  push_text(call->L, salvage_versions(use_salvage(call)));
  return 1;
}

static int salvage_losses(Call *call) {
  salvage_write_losses(use_salvage(call), lua_output(call));
  return 1;
}

void salvage_register(lua_State *L) {
  static const Function functions[] = {{"open_salvage", open_salvage}, {0}};
  static const Function methods[] = {{"next_line", salvage_next_line},       {"last_keys", salvage_last_keys},
                                     {"versions", salvage_found_versions},   {"losses", salvage_losses},
                                     {"older_format", salvage_older_format}, {0}};
  set_functions(L, functions);
  handle_define(L, SALVAGE_KIND, methods);
}
