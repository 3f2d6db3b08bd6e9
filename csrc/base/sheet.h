// The rows of a CSV text, or the items of an XML feed, which are read twice: all in their order, and then by the codes
// under which they were filed. The rows of a code need not be together. Only their places are held in memory.
#pragma once

#include "base/buffer.h"
#include "base/csv_row.h"
#include "base/map.h"

// Where a row begins. An item's offset is its number.
typedef struct {
  size_t offset, line;
} SheetPlace;

// Rows that have one code and follow each other.
typedef struct SheetRun {
  SheetPlace start;
  size_t end;
  struct SheetRun *next;
  // Of a code's first:
  struct SheetRun *last;
  bool is_taken;
} SheetRun;

typedef struct {
  Arena *arena;
  Text name;
  size_t size;
  SheetRow header;
  SheetPlace body;
  size_t first_width; // of the first row below the header
  Map runs;           // the first of each code
  Texts codes;        // in the file's order

  VECTOR(SheetRow) items; // of XML
  CsvReader *reader;      // or else of CSV, with these:
  char delimiter;
  int descriptor; // of its file, unless the window holds all
  size_t start;   // of the text in the file
  Buffer window;
  size_t window_offset;
} Sheet;

// Failures begin with the name and a line. A file is read from `start`, and may be closed.
Sheet *sheet_of_text(Arena *arena, Text name, Text text);
Sheet *sheet_of_file(Arena *arena, Text name, int descriptor, size_t start, size_t size);

// Fails unless it is UTF-8. The message names the encoding that it was taken to have.
void sheet_check_text(Sheet *sheet, const char *encoding);

// Where the first row begins.
SheetPlace sheet_top(Sheet *sheet);

// Reads any row, and moves the place past it. The place is not the end.
SheetRow sheet_read(Sheet *sheet, Arena *arena, SheetPlace *place);

// Makes the row that begins in that line the header.
void sheet_set_header(Sheet *sheet, size_t line);

// The same for a row with data, or one of size 0 at the end. It passes over empty rows, and the header where joined
// files repeat it. It refuses a row whose cells would be shifted or lost. It resets the arena.
SheetRow sheet_next(Sheet *sheet, Arena *arena, SheetPlace *place);

// Files a row that `sheet_next` has given, and that has left the place at `end`.
void sheet_file(Sheet *sheet, Text code, const SheetRow *row, size_t end);

static inline Text row_cell(const SheetRow *row, size_t column) {
  return column < row->cells.count ? row->cells.items[column] : TEXT("");
}
