#include "binding/sheet_rows.h"

#include "base/encoding.h"
#include "base/feed_sheet.h"
#include "binding/handle.h"
#include "binding/number.h"

#include <lualib.h>
#include <stdio.h>

#define SHEET_KIND "sheet"

enum { MOST_CELLS_REMEMBERED = 10000 };

// With the row `above` on top of the stack, the cells that repeat it need not be made again.
static void push_row(lua_State *L, const SheetRow *row, size_t width, const SheetRow *above) {
  lua_createtable(L, (int)width, 1);
  lua_pushliteral(L, ""); // half of an export's cells
  for (size_t i = 0; i < width; i++) {
    Text cell = row_cell(row, i);
    if (!cell.size)
      lua_pushvalue(L, -1);
    else if (above && text_equal(cell, row_cell(above, i)))
      lua_rawgeti(L, -3, (int)i + 1);
    else
      push_text(L, cell);
    lua_rawseti(L, -3, (int)i + 1);
  }
  lua_pop(L, 1);
  push_integer(L, (int64_t)row->line);
  lua_setfield(L, -2, "line");
}

// (name, file, start, size)
static int open_file(Call *call) {
  lua_State *L = call->L;
  Handle *handle = handle_new(call);
  int descriptor = fileno(*(FILE **)luaL_checkudata(L, 2, LUA_FILEHANDLE));
  Sheet *sheet = sheet_of_file(&handle->arena, check_text(L, 1), descriptor, (size_t)luaL_checkinteger(L, 3),
                               (size_t)luaL_checkinteger(L, 4));
  sheet_check_text(sheet, "UTF-8");
  handle_push(call, handle, SHEET_KIND, sheet);
  return 1;
}

// (name, text), of a text that has been decoded, or those of a file.
static int open_sheet(Call *call) {
  if (lua_type(call->L, 2) != LUA_TSTRING) return open_file(call);
  Handle *handle = handle_new(call);
  handle_push(call, handle, SHEET_KIND, sheet_of_text(&handle->arena, check_text(call->L, 1), check_text(call->L, 2)));
  return 1;
}

// (name, bytes, encoding) gives the text in UTF-8, or fails with the line that is not in that encoding.
static int decode(Call *call) {
  const char *encoding = luaL_optstring(call->L, 3, "UTF-8");
  Decoded decoded = text_decode(call->arena, check_text(call->L, 2), encoding);
  if (!decoded.is_whole || memchr(decoded.text.data, 0, decoded.text.size)) {
    Sheet *sheet = sheet_of_text(call->arena, check_text(call->L, 1), decoded.text);
    sheet->window.size = ++sheet->size; // the NUL after it stands for what did not decode
    sheet->window.data[sheet->size] = '\0';
    sheet_check_text(sheet, encoding);
  }
  push_text(call->L, decoded.text);
  return 1;
}

// (name, document, encoding) also gives the header.
static int open_feed(Call *call) {
  lua_State *L = call->L;
  Handle *handle = handle_new(call);
  Sheet *sheet = sheet_of_feed(&handle->arena, check_text(L, 1), check_text(L, 2), luaL_optstring(L, 3, NULL));
  handle_push(call, handle, SHEET_KIND, sheet);
  push_row(L, &sheet->header, sheet->header.cells.count, NULL);
  return 2;
}

static Sheet *use_with_delimiter(Call *call) {
  Sheet *sheet = handle_use(call, SHEET_KIND);
  luaL_argcheck(call->L, sheet->reader, 1, "XML has no delimiter");
  sheet->delimiter = *luaL_checkstring(call->L, 2);
  return sheet;
}

typedef struct {
  Call *call;
  Sheet *sheet;
} Top;

static void push_top_rows(void *context) {
  const Top *top = context;
  size_t lines = (size_t)luaL_checkinteger(top->call->L, 3);
  SheetPlace place = sheet_top(top->sheet);
  for (int count = 1; place.line <= lines && place.offset < top->sheet->size; count++) {
    SheetRow row = sheet_read(top->sheet, top->call->arena, &place);
    push_row(top->call->L, &row, row.cells.count, NULL);
    lua_rawseti(top->call->L, -2, count);
  }
}

// (delimiter, lines) gives the rows that begin in so many lines, up to one that cannot be read. If that is past a
// limit, the message follows.
static int top_rows(Call *call) {
  Top top = {call, use_with_delimiter(call)};
  Error error;
  lua_newtable(call->L);
  if (attempt(&error, push_top_rows, &top) || error.code != LIMIT) return 1;
  lua_pushstring(call->L, error.message);
  return 2;
}

// (delimiter, line)
static int set_header(Call *call) {
  sheet_set_header(use_with_delimiter(call), (size_t)luaL_checkinteger(call->L, 3));
  lua_pushboolean(call->L, true);
  return 1;
}

enum { LEARNERS = 2, CODE_OF, KEY_COLUMN };

typedef struct {
  size_t column;
  Map seen;
} Lesson;

typedef VECTOR(Lesson) Lessons;

static void learn_from(Call *call, Lessons *lessons, const SheetRow *row) {
  lua_State *L = call->L;
  for (size_t i = lessons->count; i--;) {
    Lesson *lesson = &lessons->items[i];
    Text cell = row_cell(row, lesson->column);
    if (!cell.size || map_find(&lesson->seen, cell)) continue;
    if (lesson->seen.count < MOST_CELLS_REMEMBERED) map_entry(call->arena, &lesson->seen, cell);
    lua_rawgeti(L, LEARNERS, (int)lesson->column + 1);
    push_text(L, cell);
    lua_call(L, 1, 1);
    if (lua_toboolean(L, -1)) *lesson = lessons->items[--lessons->count];
    lua_pop(L, 1);
  }
}

// (learners, code_of, key_column) passes over all rows.
// `learners[column](cell)` gets the cells of a column that are not blank, few of them twice, until it returns true.
// `code_of(row)` gives the code to file a row under, if any. It is not asked while the key column stays the same.
// Gives how many codes there are.
static int first_pass(Call *call) {
  lua_State *L = call->L;
  Sheet *sheet = handle_use(call, SHEET_KIND);
  luaL_checktype(L, LEARNERS, LUA_TTABLE);
  size_t width = sheet->header.cells.count, key_column = (size_t)luaL_optinteger(L, KEY_COLUMN, 0);
  Lessons lessons = {0};
  for (size_t column = 0; column < width; column++, lua_pop(L, 1)) {
    lua_rawgeti(L, LEARNERS, (int)column + 1);
    if (lua_isfunction(L, -1)) *PUSH(call->arena, lessons) = (Lesson){.column = column};
  }
  lua_settop(L, KEY_COLUMN);
  lua_pushnil(L); // the last code
  Arena *scratch = arena_child(call->arena);
  Buffer key = {.arena = call->arena};
  SheetPlace place = sheet->body;
  bool files_rows = !lua_isnil(L, CODE_OF);
  while (files_rows || lessons.count) {
    SheetRow row = sheet_next(sheet, scratch, &place);
    if (!row.size) break;
    learn_from(call, &lessons, &row);
    if (files_rows && !(key.size && text_equal(row_cell(&row, key_column - 1), buffer_view(&key)))) {
      key.size = 0;
      if (key_column) buffer_text(&key, row_cell(&row, key_column - 1));
      lua_settop(L, KEY_COLUMN);
      lua_pushvalue(L, CODE_OF);
      push_row(L, &row, width, NULL);
      lua_call(L, 1, 1);
    }
    if (lua_toboolean(L, -1)) sheet_file(sheet, check_text(L, -1), &row, place.offset);
  }
  push_integer(L, (int64_t)sheet->codes.count);
  return 1;
}

// (position) gives a code, or nil past the last. Lua would be slower to make each cell if it held them all.
static int code_at(Call *call) {
  const Sheet *sheet = handle_use(call, SHEET_KIND);
  size_t index = (size_t)luaL_checkinteger(call->L, 2) - 1;
  if (index < sheet->codes.count)
    push_text(call->L, sheet->codes.items[index]);
  else
    lua_pushnil(call->L);
  return 1;
}

// (code, takes) gives the rows that were filed under a code, and may note that they have been taken.
static int rows_of(Call *call) {
  Sheet *sheet = handle_use(call, SHEET_KIND);
  SheetRun *first = map_pointer(map_find(&sheet->runs, check_text(call->L, 2)));
  if (first) first->is_taken |= lua_toboolean(call->L, 3);
  VECTOR(SheetRow) rows = {0};
  for (const SheetRun *run = first; run; run = run->next)
    for (SheetPlace place = run->start; place.offset < run->end;) {
      SheetRow row = sheet_read(sheet, call->arena, &place);
      *PUSH(call->arena, rows) = row;
    }
  lua_createtable(call->L, (int)rows.count, 0);
  lua_pushnil(call->L);
  EACH(row, rows) {
    push_row(call->L, row, sheet->header.cells.count, row > rows.items ? row - 1 : NULL);
    lua_copy(call->L, -1, -2);
    lua_rawseti(call->L, -3, (int)(row - rows.items) + 1);
  }
  lua_pop(call->L, 1);
  return 1;
}

// (code) gives whether it has rows, and whether they have been taken.
static int has_code(Call *call) {
  const Sheet *sheet = handle_use(call, SHEET_KIND);
  const SheetRun *first = map_pointer(map_find(&sheet->runs, check_text(call->L, 2)));
  lua_pushboolean(call->L, first != NULL);
  lua_pushboolean(call->L, first && first->is_taken);
  return 2;
}

void sheet_rows_register(lua_State *L) {
  static const Function functions[] = {{"sheet", open_sheet}, {"feed_sheet", open_feed}, {"to_utf8", decode}, {0}};
  static const Function methods[] = {
      {"top_rows", top_rows},
      {"set_header", set_header},
      {"first_pass", first_pass},
      {"rows", rows_of},
      {"has", has_code},
      {"code", code_at},
      {0},
  };
  set_functions(L, functions);
  handle_define(L, SHEET_KIND, methods);
}
