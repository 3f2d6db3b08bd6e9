#include "change/import.h"

#include "base/limits.h"
#include "base/portable_bitmap.h"
#include "change/type_changes.h"

#include <stdio.h>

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

// A second entity with the same key would silently replace the first.
static void refuse_repeat(Import *import, const TypeChanges *type, int32_t pk) {
  MapEntry *seen = map_entry(import->arena, &import->seen_keys, type->name);
  if (!seen->pointer) seen->pointer = bitmap_in(import->arena);
  bitmap_need_room(seen->pointer, 0);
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
  int32_t pk;
} Attempted;

static void take_entity(void *context) {
  Attempted *entity = context;
  Json *json = entity->make(entity->scratch, entity->context);
  entity->pk = changes_upsert(entity->import->set, entity->scratch, json, &entity->import->origin);
}

static void write_split(const Import *import, const Json *json) {
  open_object(import->split, NO_KEY);
  import->split->integer(import->split, TEXT("line"), (int64_t)import->origin.line);
  write_json(import->split, TEXT("record"), json);
  close_object(import->split);
}

static void take_record(void *context) {
  const Attempted *record = context;
  Import *import = record->import;
  Json *json = record->make(record->scratch, record->context);
  import->set->is_copy = import->is_copy;
  if (import->split && json->kind == JSON_OBJECT) {
    write_split(import, json);
    return;
  }
  if (json_get(json, "schema")) {
    if (import->is_copy)
      changes_redefine(import->set, record->scratch, json, NULL);
    else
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
  if (!attempt(&error, take_record, &(Attempted){import, scratch, make, context, 0}))
    fail_in(import, import->origin.line--, &error);
}

int32_t import_entity(Import *import, Arena *scratch, size_t line, Json *(*make)(Arena *, void *), void *context) {
  Error error;
  Attempted entity = {import, scratch, make, context, 0};
  size_t lines_read = import->origin.line;
  import->origin.line = line;
  bool is_taken = attempt(&error, take_entity, &entity);
  import->origin.line = lines_read;
  if (!is_taken) fail_in(import, line, &error);
  return entity.pk;
}

void import_add_text(Import *import, Text text) {
  Buffer *kept = &import->text;
  kept->size -= import->read;
  if (kept->size) memmove(kept->data, kept->data + import->read, kept->size);
  import->read = 0;
  buffer_text(kept, text);
}

static Json *parse_copied_line(Arena *arena, void *line) {
  const Text *text = line;
  size_t valid = text_valid_size(*text);
  if (valid < text->size) fail(INVALID_FILE, "byte %zu is not UTF-8; name the encoding with --encoding", valid + 1);
  return json_parse(arena, *text, INVALID_FILE);
}

static Json *parse_line(Arena *arena, void *line) {
  const Text *text = line;
  size_t size = text->size - (text->data[text->size - 1] == '\r');
  if (size > MAX_RECORD_BYTES) fail(LIMIT, "a record may take %d MiB at most", MAX_RECORD_BYTES >> 20);
  return parse_copied_line(arena, line);
}

static bool is_blank(Text line) {
  for (size_t i = 0; i < line.size; i++)
    if (line.data[i] != ' ' && line.data[i] != '\t' && line.data[i] != '\r') return false;
  return line.size <= MAX_RECORD_BYTES;
}

// The size of the next line, and how much to pass over after it. False if it is not all there yet.
static bool find_line(Text rest, bool end, size_t *size, size_t *gap) {
  const char *line_end = memchr(rest.data, '\n', rest.size);
  if (!line_end) line_end = memmem(rest.data, rest.size, "\r{", 2);
  *size = line_end ? (size_t)(line_end - rest.data) : rest.size;
  *gap = line_end != NULL;
  return line_end || end || rest.size > MAX_RECORD_BYTES + 1;
}

static bool read_line(Import *import, Arena *scratch, Text rest, bool end) {
  size_t size, gap;
  if (!find_line(rest, end, &size, &gap)) return false;
  Text line = {rest.data, size};
  if (is_blank(line))
    import->origin.line++;
  else
    import_record(import, scratch, import->is_copy ? parse_copied_line : parse_line, &line);
  import->read += size + gap;
  return true;
}

// The size of the object that `rest` begins with, or 0 if it is not all there.
static size_t object_size(Text rest) {
  bool in_string = false;
  for (size_t at = 0, depth = 0; at < rest.size; at++) {
    char byte = rest.data[at];
    at += in_string && byte == '\\';
    in_string ^= byte == '"';
    if (!in_string && byte == '{') depth++;
    if (!in_string && byte == '}' && !--depth) return at + 1;
  }
  return 0;
}

static noreturn void refuse_array(const Import *import, const char *cause) {
  Error error = {INVALID_FILE, ""};
  snprintf(error.message, sizeof error.message, "not a JSON array of records: %s", cause);
  fail_in(import, import->origin.line + 1, &error);
}

// One record, or one byte between two. `origin.line` counts the line breaks before it.
static bool read_in_array(Import *import, Arena *scratch, Text rest, bool end) {
  Text piece = {rest.data, 1};
  char byte = rest.data[0];
  if (byte == '{' && (import->form == ARRAY_OPENED || import->form == ARRAY_AFTER_COMMA)) {
    piece.size = object_size(rest);
    if (!piece.size && !end && rest.size <= MAX_RECORD_BYTES) return false;
    piece = piece.size ? piece : rest;
    import_record(import, scratch, parse_line, &piece);
    import->origin.line--;
    import->form = ARRAY_AFTER_RECORD;
  } else if (byte == ',' && import->form == ARRAY_AFTER_RECORD) {
    import->form = ARRAY_AFTER_COMMA;
  } else if (byte == ']' && (import->form == ARRAY_OPENED || import->form == ARRAY_AFTER_RECORD)) {
    import->form = ARRAY_CLOSED;
  } else if (byte != '\n' && !is_blank(piece)) {
    refuse_array(import, import->form == ARRAY_CLOSED         ? "more follows its end"
                         : import->form == ARRAY_AFTER_RECORD ? "a comma is missing"
                                                              : "an object was expected");
  }
  for (size_t i = 0; i < piece.size; i++) import->origin.line += piece.data[i] == '\n';
  import->read += piece.size;
  return true;
}

// The first byte that is no space tells lines from an array.
static void read_before_form(Import *import, Text rest) {
  char byte = rest.data[0];
  if (byte != '\n' && !is_blank((Text){rest.data, 1})) import->form = byte == '[' ? ARRAY_OPENED : LINES;
  import->origin.line += byte == '\n';
  import->read += import->form != LINES;
}

void import_read_lines(Import *import, Arena *scratch, bool end) {
  static const Text BYTE_ORDER_MARK = {"\xef\xbb\xbf", 3};
  Arena *temporary = arena_child(scratch);
  while (import->read < import->text.size) {
    Text rest = text_after(buffer_view(&import->text), import->read);
    if (!end && rest.size < BYTE_ORDER_MARK.size) return;
    if (text_starts_with(rest, BYTE_ORDER_MARK))
      import->read += BYTE_ORDER_MARK.size;
    else if (import->form == FORM_UNKNOWN)
      read_before_form(import, rest);
    else if (!(import->form == LINES ? read_line : read_in_array)(import, temporary, rest, end))
      return;
    arena_reset(temporary);
  }
  if (end && import->form > LINES && import->form != ARRAY_CLOSED) refuse_array(import, "it ends too soon");
}
