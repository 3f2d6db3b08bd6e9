#include "harness.h"

#include "change/import.h"
#include "embedded/write/writer.h"

#include <stdio.h>
#include <unistd.h>

static Store *shop;

static void load_shop(void *arena) {
  static char text[1 << 20];
  FILE *file = fopen("examples/shop/catalog.jsonl", "rb");
  insist(file, "the fuzzers run from the project's folder");
  size_t size = fread(text, 1, sizeof text, file);
  fclose(file);
  shop = store_open_temporary(text_format(arena, "/tmp/vitrine-fuzz-%d", (int)getpid()));
  Writer *writer = writer_try_begin(arena, shop, false);
  Import *import = import_begin(writer_changes(writer), TEXT(""));
  import_add_text(import, (Text){text, size});
  import_read_lines(import, arena, true);
  writer_commit(writer, arena);
}

Store *example_shop(void) {
  if (shop) return shop;
  Arena arena = {0};
  Error error;
  insist(attempt(&error, load_shop, &arena), error.message);
  arena_free(&arena);
  return shop;
}

Text take_part(Text *rest) {
  Text part = {rest->data, strnlen(rest->data, rest->size)};
  *rest = text_after(*rest, MIN(part.size + 1, rest->size));
  return part;
}

void insist(bool condition, const char *what) {
  if (condition) return;
  fprintf(stderr, "%s\n", what);
  abort();
}

typedef struct {
  Arena arena;
  Text input;
} Trial;

static void run(void *context) {
  Trial *trial = context;
  try_input(&trial->arena, trial->input);
}

int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  Trial trial = {.input = {data, size}};
  Error error;
  attempt(&error, run, &trial);
  arena_free(&trial.arena);
  return 0;
}
