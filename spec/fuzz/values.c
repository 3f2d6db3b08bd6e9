// A catalog file, with its schemas and values: imported into the example shop and indexed, but never committed.
#include "harness.h"

#include "change/import.h"
#include "embedded/write/writer.h"

void try_input(Arena *arena, Text input) {
  Writer *writer = writer_try_begin(arena, example_shop(), false);
  Import *import = import_begin(writer_changes(writer), TEXT(""));
  import_add_text(import, (Text){input.data, input.size / 2});
  import_read_lines(import, arena, false);
  import_add_text(import, text_after(input, input.size / 2));
  import_read_lines(import, arena, true);
  writer_spill(writer, arena, true);
}
