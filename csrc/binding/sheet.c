#include "binding/sheet.h"

#include "base/encoding.h"
#include "base/sheet.h"
#include "binding/number.h"

#include <unicode/ucurr.h>
#include <unicode/ustring.h>

// sheet_row(text, offset, delimiter) gives { cell, ..., size =, line_breaks = }.
static int read_row(Call *call) {
  lua_State *L = call->L;
  Text text = check_text(L, 1);
  size_t offset = (size_t)luaL_checkinteger(L, 2);
  SheetRow row = sheet_row(call->arena, text_after(text, MIN(offset, text.size)), *luaL_checkstring(L, 3));
  lua_createtable(L, (int)row.cells.count, 4);
  for (size_t i = 0; i < row.cells.count; i++) {
    push_text(L, row.cells.items[i]);
    lua_rawseti(L, -2, (int)i + 1);
  }
  push_integer(L, (int64_t)row.size);
  lua_setfield(L, -2, "size");
  push_integer(L, (int64_t)row.line_breaks);
  lua_setfield(L, -2, "line_breaks");
  return 1;
}

// to_utf8(bytes, encoding) gives what did decode, and whether that is all.
static int to_utf8(Call *call) {
  Decoded decoded = text_decode(call->arena, check_text(call->L, 1), luaL_checkstring(call->L, 2));
  push_text(call->L, decoded.text);
  lua_pushboolean(call->L, decoded.is_whole);
  return 2;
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
      {"sheet_row", read_row}, {"to_utf8", to_utf8}, {"fold", fold}, {"currency", currency}, {0}};
  set_functions(L, functions);
}
