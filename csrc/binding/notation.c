#include "binding/notation.h"

#include "base/notation.h"
#include "binding/from_lua.h"
#include "binding/handle.h"

#define NOTATION_KIND "notation"

// { units =, mark =, has_decimal_points =, zone = }
static int new_notation(Call *call) {
  Handle *handle = handle_new(call);
  Notation *notation = NEW(&handle->arena, Notation);
  const Json *json = json_from_lua(call, 1, INVALID_FILE), *units = json_get(json, "units");
  const Json *mark = json_get(json, "mark"), *points = json_get(json, "has_decimal_points"),
             *zone = json_get(json, "zone");
  EACH_CHILD(unit, units) {
    Text copy = text_copy(&handle->arena, unit->text);
    *PUSH(&handle->arena, notation->units) = copy;
  }
  if (mark) notation->mark = mark->text.data[0];
  if (zone) notation->zone = text_format(&handle->arena, "%.*s", SHOW(zone->text));
  notation->is_decimal[0] = points && points->kind == JSON_TRUE;
  handle_push(call, handle, NOTATION_KIND, notation);
  return 1;
}

static int learn_number(Call *call) {
  notation_learn_number(handle_use(call, NOTATION_KIND), call->arena, check_text(call->L, 2));
  return 0;
}

static int learn_date(Call *call) {
  notation_learn_date(handle_use(call, NOTATION_KIND), check_text(call->L, 2));
  return 0;
}

// The value; or nil, the cause, and one meaning if there are two.
static int push_reading(lua_State *L, CellReading reading) {
  if (!reading.cause) {
    push_text(L, reading.value);
    return 1;
  }
  lua_pushnil(L);
  lua_pushstring(L, reading.cause);
  if (reading.either.size) push_text(L, reading.either);
  return reading.either.size ? 3 : 2;
}

static int read_number(Call *call) {
  return push_reading(call->L, notation_number(handle_use(call, NOTATION_KIND), call->arena, check_text(call->L, 2)));
}

// (cell, is_end)
static int read_moment(Call *call) {
  lua_State *L = call->L;
  return push_reading(
      L, notation_moment(handle_use(call, NOTATION_KIND), call->arena, check_text(L, 2), lua_toboolean(L, 3)));
}

static int is_zone(Call *call) {
  lua_pushboolean(call->L, zone_offset(luaL_checkstring(call->L, 1), 0, &(int64_t){0}));
  return 1;
}

void notation_register(lua_State *L) {
  static const Function functions[] = {{"notation", new_notation}, {"is_zone", is_zone}, {0}};
  static const Function methods[] = {
      {"learn_number", learn_number}, {"learn_date", learn_date}, {"number", read_number}, {"moment", read_moment}, {0},
  };
  set_functions(L, functions);
  handle_define(L, NOTATION_KIND, methods);
}
