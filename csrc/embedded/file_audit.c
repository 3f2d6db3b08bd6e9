#include "embedded/file_audit.h"

#include "embedded/index/cells.h"
#include "embedded/index/postings.h"
#include "embedded/index/unique.h"

#define ROWS TEXT("the list of free rows")
#define POSTINGS TEXT("the index of references")
#define UNIQUE TEXT("the index of unique values")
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

static Text column_title(Arena *arena, const Schema *schema, ColumnId id) {
  static const char *const titles[] = {
      [COLUMN_KEY] = "keys",
      [COLUMN_LOCALE] = "locale",
      [COLUMN_ATTRIBUTE] = "attribute",
      [COLUMN_COLLATION] = "order of",
      [COLUMN_TARGET] = "reference",
      [COLUMN_PLAIN_PRICE] = "price list",
      [COLUMN_OTHER_PRICE] = "price list",
      [COLUMN_PARTS] = "variants",
  };
  if (id.kind >= COUNT_OF(titles)) fail_damaged();
  bool is_attribute = id.kind == COLUMN_ATTRIBUTE || id.kind == COLUMN_COLLATION;
  const Fields *fields = &schema->fields[is_attribute && !(id.owner >> 16) ? ATTRIBUTE : REFERENCE];
  size_t field = is_attribute && id.owner >> 16 ? (id.owner >> 16) - 1 : id.owner;
  Buffer title = {.arena = arena};
  buffer_format(&title, "the column '%s", titles[id.kind]);
  if ((is_attribute || id.kind == COLUMN_TARGET) && field < fields->count)
    buffer_format(&title, " %.*s", SHOW(fields->items[field]->name));
  if (id.name.size) buffer_format(&title, " %.*s", SHOW(id.name));
  buffer_byte(&title, '\'');
  return buffer_view(&title);
}

static void enter_cell(TypeAudit *of, ColumnId id, uint32_t row, const Cell *cell, int side) {
  if (id.kind == COLUMN_COLLATION && of->snapshot->head.collation != collation_version()) return;
  const int64_t *lanes = cell->lanes;
  uint64_t hash = HASH_OF(cell->text, id.kind, id.owner, row, cell->text.data ? 0 : lanes[0], lanes[1], lanes[2],
                          lanes[3], lanes[4]);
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
  audit_enter(audit, ROWS, HASH_OF(NO_KEY, row), STORED);
  of->row = row;
  of->cells.count = of->cells.capacity = 0;
  entity_cells(&of->sink, of->sink.arena, entity);
  EACH(made, of->cells) enter_cell(of, made->column, row, &made->cell, EXPECTED);
  EACH(reference, entity->references) {
    const Field *field = reference->field;
    audit_enter(audit, POSTINGS, HASH_OF(NO_KEY, field->id, reference->pk, row), EXPECTED);
    if (field->faceted)
      audit_enter(audit, FACETS, HASH_OF(NO_KEY, field->id, reference->pk, reference->group), EXPECTED);
  }
  Map prefixes = unique_prefixes(of->sink.arena, of->type->id, entity);
  EACH_ENTRY(prefix, prefixes) audit_enter(audit, UNIQUE, HASH_OF(prefix->key, entity->pk, row), EXPECTED);
}

static void expect_records(TypeAudit *of) {
  const StoredType *type = of->type;
  int64_t last_row = -1;
  Key prefix;
  key_start(&prefix, type->id, KEY_RECORD);
  EACH_KEY(walk, &of->snapshot->table, &prefix) {
    int32_t pk = (int32_t)key_number(walk.suffix, 0, 4);
    StoredRecord stored = stored_record_of(walk.value);
    if (pk > type->state.last_key) audit_complain(of->audit, type->schema, "the key %d could be generated again", pk);
    if (stored.row <= last_row && !type->state.keys_shuffled)
      audit_complain(of->audit, type->schema, "the key %d is out of order", pk);
    last_row = stored.row;
    expect_entity(of, stored.row, record_decode(of->sink.arena, type->schema, pk, stored.record, ALL_PARTS));
    arena_reset(of->sink.arena);
  }
  for (uint32_t row = 0; row < type->state.rows; row++) audit_enter(of->audit, ROWS, HASH_OF(NO_KEY, row), EXPECTED);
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
}

static void enter_posting(TypeAudit *of, Text suffix, Text value) {
  int64_t reference = (int64_t)key_number(suffix, 0, 2), target = (int64_t)key_number(suffix, 2, 4);
  int64_t first = (int64_t)key_number(suffix, 6, 4) * SPAN_ROWS;
  Span span = {0};
  posting_add_to(value, &span);
  EACH_BIT(row, span.words, SPAN_WORDS)
    audit_enter(of->audit, POSTINGS, HASH_OF(NO_KEY, reference, target, first + (int64_t)row), STORED);
}

static void enter_unique(TypeAudit *of, Text suffix, Text value) {
  enum { PREFIX_BYTES = 10 };
  Key key;
  key_start(&key, of->type->id, KEY_UNIQUE);
  key_add_number(&key, key_number(suffix, 0, 2), 2);
  key_add_number(&key, key_number(suffix, 2, 8), 8);
  int64_t pk = (int64_t)key_number(suffix, PREFIX_BYTES, 4), row = (int64_t)take_varint(&value);
  audit_enter(of->audit, UNIQUE, HASH_OF(key_text(&key), pk, row), STORED);
}

static void enter_facet(TypeAudit *of, Text suffix, Text value) {
  int64_t group = (int64_t)take_varint(&value), uses = (int64_t)take_varint(&value);
  uint64_t hash = HASH_OF(NO_KEY, (int64_t)key_number(suffix, 0, 2), (int64_t)key_number(suffix, 2, 4), group);
  audit_enter(of->audit, FACETS, hash, STORED * uses);
}

static void enter_free_row(TypeAudit *of, Text suffix, Text value) {
  (void)value;
  audit_enter(of->audit, ROWS, HASH_OF(NO_KEY, (int64_t)key_number(suffix, 0, 4)), STORED);
}

static void enter_all(TypeAudit *of, KeyKind kind, void (*enter)(TypeAudit *, Text suffix, Text value)) {
  Key prefix;
  key_start(&prefix, of->type->id, kind);
  EACH_KEY(walk, &of->snapshot->table, &prefix) {
    enter(of, walk.suffix, walk.value);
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
    enter_all(&of, KEY_FREE_ROW, enter_free_row);
    audit_close_type(audit, *schema, of.type->state.count, snapshot_tree(snapshot, of.type));
  }
}
