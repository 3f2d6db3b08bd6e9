// One row of CSV, read by libcsv.
#pragma once

#include "base/text.h"

typedef struct {
  Texts cells; // trimmed and unguarded, with "\n" for each line break; none for an empty line
  size_t size, line_breaks;
} SheetRow;

// The row that `rest` begins with. Fails with INVALID_FILE if its quotes do not pair up.
// If the file `goes_on` after `rest`, a row that may not be all there has the size 0.
SheetRow sheet_row(Arena *arena, Text rest, char delimiter, bool goes_on);

// Without the spaces around it, those that do not break included.
Text sheet_trimmed(Text text);
