#include "embedded/salvage.h"

#include "embedded/index/chunk.h"
#include "embedded/index/column_id.h"
#include "embedded/store/environment.h"
#include "embedded/store/layout.h"
#include "embedded/store/marks.h"
#include "embedded/store/survey.h"
#include "model/entity_write.h"
#include "model/schema_json.h"

#include <unistd.h>

typedef struct {
  int32_t pk;
  uint32_t size;
  off_t at;
} FoundRecord;

typedef struct {
  const Schema *schema; // NULL if it is lost
  VECTOR(FoundRecord) records;
  Numbers known, saved; // keys: that some sound entry names, and whose entity was written
  int64_t count, last_key;
} FoundType;

struct Salvage {
  Survey survey;
  Arena *scratch;
  Map by_id;
  Text versions;
  VECTOR(FoundType *) types;
  size_t schemas_passed, types_passed, records_passed;
};

static FoundType *found_type(Salvage *salvage, uint64_t id) {
  Arena *arena = salvage->survey.arena;
  MapEntry *entry = map_number_entry(arena, &salvage->by_id, id);
  if (!entry->pointer) *PUSH(arena, salvage->types) = entry->pointer = NEW(arena, FoundType);
  return entry->pointer;
}

static void note_keys(Salvage *salvage, FoundType *type, Text value) {
  Chunk chunk;
  chunk_parse(value, &chunk);
  Cells cells = chunk_decode(salvage->scratch, &chunk);
  EACH(cell, cells) *PUSH(salvage->survey.arena, type->known) = cell->lanes[LANE_VALUE];
}

typedef struct {
  Salvage *salvage;
  Text key, value;
  off_t at;
} Finding;

static void note_finding(void *context) {
  const Finding *found = context;
  Salvage *salvage = found->salvage;
  Arena *arena = salvage->survey.arena, *scratch = salvage->scratch;
  uint64_t id = key_number(found->key, 0, 4), kind = key_number(found->key, 4, 1),
           number = key_number(found->key, 5, 4);
  if (!id && kind == KEY_SCHEMA) {
    const Schema *schema = schema_copy(arena, schema_read(scratch, json_parse(scratch, found->value, STORAGE)));
    found_type(salvage, number)->schema = schema;
  } else if (!id && kind == KEY_VERSIONS) {
    salvage->versions = text_copy(arena, found->value);
  } else if (id && kind == KEY_RECORD) {
    FoundType *type = found_type(salvage, id);
    *PUSH(arena, type->records) = (FoundRecord){(int32_t)number, (uint32_t)found->value.size, found->at};
    *PUSH(arena, type->known) = (int32_t)number;
  } else if (id && kind == KEY_STATE && found->key.size == 5) {
    Text state = found->value;
    found_type(salvage, id)->count = (uint32_t)take_varint(&state);
    take_varint(&state); // its rows
    found_type(salvage, id)->last_key = (int32_t)take_varint(&state);
  } else if (id && kind == KEY_COLUMN && key_number(found->key, 5, 1) == COLUMN_KEY) {
    note_keys(salvage, found_type(salvage, id), found->value);
  }
}

// A value that the verifier has passed can still fail to parse.
static bool succeeds(void (*body)(void *), void *context) {
  Error error;
  if (attempt(&error, body, context)) return true;
  if (error.code == LIMIT) fail(LIMIT, "%s", error.message);
  return false;
}

static void take(Survey *survey, Text key, Text value, off_t at) {
  Salvage *salvage = (Salvage *)survey;
  succeeds(note_finding, &(Finding){salvage, key, value, at});
  arena_reset(salvage->scratch);
}

static void close_file(void *survey) {
  close(((Survey *)survey)->descriptor);
}

static int record_order(const void *a, const void *b) {
  return COMPARE(((const FoundRecord *)a)->pk, ((const FoundRecord *)b)->pk);
}

Salvage *salvage_open(Arena *arena, const char *path, Verifier *verifier) {
  Salvage *salvage = NEW(arena, Salvage);
  void **closed = arena_defer(arena, close_file);
  salvage->survey = (Survey){arena, open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK), .take = take, .verifier = verifier};
  if (salvage->survey.descriptor < 0) fail_system(path);
  *closed = &salvage->survey;
  mark_set(salvage->survey.descriptor, COMMIT_MARKS); // as a guest that reads the oldest commit
  salvage->scratch = arena_child(arena);
  survey_run(&salvage->survey);
  if (!salvage->types.count && salvage->survey.problems.count)
    fail(INVALID_FILE, "%s: nothing of a vitrine catalog is left in it", path);
  EACH(type, salvage->types) SORT((*type)->records, record_order);
  return salvage;
}

typedef struct {
  const Salvage *salvage;
  const Schema *schema;
  const FoundRecord *found;
  Arena *scratch;
  const Entity *entity;
} Recovery;

static void recover(void *context) {
  Recovery *recovery = context;
  const Survey *survey = &recovery->salvage->survey;
  const FoundRecord *found = recovery->found;
  char *bytes = arena_alloc(recovery->scratch, found->size);
  if (pread(survey->descriptor, bytes, found->size, found->at) != (ssize_t)found->size) fail_damaged();
  Record record = stored_record_of((Text){bytes, found->size});
  recovery->entity = record_decode(recovery->scratch, recovery->schema, found->pk, record, ALL_PARTS);
}

bool salvage_write_next(Salvage *salvage, Arena *scratch, Output *out) {
  while (salvage->schemas_passed < salvage->types.count) {
    const Schema *schema = salvage->types.items[salvage->schemas_passed++]->schema;
    if (!schema) continue;
    schema_write(out, NO_KEY, schema);
    return true;
  }
  for (; salvage->types_passed < salvage->types.count; salvage->types_passed++, salvage->records_passed = 0) {
    FoundType *type = salvage->types.items[salvage->types_passed];
    while (type->schema && salvage->records_passed < type->records.count) {
      Recovery recovery = {salvage, type->schema, &type->records.items[salvage->records_passed++], scratch, NULL};
      bool is_repeat = type->saved.count && type->saved.items[type->saved.count - 1] == recovery.found->pk;
      if (is_repeat || !succeeds(recover, &recovery) || !recovery.entity) continue;
      entity_write(scratch, out, NO_KEY, recovery.entity, &WHOLE_ENTITY);
      *PUSH(salvage->survey.arena, type->saved) = recovery.found->pk;
      return true;
    }
  }
  return false;
}

void salvage_write_last_keys(const Salvage *salvage, Output *out) {
  open_object(out, NO_KEY);
  EACH(item, salvage->types) {
    int64_t last_key = (*item)->last_key;
    EACH(pk, (*item)->known) last_key = MAX(last_key, *pk);
    if ((*item)->schema) out->integer(out, (*item)->schema->name, last_key);
  }
  close_object(out);
}

Text salvage_versions(const Salvage *salvage) {
  return salvage->versions;
}

static void write_loss(FoundType *type, Output *out) {
  numbers_make_set(&type->known);
  int64_t lost = MAX(type->count, (int64_t)type->known.count) - (int64_t)type->saved.count;
  if (!lost && type->schema) return;
  open_object(out, NO_KEY);
  if (type->schema) out->string(out, TEXT("type"), type->schema->name);
  out->integer(out, TEXT("count"), lost);
  open_array(out, TEXT("keys"), 0);
  EACH(pk, type->known)
    if (!numbers_have(&type->saved, *pk)) out->integer(out, NO_KEY, *pk);
  close_array(out);
  close_object(out);
}

void salvage_write_losses(Salvage *salvage, Output *out) {
  open_object(out, NO_KEY);
  open_array(out, TEXT("problems"), salvage->survey.problems.count);
  EACH(problem, salvage->survey.problems) out->string(out, NO_KEY, *problem);
  close_array(out);
  open_array(out, TEXT("lost"), 0);
  EACH(type, salvage->types) write_loss(*type, out);
  close_array(out);
  close_object(out);
}
