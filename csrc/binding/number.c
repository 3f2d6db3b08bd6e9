#include "binding/number.h"

#include "base/decimal.h"
#include "model/value.h"

#include <float.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>

enum { DOUBLE_BYTES = 32 };

// os.setlocale can make the decimal point a comma.
static locale_t plain_locale;

__attribute__((constructor)) static void open_locale(void) {
  plain_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
}

static Text format_double(double number, char room[DOUBLE_BYTES]) {
  locale_t former = uselocale(plain_locale);
  for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
    snprintf(room, DOUBLE_BYTES, "%.*g", digits, number);
    if (strtod(room, NULL) == number) break;
  }
  uselocale(former);
  return text_of(room);
}

Text number_text(Call *call, int index) {
  char *room = arena_alloc(call->arena, DOUBLE_BYTES);
#if LUA_VERSION_NUM >= 503
  if (lua_isinteger(call->L, index)) return decimal_format(lua_tointeger(call->L, index), 0, room);
#endif
  double number = lua_tonumber(call->L, index);
  if (!isfinite(number)) return (Text){0};
  bool is_integer = fabs(number) <= (double)MAX_SAFE_INTEGER && number == (double)(int64_t)number;
  return is_integer ? decimal_format((int64_t)number, 0, room) : format_double(number, room);
}

// Without the sign, the point, the exponent and the zeros at either end.
static Text significant_digits(Arena *arena, Text text) {
  char *digits = arena_alloc(arena, text.size);
  size_t count = 0;
  for (size_t i = 0; i < text.size && (text.data[i] | 0x20) != 'e'; i++)
    if (is_digit(text.data[i]) && (count || text.data[i] != '0')) digits[count++] = text.data[i];
  while (count && digits[count - 1] == '0') count--;
  return (Text){digits, count};
}

void push_number_text(Call *call, Text text) {
  lua_State *L = call->L;
  Rounded whole;
  Wide highest = LUA_VERSION_NUM >= 503 ? INT64_MAX : MAX_SAFE_INTEGER;
  if (decimal_parse(text, 0, &whole) && !whole.inexact && whole.floor <= highest && whole.floor >= -highest) {
    push_integer(L, (int64_t)whole.floor);
    return;
  }
  char *terminated = memcpy(arena_zeroed(call->arena, text.size + 1), text.data, text.size);
  double number = strtod_l(terminated, NULL, plain_locale);
  char room[DOUBLE_BYTES];
  if (text_equal(significant_digits(call->arena, text), significant_digits(call->arena, format_double(number, room)))) {
    lua_pushnumber(L, number);
    return;
  }
  lua_createtable(L, 1, 0);
  push_text(L, text);
  lua_rawseti(L, -2, 1);
  luaL_getmetatable(L, EXACT_NUMBER);
  lua_setmetatable(L, -2);
}
