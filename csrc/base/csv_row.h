// One row of CSV, read by libcsv.
#pragma once

#include "base/text.h"

typedef struct {
  Texts cells; // trimmed and unguarded, with "\n" for each line break; none for an empty line
  size_t size, line, line_breaks;
} SheetRow;

typedef struct CsvReader CsvReader;

// Its failures begin with that name of the file, and a line.
CsvReader *csv_reader(Arena *arena, Text name);

// The row that `rest` begins with; a NUL follows `rest`. Fails with INVALID_FILE if its quotes do not pair up.
// If the file `goes_on` after `rest`, a row that may not be all there has the size 0.
SheetRow csv_row(CsvReader *reader, Arena *arena, Text rest, char delimiter, size_t line, bool goes_on);

// Without the spaces around it, those that do not break included.
Text cell_trimmed(Text text);
