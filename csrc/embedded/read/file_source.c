#include "embedded/read/file_source.h"

#include "embedded/read/counts.h"
#include "embedded/read/distinct.h"
#include "embedded/read/facet_counts.h"
#include "embedded/read/matcher.h"
#include "embedded/read/sort.h"

static const RowSet *rows_of(Source *source, Scope *scope) {
  if (!scope->memo) {
    Reader *reader = (Reader *)source;
    const RowSet *among = scope->parent ? rows_of(source, scope->parent) : NULL;
    RowSet rows = matcher_run(reader, matcher_new(reader, scope->filter), among);
    scope->memo = arena_copy(source->arena, &rows, sizeof rows);
  }
  return scope->memo;
}

static Record source_record(Source *source, const Schema *schema, int32_t pk) {
  Reader *reader = (Reader *)source;
  const StoredType *type = schema == reader->type->schema ? reader->type : snapshot_type(reader->snapshot, schema);
  return stored_record_read(&reader->snapshot->table, type->id, pk).record;
}

static const Tree *source_tree(Source *source, const Schema *schema) {
  Snapshot *snapshot = ((Reader *)source)->snapshot;
  return snapshot_tree(snapshot, snapshot_type(snapshot, schema));
}

static const FacetList *source_facets(Source *source, const Field *reference) {
  Reader *reader = (Reader *)source;
  return snapshot_facets(reader->snapshot, reader->type, reference);
}

static int64_t source_count(Source *source, Scope *scope) {
  return (int64_t)row_set_size(rows_of(source, scope));
}

static Page source_page(Source *source, Scope *scope, const Numbers *nodes) {
  Reader *reader = (Reader *)source;
  const Plan *plan = source->plan;
  const RowSet *rows = rows_of(source, scope);
  size_t total = row_set_size(rows), first = MIN((size_t)plan->paging.offset, total);
  size_t end = first + MIN((size_t)plan->paging.limit, total - first);
  Rows sorted = plan->distinct.count ? distinct_rows(reader, rows, nodes, first, end, &total)
                                     : sort_rows(reader, rows, nodes, first, end);
  Page page = {(int64_t)total, {RAW_ARRAY(source->arena, int64_t, sorted.count), 0, sorted.count}};
  EACH(row, sorted) page.keys.items[page.keys.count++] = reader_key(reader, *row);
  return page;
}

// The place is the rows that are left: a bit for each.
static Numbers source_walk(Source *source, Scope *scope, const Numbers *nodes, Place *place) {
  enum { ROWS_IN_A_STEP = 32768 };
  Reader *reader = (Reader *)source;
  if (!place->memo) {
    Mask *all = NEW_ARRAY(place->arena, Mask, reader->chunk_count + 1);
    const RowSet *matching = rows_of(source, scope);
    EACH(block, *matching) all[block->chunk] = block->mask;
    place->memo = all;
  }
  Mask *left = place->memo;
  RowSet rows = {0};
  for (uint32_t chunk = 0; chunk < reader->chunk_count; chunk++)
    if (!mask_is_empty(&left[chunk])) *PUSH(source->arena, rows) = (RowBlock){left[chunk], chunk};
  Rows sorted = sort_rows(reader, &rows, nodes, 0, ROWS_IN_A_STEP);
  Numbers keys = {0};
  EACH(row, sorted) {
    *PUSH(source->arena, keys) = reader_key(reader, *row);
    bit_clear(left[*row / CHUNK_ROWS].words, *row % CHUNK_ROWS);
  }
  return keys;
}

static const uint32_t *source_count_facets(Source *source, Scope *scope, const Field *reference) {
  return count_facets((Reader *)source, rows_of(source, scope), reference);
}

static Histogram source_histogram(Source *source, Scope *scope, HistogramRequest request) {
  return count_buckets((Reader *)source, rows_of(source, scope), request);
}

static void source_count_nodes(Source *source, Scope *scope, const Field *reference, NodeTally *tally) {
  count_nodes((Reader *)source, rows_of(source, scope), reference, tally);
}

static const Numbers *source_find(Source *source) {
  Numbers *found = RAW_ARRAY(source->arena, Numbers, source->plan->havings.count), *next = found;
  EACH(having, source->plan->havings) {
    Source *other = file_source_new(source->arena, ((Reader *)source)->snapshot, having->plan);
    *next++ = source_page(other, scope_narrow(source->arena, NULL, having->filter), NULL).keys;
  }
  return found;
}

Source *file_source_new(Arena *arena, Snapshot *snapshot, const Plan *plan) {
  Reader *reader = NEW(arena, Reader);
  reader->source = (Source){arena,
                            plan,
                            source_record,
                            source_tree,
                            source_facets,
                            source_count,
                            source_page,
                            source_count_facets,
                            source_histogram,
                            source_count_nodes,
                            .rehearsing = false,
                            .find = source_find,
                            .walk = source_walk};
  reader->scratch = &snapshot->scratch;
  reader->snapshot = snapshot;
  reader->type = snapshot_type(snapshot, plan->schema);
  reader->chunk_count = (reader->type->state.rows + CHUNK_ROWS - 1) / CHUNK_ROWS;
  reader->keys = reader_column(reader, (ColumnId){.kind = COLUMN_KEY});
  return &reader->source;
}
