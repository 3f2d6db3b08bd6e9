#include "binding/sheet.h"

#include "analysis/html.h"
#include "base/csv_row.h"
#include "base/encoding.h"
#include "base/moment.h"
#include "binding/commit.h"
#include "binding/number.h"

#include <unicode/uchar.h>
#include <unicode/ucurr.h>
#include <unicode/ustring.h>

// split(text, separators, are_escaped) gives the parts between any of those bytes, trimmed, and without the blank ones.
// If they `are_escaped`, a backslash makes the separator after it a plain character.
static int split(Call *call) {
  lua_State *L = call->L;
  Text rest = check_text(L, 1);
  const char *separators = luaL_checkstring(L, 2);
  bool are_escaped = lua_toboolean(L, 3);
  Buffer part = {.arena = call->arena};
  lua_createtable(L, 2, 0);
  for (int count = 0; rest.size;) {
    size_t size = strcspn(rest.data, separators); // a string of Lua's ends with a NUL
    bool is_escaped = are_escaped && size && size < rest.size && rest.data[size - 1] == '\\';
    buffer_add(&part, rest.data, size - is_escaped);
    if (is_escaped) buffer_byte(&part, rest.data[size]);
    rest = text_after(rest, MIN(size + 1, rest.size));
    if (is_escaped && rest.size) continue;
    Text trimmed = cell_trimmed(buffer_view(&part));
    part.size = 0;
    if (!trimmed.size) continue;
    push_text(L, trimmed);
    lua_rawseti(L, -2, ++count);
  }
  return 1;
}

// How many leading bytes are UTF-8.
static int valid_size(Call *call) {
  push_integer(call->L, (int64_t)text_valid_size(check_text(call->L, 1)));
  return 1;
}

// plain(name, separator) gives the words of a name without letter case and ASCII's punctuation, with spaces or that
// separator between them.
static int plain(Call *call) {
  Text folded = text_fold(call->arena, check_text(call->L, 1));
  const char *separator = luaL_optstring(call->L, 2, " ");
  Buffer words = {.arena = call->arena};
  bool follows_gap = false;
  for (size_t i = 0; i < folded.size; i++) {
    char byte = folded.data[i];
    bool is_kept = is_letter(byte) || is_digit(byte) || (uint8_t)byte >= 0x80;
    if (is_kept && follows_gap && words.size) buffer_text(&words, text_of(separator));
    if (is_kept) buffer_byte(&words, byte);
    follows_gap = !is_kept;
  }
  push_text(call->L, buffer_view(&words));
  return 1;
}

// The text with a space for each character that is no letter, accent or digit.
static int without_signs(Call *call) {
  Text text = check_text(call->L, 1);
  Buffer kept = {.arena = call->arena};
  for (size_t at = 0, start = 0; at < text.size; start = at) {
    int32_t character = text_next_character(text, &at);
    bool is_kept = character >= 0 && U_GET_GC_MASK(character) & (U_GC_L_MASK | U_GC_M_MASK | U_GC_N_MASK);
    buffer_text(&kept, is_kept ? (Text){text.data + start, at - start} : TEXT(" "));
  }
  push_text(call->L, buffer_view(&kept));
  return 1;
}

// The seconds since 1970 of a datetime, or nil if it is none. Without an argument, those of a query's "now".
static int seconds(Call *call) {
  Moment moment = {MOMENT_DATETIME, .milliseconds = environment_of(call).now};
  if (!lua_isnone(call->L, 1) && !(moment_parse(check_text(call->L, 1), &moment) && moment.kind == MOMENT_DATETIME))
    lua_pushnil(call->L);
  else
    push_integer(call->L, moment.milliseconds / 1000);
  return 1;
}

static int text_of_html(Call *call) {
  push_text(call->L, html_text(call->arena, check_text(call->L, 1)));
  return 1;
}

static int fold(Call *call) {
  push_text(call->L, text_fold(call->arena, check_text(call->L, 1)));
  return 1;
}

// The sign of a currency, and its decimal places.
static int currency(Call *call) {
  UChar code[4] = {0};
  u_uastrncpy(code, luaL_checkstring(call->L, 1), 3);
  UErrorCode status = U_ZERO_ERROR;
  int32_t size = 0;
  char sign[64] = "";
  const UChar *name = ucurr_getName(code, "en", UCURR_NARROW_SYMBOL_NAME, NULL, &size, &status);
  u_strToUTF8(sign, sizeof sign - 1, NULL, name, size, &status);
  lua_pushstring(call->L, sign);
  lua_pushinteger(call->L, ucurr_getDefaultFractionDigits(code, &status));
  return 2;
}

void sheet_register(lua_State *L) {
  static const Function functions[] = {
      {"plain", plain},     {"valid_size", valid_size},  {"without_signs", without_signs},
      {"seconds", seconds}, {"html_text", text_of_html}, {"split", split},
      {"fold", fold},       {"currency", currency},      {0},
  };
  set_functions(L, functions);
}
