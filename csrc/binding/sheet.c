#include "binding/sheet.h"

#include "analysis/html.h"
#include "base/csv_row.h"
#include "base/encoding.h"
#include "base/moment.h"
#include "binding/commit.h"
#include "binding/number.h"
#include "binding/sheet_rows.h"
#include "binding/writing_merge.h"

#include <unicode/ucal.h>
#include <unicode/uchar.h>
#include <unicode/ucurr.h>
#include <unicode/ustring.h>

// split(text, separators) gives the parts between any of those bytes, trimmed, and without the blank ones.
static int split(Call *call) {
  lua_State *L = call->L;
  Text rest = check_text(L, 1);
  const char *separators = luaL_checkstring(L, 2);
  lua_createtable(L, 2, 0);
  for (int count = 0; rest.size;) {
    size_t size = strcspn(rest.data, separators); // a string of Lua's ends with a NUL
    Text part = cell_trimmed((Text){rest.data, size});
    if (part.size) {
      push_text(L, part);
      lua_rawseti(L, -2, ++count);
    }
    rest = text_after(rest, MIN(size + 1, rest.size));
  }
  return 1;
}

// to_utf8(bytes, encoding) gives what did decode, and whether that is all.
static int to_utf8(Call *call) {
  Decoded decoded = text_decode(call->arena, check_text(call->L, 1), luaL_checkstring(call->L, 2));
  push_text(call->L, decoded.text);
  lua_pushboolean(call->L, decoded.is_whole);
  return 2;
}

// How many leading bytes are UTF-8.
static int valid_size(Call *call) {
  push_integer(call->L, (int64_t)text_valid_size(check_text(call->L, 1)));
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

// zone_offset(zone, seconds) gives how many seconds the zone's clocks are ahead of UTC when they show that time, or nil
// if there is no such zone.
static int zone_offset(Call *call) {
  enum { LONGEST_NAME = 64 };
  UChar zone[LONGEST_NAME + 1] = {0}, canonical[LONGEST_NAME];
  u_uastrncpy(zone, luaL_checkstring(call->L, 1), LONGEST_NAME);
  UDate shown = luaL_checknumber(call->L, 2) * 1000;
  UErrorCode status = U_ZERO_ERROR;
  UBool is_system_zone;
  int32_t standard = 0, summer = 0;
  ucal_getCanonicalTimeZoneID(zone, -1, canonical, LONGEST_NAME, &is_system_zone, &status);
  UCalendar *calendar = ucal_open(zone, -1, "", UCAL_GREGORIAN, &status);
  ucal_setMillis(calendar, shown, &status);
  if (calendar)
    ucal_getTimeZoneOffsetFromLocal(calendar, UCAL_TZ_LOCAL_FORMER, UCAL_TZ_LOCAL_LATTER, &standard, &summer, &status);
  ucal_close(calendar);
  if (U_FAILURE(status))
    lua_pushnil(call->L);
  else
    push_integer(call->L, (standard + summer) / 1000);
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
      {"to_utf8", to_utf8},
      {"valid_size", valid_size},
      {"without_signs", without_signs},
      {"seconds", seconds},
      {"html_text", text_of_html},
      {"split", split},
      {"fold", fold},
      {"currency", currency},
      {"zone_offset", zone_offset},
      {0},
  };
  set_functions(L, functions);
  sheet_rows_register(L);
  scope_register(L);
}
