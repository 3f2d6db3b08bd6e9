#include "embedded/source/file_source.h"

#include "embedded/filter/matcher.h"
#include "embedded/read/variant_set.h"
#include "embedded/source/boundaries.h"
#include "embedded/source/cards.h"
#include "embedded/source/counts.h"
#include "embedded/source/distinct.h"
#include "embedded/source/facet_counts.h"
#include "embedded/source/sort.h"
#include "embedded/source/value_counts.h"
#include "embedded/words/name_counts.h"
#include "embedded/words/word_counts.h"
#include "model/spread.h"

static const RowSet *rows_of(Source *source, Scope *scope) {
  if (!scope->memo) {
    Reader *reader = (Reader *)source;
    const RowSet *among = scope->parent ? rows_of(source, scope->parent) : NULL;
    among = search_narrow(source->arena, scope->filter, among);
    RowSet rows = matcher_run(reader, matcher_new(reader, scope->filter), among);
    scope->memo = arena_copy(source->arena, &rows, sizeof rows);
  }
  return scope->memo;
}

static Record source_record(Source *source, const Schema *schema, int32_t pk) {
  Reader *reader = (Reader *)source;
  StoredType *type = schema == reader->type->schema ? reader->type : snapshot_type(reader->snapshot, schema);
  return row_directory_record(&type->directory, pk);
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

static Page source_page(Source *source, Scope *scope, const Orderings *order) {
  Reader *reader = (Reader *)source;
  const Plan *plan = source->plan;
  const RowSet *rows = rows_of(source, scope);
  size_t total = row_set_size(rows), first = MIN((size_t)plan->paging.offset, total);
  size_t end = first + MIN((size_t)plan->paging.limit, total - first);
  Rows sorted = plan->distinct.count ? distinct_rows(reader, rows, order, first, end, &total)
                                     : sort_rows(reader, rows, order, first, end);
  Page page = {(int64_t)total, {RAW_ARRAY(source->arena, int64_t, sorted.count), 0, sorted.count}, sorted.items};
  EACH(row, sorted) page.keys.items[page.keys.count++] = reader_key(reader, *row);
  return page;
}

static const Card *source_cards(Source *source, Scope *scope, const Page *page) {
  return cards_of_rows((Reader *)source, rows_of(source, scope), page->memo, &page->keys);
}

static EntityCache *source_cache(Source *source, const Schema *schema) {
  return &snapshot_type(((Reader *)source)->snapshot, schema)->cache;
}

static const uint64_t *source_variants(Source *source, Scope *scope, const Entity *entity) {
  Reader *reader = (Reader *)source;
  uint32_t row = row_directory_find(&reader->type->directory, entity->pk);
  const uint64_t *by_slot = row_set_block(rows_of(source, scope), row / CHUNK_ROWS)->variants;
  if (!by_slot) return NULL;
  size_t words = entity_variant_words(entity);
  if (words == 1) return &by_slot[row % CHUNK_ROWS];
  uint64_t *bits = RAW_ARRAY(source->arena, uint64_t, words);
  for (size_t word = 0; word < words; word++)
    bits[word] = by_slot[variant_slot(variant_slots(reader, row / CHUNK_ROWS), word * CHUNK_ROWS + row % CHUNK_ROWS)];
  return bits;
}

// A block for each chunk, in memory that lasts.
static RowBlock *keep_by_chunk(Reader *reader, Arena *arena, const RowSet *rows) {
  RowBlock *blocks = NEW_ARRAY(arena, RowBlock, reader->chunk_count + 1);
  EACH(block, *rows) {
    blocks[block->chunk] = *block;
    if (block->variants)
      blocks[block->chunk].variants = variant_set_of(arena, variant_slots(reader, block->chunk), block).bits;
  }
  return blocks;
}

// The place is the rows that are left.
static Numbers source_walk(Source *source, Scope *scope, const Orderings *order, Place *place) {
  enum { ROWS_IN_A_STEP = 32768 };
  Reader *reader = (Reader *)source;
  if (!place->memo) place->memo = keep_by_chunk(reader, place->arena, rows_of(source, scope));
  RowBlock *left = place->memo;
  RowSet rows = {0};
  for (uint32_t chunk = 0; chunk < reader->chunk_count; chunk++)
    if (!mask_is_empty(&left[chunk].mask)) *PUSH(source->arena, rows) = left[chunk];
  Rows sorted = sort_rows(reader, &rows, order, 0, ROWS_IN_A_STEP);
  Numbers keys = {0};
  EACH(row, sorted) {
    *PUSH(source->arena, keys) = reader_key(reader, *row);
    bit_clear(left[*row / CHUNK_ROWS].mask.words, *row % CHUNK_ROWS);
  }
  return keys;
}

static FacetCounts source_count_facets(Source *source, Scope *scope, const Field *reference, FacetHolders holders) {
  return count_facets((Reader *)source, rows_of(source, scope), reference, holders);
}

static Histogram source_histogram(Source *source, Scope *scope, HistogramRequest request) {
  return count_buckets((Reader *)source, rows_of(source, scope), request);
}

static ValueCounts source_count_values(Source *source, Scope *scope, const Field *attribute) {
  return count_attribute_values((Reader *)source, rows_of(source, scope), attribute);
}

static void source_count_nodes(Source *source, Scope *scope, const Field *reference, NodeTally *tally) {
  count_nodes((Reader *)source, rows_of(source, scope), reference, tally);
}

static NameCounts source_count_names(Source *source, Scope *scope, Texts starts, size_t wanted) {
  return count_names((Reader *)source, rows_of(source, scope), starts, wanted);
}

static Source *source_about(Source *source, const Plan *plan) {
  return file_source_new(source->arena, ((Reader *)source)->snapshot, plan);
}

static const Numbers *source_find(Source *source) {
  Numbers *found = RAW_ARRAY(source->arena, Numbers, source->plan->havings.count), *next = found;
  EACH(having, source->plan->havings)
    *next++ = source_page(source_about(source, having->plan), scope_narrow(source->arena, NULL, having->filter),
                          &having->plan->order)
                  .keys;
  return found;
}

static int64_t source_next_boundary(Source *source, Clock clock, int64_t from) {
  Plan plan = {.schema = clock.schema, .language = plan_language(source->plan, clock.schema)};
  return next_boundary((Reader *)source_about(source, &plan), clock, from);
}

Source *file_source_new(Arena *arena, Snapshot *snapshot, const Plan *plan) {
  Reader *reader = NEW(arena, Reader);
  reader->source = (Source){.arena = arena,
                            .plan = plan,
                            .record = source_record,
                            .tree = source_tree,
                            .facets = source_facets,
                            .count = source_count,
                            .page = source_page,
                            .variants = source_variants,
                            .cards = source_cards,
                            .cache = source_cache,
                            .count_facets = source_count_facets,
                            .histogram = source_histogram,
                            .count_values = source_count_values,
                            .count_nodes = source_count_nodes,
                            .knows = words_know,
                            .near_words = words_near,
                            .count_names = source_count_names,
                            .glossary = words_glossary,
                            .analysis = words_analysis,
                            .find = source_find,
                            .walk = source_walk,
                            .next_boundary = source_next_boundary,
                            .about = source_about,
                            .commit_token = snapshot->head.token};
  reader->scratch = &snapshot->scratch;
  reader->snapshot = snapshot;
  reader->type = snapshot_type(snapshot, plan->schema);
  reader->chunk_count = (reader->type->state.rows + CHUNK_ROWS - 1) / CHUNK_ROWS;
  reader->keys = reader_column(reader, (ColumnId){.kind = COLUMN_KEY});
  reader->variants = reader_column(reader, (ColumnId){.kind = COLUMN_VARIANTS});
  return &reader->source;
}
