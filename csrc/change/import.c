#include "change/import.h"

#include "base/limits.h"
#include "change/type_changes.h"

#include <roaring/roaring.h>

Import *import_begin(ChangeSet *set, Text place) {
  *PUSH(set->arena, set->sources) = text_copy(set->arena, place);
  Import *import = NEW(set->arena, Import);
  *import = (Import){.set = set, .arena = arena_child(set->arena), .origin.source = (uint32_t)set->sources.count};
  import->text.arena = import->arena;
  return import;
}

void import_end(Import *import) {
  arena_free(import->arena);
}

static void free_bitmap(void *bitmap) {
  roaring_bitmap_free(bitmap);
}

// A second entity with the same key would silently replace the first.
static void refuse_repeat(Import *import, const TypeChanges *type, int32_t pk) {
  MapEntry *seen = map_entry(import->arena, &import->seen_keys, type->name);
  if (!seen->pointer) {
    void **owned = arena_defer(import->arena, free_bitmap);
    seen->pointer = *owned = roaring_bitmap_create();
    if (!seen->pointer) fail(LIMIT, "out of memory");
  }
  if (roaring_bitmap_add_checked(seen->pointer, (uint32_t)pk)) return;
  const Origin *first = type->origins.items;
  while (first->pk != pk || first->source != import->origin.source) first++;
  Text place = import->set->sources.items[first->source - 1];
  fail(INVALID_ENTITY, "%.*s %d: this key was already given, at %.*s%zu", SHOW(type->name), pk, SHOW(place),
       first->line);
}

typedef struct {
  Import *import;
  Arena *scratch;
  Json *(*make)(Arena *, void *);
  void *context;
} Attempted;

static void take_record(void *context) {
  const Attempted *record = context;
  Import *import = record->import;
  Json *json = record->make(record->scratch, record->context);
  if (json_get(json, "schema")) {
    changes_define(import->set, record->scratch, json);
    import->schemas++;
    return;
  }
  int32_t pk = changes_upsert(import->set, record->scratch, json, &import->origin);
  refuse_repeat(import, type_changes(import->set, json_get(json, "type")->text), pk);
  import->entities++;
}

static noreturn void fail_in(const Import *import, size_t line, const Error *error) {
  Text place = import->set->sources.items[import->origin.source - 1];
  fail(error->code, "%.*s%zu: %s", (int)place.size, place.data, line, error->message);
}

void import_record(Import *import, Arena *scratch, Json *(*make)(Arena *, void *), void *context) {
  Error error;
  import->origin.line++;
  if (!attempt(&error, take_record, &(Attempted){import, scratch, make, context}))
    fail_in(import, import->origin.line--, &error);
}

void import_add_text(Import *import, Text text) {
  Buffer *kept = &import->text;
  kept->size -= import->read;
  if (kept->size) memmove(kept->data, kept->data + import->read, kept->size);
  import->read = 0;
  buffer_text(kept, text);
}

static Json *parse_line(Arena *arena, void *line) {
  const Text *text = line;
  if (text->size > MAX_RECORD_BYTES) fail(LIMIT, "a line may take %d MiB at most", MAX_RECORD_BYTES >> 20);
  return json_parse(arena, *text, INVALID_FILE);
}

static bool is_blank(Text line) {
  for (size_t i = 0; i < line.size; i++)
    if (line.data[i] != ' ' && line.data[i] != '\t' && line.data[i] != '\r') return false;
  return line.size <= MAX_RECORD_BYTES;
}

void import_read_lines(Import *import, Arena *scratch, bool end) {
  static const Text BYTE_ORDER_MARK = {"\xef\xbb\xbf", 3};
  Arena *temporary = arena_child(scratch);
  while (import->read < import->text.size) {
    Text line = text_after(buffer_view(&import->text), import->read);
    const char *line_end = memchr(line.data, '\n', line.size);
    if (!line_end && !end && line.size <= MAX_RECORD_BYTES) return;
    if (line_end) line.size = (size_t)(line_end - line.data);
    size_t taken = line.size + (line_end != NULL);
    if (text_starts_with(line, BYTE_ORDER_MARK)) line = text_after(line, BYTE_ORDER_MARK.size);
    if (is_blank(line))
      import->origin.line++;
    else
      import_record(import, temporary, parse_line, &line);
    import->read += taken;
    arena_reset(temporary);
  }
}
