// A feed for Google Merchant Center in RSS or Atom, as a sheet: an item is a row, and its elements are the cells.
#pragma once

#include "base/sheet.h"

// Any other XML fails with INVALID_FILE. `encoding` overrules the document's own.
Sheet *sheet_of_feed(Arena *arena, Text name, Text document, const char *encoding);
