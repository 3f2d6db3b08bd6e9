#include "embedded/salvage.h"

#include "embedded/index/chunk.h"
#include "embedded/index/column_id.h"
#include "embedded/index/unique.h"
#include "embedded/store/environment.h"
#include "embedded/store/layout.h"
#include "embedded/store/marks.h"
#include "embedded/store/scavenge.h"
#include "model/entity_read.h"
#include "model/entity_write.h"
#include "model/schema_json.h"

#include <unistd.h>

// Where even the list of a type's keys is lost, so many are tried for a large value: from 1 on, and past the highest.
enum { MOST_GUESSED_KEYS = 1 << 20, KEYS_PAST_THE_HIGHEST = 4096 };

typedef struct {
  int32_t pk;
  uint32_t size;
  off_t at;
  int64_t version;
  bool is_certain;
} FoundRecord;

typedef struct {
  uint32_t id;
  const Schema *schema; // NULL if it is lost
  bool is_schema_certain, is_count_certain;
  VECTOR(FoundRecord) records;
  Numbers listed, rumoured; // keys that a certain entry names, and that some other does
  Numbers saved, doubtful;  // keys whose entity was written, and those of them whose record is not certain
  Map unique_values;        // of those, if any record is not certain
  bool has_doubts;
  int64_t count, last_key;
} FoundType;

struct Salvage {
  PageScan scan;
  Arena *scratch;
  Map by_id, guesses; // the latter has keys by their hashes
  bool has_guessed, takes_only_certain;
  Text versions;
  VECTOR(FoundType *) types;
  size_t certain_entries;
  size_t schemas_passed, types_passed, records_passed;
};

static FoundType *found_type(Salvage *salvage, uint64_t id) {
  Arena *arena = salvage->scan.arena;
  MapEntry *entry = map_number_entry(arena, &salvage->by_id, id);
  if (entry->pointer) return entry->pointer;
  FoundType *type = *PUSH(arena, salvage->types) = entry->pointer = NEW(arena, FoundType);
  type->id = (uint32_t)id;
  return type;
}

static void note_key(Salvage *salvage, FoundType *type, int64_t pk, bool is_certain) {
  Numbers *keys = is_certain ? &type->listed : &type->rumoured;
  *PUSH(salvage->scan.arena, *keys) = pk;
}

static void note_keys(Salvage *salvage, FoundType *type, const SoundEntry *entry) {
  Chunk chunk;
  chunk_parse(entry->value, &chunk);
  Cells cells = chunk_decode(salvage->scratch, &chunk);
  EACH(cell, cells) note_key(salvage, type, cell->lanes[LANE_VALUE], entry->is_certain);
}

// Of several that may be outdated the first stays, as the leaf of the newest head is read first.
static void note_schema(Salvage *salvage, FoundType *type, const SoundEntry *entry) {
  if (type->schema && (type->is_schema_certain || !entry->is_certain)) return;
  Arena *scratch = salvage->scratch;
  type->schema = schema_copy(salvage->scan.arena, schema_read(scratch, json_parse(scratch, entry->value, STORAGE)));
  type->is_schema_certain = entry->is_certain;
}

static void note_state(FoundType *type, const SoundEntry *entry) {
  Text state = entry->value;
  int64_t count = (uint32_t)take_varint(&state);
  take_varint(&state); // its rows
  int64_t last_key = (int32_t)take_varint(&state);
  if (entry->is_certain || (!type->is_count_certain && last_key >= type->last_key)) type->count = count;
  type->is_count_certain |= entry->is_certain;
  type->last_key = MAX(type->last_key, last_key);
}

typedef struct {
  Salvage *salvage;
  const SoundEntry *entry;
} Finding;

static void note_finding(void *context) {
  Salvage *salvage = ((const Finding *)context)->salvage;
  const SoundEntry *entry = ((const Finding *)context)->entry;
  Arena *arena = salvage->scan.arena;
  Text key = entry->key;
  uint64_t id = key_number(key, 0, 4), kind = key_number(key, 4, 1), number = key_number(key, 5, 4);
  if (!id && kind == KEY_SCHEMA) {
    note_schema(salvage, found_type(salvage, number), entry);
  } else if (!id && kind == KEY_VERSIONS && (entry->is_certain || !salvage->versions.data)) {
    salvage->versions = text_copy(arena, entry->value);
  } else if (id && kind == KEY_RECORD) {
    FoundType *type = found_type(salvage, id);
    note_key(salvage, type, (int32_t)number, entry->is_certain);
    FoundRecord record = {(int32_t)number, (uint32_t)entry->value.size, entry->at,
                          stored_record_of(entry->value).version, entry->is_certain};
    *PUSH(arena, type->records) = record;
  } else if (id && kind == KEY_STATE && key.size == 5) {
    note_state(found_type(salvage, id), entry);
  } else if (id && kind == KEY_COLUMN && key_number(key, 5, 1) == COLUMN_KEY) {
    note_keys(salvage, found_type(salvage, id), entry);
  }
}

// A value that the verifier has passed can still fail to parse.
static bool succeeds(void (*body)(void *), void *context) {
  Error error;
  if (attempt(&error, body, context)) return true;
  if (error.code == LIMIT) fail(LIMIT, "%s", error.message);
  return false;
}

static void take(PageScan *scan, const SoundEntry *entry) {
  Salvage *salvage = (Salvage *)scan;
  salvage->certain_entries += entry->is_certain;
  succeeds(note_finding, &(Finding){salvage, entry});
  arena_reset(salvage->scratch);
}

static int64_t highest_key(const FoundType *type) {
  int64_t highest = type->last_key;
  EACH(pk, type->listed) highest = MAX(highest, *pk);
  EACH(pk, type->rumoured) highest = MAX(highest, *pk);
  return highest;
}

static void add_guess(Salvage *salvage, uint32_t id, KeyKind kind, int64_t number) {
  Key key;
  key_of_number(&key, id, kind, (uint32_t)number);
  if (!gaps_touch(&salvage->scan, key_text(&key), key_text(&key))) return;
  Arena *arena = salvage->scan.arena;
  char *bytes = arena_copy(arena, key.bytes, key.size);
  map_number_entry(arena, &salvage->guesses, checksum_of_part(key_text(&key)))->pointer = bytes;
}

// The keys of records and of schemas, which are equally long.
static Text guess_key(PageScan *scan, Checksum of_key) {
  enum { KEY_BYTES = 9 };
  Salvage *salvage = (Salvage *)scan;
  for (size_t i = 0; !salvage->has_guessed && i < salvage->types.count; i++) {
    const FoundType *type = salvage->types.items[i];
    int64_t last = MIN(highest_key(type) + KEYS_PAST_THE_HIGHEST, MOST_GUESSED_KEYS);
    add_guess(salvage, 0, KEY_SCHEMA, type->id);
    for (int64_t pk = 1; pk <= last; pk++) add_guess(salvage, type->id, KEY_RECORD, pk);
    EACH(pk, type->listed) add_guess(salvage, type->id, KEY_RECORD, *pk);
    EACH(pk, type->rumoured) add_guess(salvage, type->id, KEY_RECORD, *pk);
  }
  salvage->has_guessed = true;
  const char *key = map_pointer(map_find_number(&salvage->guesses, of_key));
  return (Text){key, key ? KEY_BYTES : 0};
}

static void close_file(void *scan) {
  close(((PageScan *)scan)->descriptor);
}

// By key, and of one key the best first.
static int record_order(const void *a, const void *b) {
  const FoundRecord *first = a, *second = b;
  if (first->pk != second->pk) return COMPARE(first->pk, second->pk);
  return first->is_certain != second->is_certain ? COMPARE(second->is_certain, first->is_certain)
                                                 : COMPARE(second->version, first->version);
}

// Those that may be outdated come last, the newest keys first, as the first to have a unique value keeps it.
static int writing_order(const void *a, const void *b) {
  const FoundRecord *first = a, *second = b;
  if (first->is_certain != second->is_certain) return COMPARE(second->is_certain, first->is_certain);
  return first->is_certain ? COMPARE(first->pk, second->pk) : COMPARE(second->pk, first->pk);
}

static bool may_lack(const Salvage *salvage, uint32_t id, KeyKind kind, uint32_t first, uint32_t last) {
  Key from, to;
  key_of_number(&from, id, kind, first);
  key_of_number(&to, id, kind, last);
  if (!first) key_start(&from, id, kind);
  return gaps_touch(&salvage->scan, key_text(&from), key_text(&to));
}

// Leaves the best record of each key that the type may have.
static void settle_type(const Salvage *salvage, FoundType *type) {
  type->is_count_certain |= !may_lack(salvage, type->id, KEY_STATE, 0, 0);
  type->last_key = highest_key(type);
  numbers_make_set(&type->listed);
  bool is_all_listed = type->is_count_certain && (int64_t)type->listed.count >= type->count;
  if (is_all_listed) type->rumoured.count = 0;
  SORT(type->records, record_order);
  size_t kept = 0;
  EACH(record, type->records) {
    if (kept && type->records.items[kept - 1].pk == record->pk) continue;
    if (is_all_listed && !numbers_have(&type->listed, record->pk)) continue;
    type->has_doubts |= !record->is_certain;
    type->records.items[kept++] = *record;
  }
  type->records.count = kept;
  if (type->has_doubts) SORT(type->records, writing_order);
}

// Old pages can also have a type that was dropped, or that another of its name has replaced.
static bool is_dropped(const Salvage *salvage, const FoundType *type) {
  if (!type->schema) return !type->listed.count && !may_lack(salvage, 0, KEY_SCHEMA, type->id, type->id);
  EACH(item, salvage->types)
    if ((*item)->id > type->id && (*item)->schema && text_equal((*item)->schema->name, type->schema->name)) return true;
  return false;
}

Salvage *salvage_open(Arena *arena, const char *path, Verifier *verifier) {
  Salvage *salvage = NEW(arena, Salvage);
  void **closed = arena_defer(arena, close_file);
  salvage->scan = (PageScan){arena, open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK), .take = take, .verifier = verifier};
  if (salvage->scan.descriptor < 0) fail_system(path);
  *closed = &salvage->scan;
  mark_set(salvage->scan.descriptor, COMMIT_MARKS); // as a guest that reads the oldest commit
  salvage->scratch = arena_child(arena);
  scavenge(&salvage->scan, guess_key);
  if (!salvage->types.count && salvage->scan.problems.count)
    fail(INVALID_FILE, "%s: nothing of a vitrine catalog is left in it; all is lost", path);
  bool *dropped = NEW_ARRAY(arena, bool, salvage->types.count);
  for (size_t i = 0; i < salvage->types.count; i++) dropped[i] = is_dropped(salvage, salvage->types.items[i]);
  size_t kept = 0;
  for (size_t i = 0; i < salvage->types.count; i++)
    if (!dropped[i]) salvage->types.items[kept++] = salvage->types.items[i];
  salvage->types.count = kept;
  EACH(type, salvage->types) settle_type(salvage, *type);
  return salvage;
}

void salvage_take_only_certain(Salvage *salvage) {
  salvage->takes_only_certain = true;
}

typedef struct {
  const Salvage *salvage;
  FoundType *type;
  const FoundRecord *found;
  Arena *scratch;
  const Entity *entity;
} Recovery;

// An old record may have been written under another schema, or have a unique value that another has taken since.
static bool fits_in(const Recovery *recovery, const Entity *entity) {
  Arena *scratch = recovery->scratch;
  FoundType *type = recovery->type;
  Map values = unique_prefixes(scratch, type->id, entity);
  if (!recovery->found->is_certain) {
    JsonOutput written = json_output(scratch);
    entity_write(scratch, &written.out, NO_KEY, entity, &WHOLE_ENTITY);
    Json *json = json_parse(scratch, buffer_view(&written.text), STORAGE);
    Evolving evolving = {.reading = {scratch, STORAGE}, .schema = type->schema};
    entity_read_name(&evolving.reading, json);
    entity_read(&evolving, json);
    EACH_ENTRY(value, values)
      if (map_find(&type->unique_values, value->key)) return false;
  }
  EACH_ENTRY(value, values) map_entry(recovery->salvage->scan.arena, &type->unique_values, value->key);
  return true;
}

static void recover(void *context) {
  Recovery *recovery = context;
  const PageScan *scan = &recovery->salvage->scan;
  const FoundRecord *found = recovery->found;
  char *bytes = arena_alloc(recovery->scratch, found->size);
  if (pread(scan->descriptor, bytes, found->size, found->at) != (ssize_t)found->size) fail_damaged();
  Record record = stored_record_of((Text){bytes, found->size});
  const Entity *entity = record_decode(recovery->scratch, recovery->type->schema, found->pk, record, ALL_PARTS);
  if (entity && (!recovery->type->has_doubts || fits_in(recovery, entity))) recovery->entity = entity;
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
      const FoundRecord *found = &type->records.items[salvage->records_passed++];
      Recovery recovery = {salvage, type, found, scratch, NULL};
      bool is_certain = found->is_certain && type->is_schema_certain;
      if ((salvage->takes_only_certain && !is_certain) || !succeeds(recover, &recovery) || !recovery.entity) continue;
      entity_write(scratch, out, NO_KEY, recovery.entity, &WHOLE_ENTITY);
      *PUSH(salvage->scan.arena, type->saved) = found->pk;
      if (!is_certain) *PUSH(salvage->scan.arena, type->doubtful) = found->pk;
      return true;
    }
  }
  return false;
}

void salvage_write_last_keys(const Salvage *salvage, Output *out) {
  open_object(out, NO_KEY);
  EACH(item, salvage->types)
    if ((*item)->schema) out->integer(out, (*item)->schema->name, (*item)->last_key);
  close_object(out);
}

Text salvage_versions(const Salvage *salvage) {
  return salvage->versions;
}

static void write_keys(Output *out, const FoundType *type, int64_t count, Numbers *keys) {
  numbers_make_set(keys);
  open_object(out, NO_KEY);
  if (type->schema) out->string(out, TEXT("type"), type->schema->name);
  out->integer(out, TEXT("count"), MAX(count, (int64_t)keys->count));
  open_array(out, TEXT("keys"), keys->count);
  EACH(pk, *keys) out->integer(out, NO_KEY, *pk);
  close_array(out);
  close_object(out);
}

// An entity that may have been deleted does not make up for one that is missing.
static void write_loss(Arena *arena, FoundType *type, Output *out) {
  Numbers lost = {0};
  numbers_make_set(&type->saved);
  EACH(pk, type->listed)
    if (!numbers_have(&type->saved, *pk)) *PUSH(arena, lost) = *pk;
  EACH(pk, type->rumoured)
    if (!numbers_have(&type->saved, *pk)) *PUSH(arena, lost) = *pk;
  int64_t count = type->count - (int64_t)type->saved.count;
  if (count > 0 || lost.count || !type->schema) write_keys(out, type, count, &lost);
}

// Whether the last commit, its types, and how many entities each has are all certain.
static bool knows_all_losses(const Salvage *salvage) {
  const PageScan *scan = &salvage->scan;
  EACH(item, salvage->types) {
    const FoundType *type = *item;
    if (!type->is_count_certain || (type->doubtful.count && (int64_t)type->listed.count < type->count)) return false;
  }
  bool has_all_entries = scan->knows_free_pages && salvage->certain_entries == scan->meta.data.entries;
  return scan->is_latest && (has_all_entries || !may_lack(salvage, 0, KEY_SCHEMA, 0, UINT32_MAX));
}

void salvage_write_losses(Salvage *salvage, Output *out) {
  open_object(out, NO_KEY);
  open_array(out, TEXT("problems"), salvage->scan.problems.count);
  EACH(problem, salvage->scan.problems) out->string(out, NO_KEY, *problem);
  close_array(out);
  open_array(out, TEXT("lost"), 0);
  EACH(type, salvage->types) write_loss(salvage->scan.arena, *type, out);
  close_array(out);
  open_array(out, TEXT("doubtful"), 0);
  EACH(type, salvage->types)
    if ((*type)->doubtful.count) write_keys(out, *type, 0, &(*type)->doubtful);
  close_array(out);
  out->boolean(out, TEXT("may_lack_more"), !knows_all_losses(salvage));
  close_object(out);
}
