#include "embedded/file_audit.h"

#include "embedded/index/cells.h"
#include "embedded/index/postings.h"
#include "embedded/index/unique.h"
#include "embedded/words/word_audit.h"
#include "model/spread.h"
#include "model/variants.h"

#define ROWS TEXT("the directory of rows")
#define POSTINGS TEXT("the index of references")
#define UNIQUE TEXT("the index of unique values")
#define TALLIES TEXT("the tally of references")
#define FACETS TEXT("the list of facets")

typedef struct {
  ColumnId column;
  Cell cell;
} ColumnCell;

typedef struct {
  CellSink sink;
  Audit *audit;
  Snapshot *snapshot;
  StoredType *type;
  uint32_t row;
  VECTOR(ColumnCell) cells; // of that row
} TypeAudit;

static bool has_sort_keys(ColumnKind kind) {
  return kind == COLUMN_COLLATION || kind == COLUMN_VARIANT_COLLATION;
}

static Text column_title(Arena *arena, const Schema *schema, ColumnId id) {
  static const char *const titles[] = {
      [COLUMN_KEY] = "keys",
      [COLUMN_LOCALE] = "locale",
      [COLUMN_ATTRIBUTE] = "attribute",
      [COLUMN_COLLATION] = "order of",
      [COLUMN_TARGET] = "reference",
      [COLUMN_PLAIN_PRICE] = "price list",
      [COLUMN_OTHER_PRICE] = "price list",
      [COLUMN_PARTS] = "parts",
      [COLUMN_REFERENCE_PRICE] = "price list",
      [COLUMN_BOUNDARIES] = "validities",
      [COLUMN_VARIANTS] = "variants",
      [COLUMN_VARIANT_ATTRIBUTE] = "variants' attribute",
      [COLUMN_VARIANT_COLLATION] = "variants' order of",
      [COLUMN_VARIANT_TARGET] = "variants' reference",
      [COLUMN_VARIANT_PRICE] = "variants' price list",
      [COLUMN_VARIANT_REFERENCE_PRICE] = "variants' price list",
      [COLUMN_VARIANTS_PRICED] = "variants' price list",
      [COLUMN_HEAD] = "versions",
  };
  if (id.kind >= COUNT_OF(titles)) fail_damaged();
  bool is_attribute = id.kind == COLUMN_ATTRIBUTE || id.kind == COLUMN_VARIANT_ATTRIBUTE || has_sort_keys(id.kind);
  const Fields *fields = &schema->fields[is_attribute && !(id.owner >> 16) ? ATTRIBUTE : REFERENCE];
  size_t field = is_attribute && id.owner >> 16 ? (id.owner >> 16) - 1 : id.owner;
  Buffer title = {.arena = arena};
  buffer_format(&title, "the column '%s", titles[id.kind]);
  if ((is_attribute || id.kind == COLUMN_TARGET || id.kind == COLUMN_VARIANT_TARGET) && field < fields->count)
    buffer_format(&title, " %.*s", SHOW(fields->items[field]->name));
  if (id.name.size) buffer_format(&title, " %.*s", SHOW(id.name));
  buffer_byte(&title, '\'');
  return buffer_view(&title);
}

static void enter_cell(TypeAudit *of, ColumnId id, uint32_t row, const Cell *cell, int side) {
  if (has_sort_keys(id.kind) && of->snapshot->head.collation != collation_version()) return;
  const int64_t *lanes = cell->lanes;
  uint64_t hash = HASH_OF(cell->text, id.kind, id.owner, row, cell->text.data ? 0 : lanes[0], lanes[1], lanes[2],
                          lanes[3], lanes[4], lanes[5]);
  audit_enter(of->audit, column_title(of->sink.arena, of->type->schema, id), hash, side);
}

static Cell *add_cell(CellSink *sink, ColumnId column) {
  ColumnCell *added = PUSH(sink->arena, ((TypeAudit *)sink)->cells);
  *added = (ColumnCell){column, {.row = ((TypeAudit *)sink)->row % CHUNK_ROWS}};
  return &added->cell;
}

static void expect_entity(TypeAudit *of, uint32_t row, const Entity *entity) {
  Audit *audit = of->audit;
  audit_expect_entity(audit, entity);
  audit_enter(audit, ROWS, HASH_OF(NO_KEY, entity->pk, row), EXPECTED);
  of->row = row;
  of->cells.count = of->cells.capacity = 0;
  entity_cells(&of->sink, of->sink.arena, entity);
  EACH(made, of->cells) enter_cell(of, made->column, row, &made->cell, EXPECTED);
  EntityReferences common = entity_spread(of->sink.arena, entity).common.references;
  EACH(reference, common)
    audit_enter(audit, POSTINGS, HASH_OF(NO_KEY, reference->field->id, reference->pk, row), EXPECTED);
  EntityReferences named = entity_named_references(of->sink.arena, entity);
  EACH(reference, named)
    if (reference->field->faceted)
      audit_enter(audit, FACETS, HASH_OF(NO_KEY, reference->field->id, reference->pk, reference->group), EXPECTED);
  Map prefixes = unique_prefixes(of->sink.arena, of->type->id, entity);
  EACH_ENTRY(prefix, prefixes) audit_enter(audit, UNIQUE, HASH_OF(prefix->key, entity->pk), EXPECTED);
}

// A chunk without a fence would be taken for a free one.
static Numbers fenced_chunks(TypeAudit *of) {
  Fences fences = fences_read(&of->snapshot->table, of->audit->arena, of->type->id);
  Numbers chunks = {0};
  EACH(fence, fences) *PUSH(of->audit->arena, chunks) = fence->chunk;
  numbers_make_set(&chunks);
  return chunks;
}

static void expect_records(TypeAudit *of) {
  StoredType *type = of->type;
  Table *table = &of->snapshot->table;
  Numbers fenced = fenced_chunks(of);
  int64_t last_row = -1;
  Key prefix;
  key_start(&prefix, type->id, KEY_RECORD);
  EACH_KEY(walk, table, &prefix) {
    int32_t pk = (int32_t)key_number(walk.suffix, 0, 4);
    Record record = stored_record_of(walk_value(&walk));
    uint32_t row = row_directory_find(&type->directory, pk);
    if (pk > type->state.last_key) audit_complain(of->audit, type->schema, "the key %d could be generated again", pk);
    if (row <= last_row && !type->state.keys_shuffled)
      audit_complain(of->audit, type->schema, "the key %d is out of order", pk);
    if (row != NO_ROW && (row >= type->state.rows || (type->state.home && !numbers_have(&fenced, row / CHUNK_ROWS))))
      audit_complain(of->audit, type->schema, "the row of %d could be given out again", pk);
    last_row = row;
    expect_entity(of, row, record_decode(of->sink.arena, type->schema, pk, record, ALL_PARTS));
    arena_reset(of->sink.arena);
  }
}

static void enter_chunk(TypeAudit *of, Text suffix, Text value) {
  size_t name_size = key_number(suffix, 5, 1);
  if (suffix.size != 10 + name_size) fail_damaged();
  ColumnId id = {
      (ColumnKind)key_number(suffix, 0, 1), (uint32_t)key_number(suffix, 1, 4), {suffix.data + 6, name_size}};
  uint32_t first = (uint32_t)key_number(suffix, 6 + name_size, 4) * CHUNK_ROWS;
  Chunk chunk;
  chunk_parse(value, &chunk);
  Cells cells = chunk_decode(of->sink.arena, &chunk);
  EACH(cell, cells) enter_cell(of, id, first + cell->row, cell, STORED);
  ChunkTally tally = chunk_tally(&chunk);
  for (size_t i = 0; tally.count && i < cells.count; i++)
    audit_enter(of->audit, TALLIES, HASH_OF(suffix, cells.items[i].lanes[0]), EXPECTED);
  for (size_t i = 0; i < tally.count; i++)
    audit_enter(of->audit, TALLIES, HASH_OF(suffix, lane_at(&tally.numbers, i)), STORED * lane_at(&tally.cells, i));
}

static void enter_posting(TypeAudit *of, Text suffix, Text value) {
  int64_t reference = (int64_t)key_number(suffix, 0, 2), target = (int64_t)key_number(suffix, 2, 4);
  int64_t first = (int64_t)key_number(suffix, 6, 4) * REFERENCE_SEGMENT_ROWS;
  ReferenceSegment segment = {0};
  posting_add_to(value, &segment);
  EACH_BIT(row, segment.words, REFERENCE_SEGMENT_WORDS)
    audit_enter(of->audit, POSTINGS, HASH_OF(NO_KEY, reference, target, first + (int64_t)row), STORED);
}

static void enter_unique(TypeAudit *of, Text suffix, Text value) {
  enum { PREFIX_BYTES = 10 };
  Key key;
  key_start(&key, of->type->id, KEY_UNIQUE);
  key_add_number(&key, key_number(suffix, 0, 2), 2);
  key_add_number(&key, key_number(suffix, 2, 8), 8);
  (void)value;
  audit_enter(of->audit, UNIQUE, HASH_OF(key_text(&key), (int64_t)key_number(suffix, PREFIX_BYTES, 4)), STORED);
}

static void enter_facet(TypeAudit *of, Text suffix, Text value) {
  int64_t group = (int64_t)take_varint(&value), uses = (int64_t)take_varint(&value);
  uint64_t hash = HASH_OF(NO_KEY, (int64_t)key_number(suffix, 0, 2), (int64_t)key_number(suffix, 2, 4), group);
  audit_enter(of->audit, FACETS, hash, STORED * uses);
}

static void enter_rows(TypeAudit *of, Text suffix, Text value) {
  int64_t first = (int64_t)key_number(suffix, 0, 4) * CHUNK_ROWS;
  Chunk chunk;
  chunk_parse(value, &chunk);
  Cells cells = chunk_decode(of->sink.arena, &chunk);
  EACH(cell, cells) audit_enter(of->audit, ROWS, HASH_OF(NO_KEY, first + cell->row, cell->lanes[0]), STORED);
}

static void enter_all(TypeAudit *of, KeyKind kind, void (*enter)(TypeAudit *, Text suffix, Text value)) {
  Key prefix;
  key_start(&prefix, of->type->id, kind);
  EACH_KEY(walk, &of->snapshot->table, &prefix) {
    enter(of, walk.suffix, walk_value(&walk));
    arena_reset(of->sink.arena);
  }
}

void file_audit(Audit *audit, Snapshot *snapshot) {
  CellSink sink = {arena_child(audit->arena), &snapshot->collators, add_cell};
  EACH(schema, snapshot->schemas) {
    TypeAudit of = {sink, audit, snapshot, .type = snapshot_type(snapshot, *schema)};
    expect_records(&of);
    enter_all(&of, KEY_COLUMN, enter_chunk);
    enter_all(&of, KEY_POSTING, enter_posting);
    enter_all(&of, KEY_UNIQUE, enter_unique);
    enter_all(&of, KEY_FACET, enter_facet);
    enter_all(&of, KEY_ROWS, enter_rows);
    words_audit(audit, snapshot, of.type);
    audit_close_type(audit, *schema, of.type->state.count, snapshot_tree(snapshot, of.type));
  }
}
