#include "embedded/source/cards.h"

#include "embedded/filter/matcher.h"
#include "embedded/price/variant_offers.h"
#include "embedded/read/variant_set.h"
#include "model/publishing.h"
#include "model/variants.h"

// A record has all its attributes in one place, and each column is another.
enum { MOST_COLUMNS = 8 };

typedef struct {
  const Field *attribute;
  const Column *column;
} ShownColumn;

typedef struct {
  Reader *reader;
  Arena *arena;
  const Content *content;
  const Column *heads;
  const Column *locale; // NULL unless the content has one
  VECTOR(ShownColumn) shown;
  EntityParts stored;     // what comes from the record,
  bool stored_of_variant; // and whether the best variant's own values do
} CardMaker;

// Whether its column gives back exactly what was written.
static bool is_whole_in_column(const Field *attribute) {
  return field_is_indexed(attribute) && !attribute->varies && !attribute->array && !type_is_range(attribute->type) &&
         attribute->type.kind != TYPE_DATETIME;
}

static bool find_columns(CardMaker *maker) {
  const Content *content = maker->content;
  if (content->fields[ASSOCIATED].wanted || content->all_locales || content->locales.count > 1) return false;
  Text locale = content->locales.count ? *content->locales.items : TEXT("");
  EACH(field, content->schema->fields[ATTRIBUTE]) {
    if (!content_has_field(content, ATTRIBUTE, *field)) continue;
    if (!is_whole_in_column(*field) || maker->shown.count == MOST_COLUMNS) return false;
    *PUSH(maker->arena, maker->shown) = (ShownColumn){*field, NULL};
  }
  EACH(shown, maker->shown)
    shown->column = reader_column(maker->reader, attribute_column(COLUMN_ATTRIBUTE, NULL, shown->attribute, locale));
  if (locale.size) maker->locale = reader_column(maker->reader, (ColumnId){.kind = COLUMN_LOCALE, .name = locale});
  return true;
}

static CardMaker maker_new(Reader *reader) {
  const Content *content = &reader->source.plan->content;
  CardMaker maker = {reader, reader->source.arena, content,
                     .heads = reader_column(reader, (ColumnId){.kind = COLUMN_HEAD})};
  maker.stored = content_parts(content) & PART_REFERENCES;
  bool has_sections = content->fields[ATTRIBUTE].wanted || content->fields[ASSOCIATED].wanted;
  if (has_sections && (maker.stored || !find_columns(&maker))) maker.stored |= PART_SECTIONS;
  maker.stored_of_variant =
      content->variants && (content->fields[ASSOCIATED].wanted || content_has_varying(content, ATTRIBUTE) ||
                            content_has_varying(content, REFERENCE));
  return maker;
}

static bool is_a_card(const Plan *plan) {
  const Content *content = &plan->content;
  const Field *stock = content->sells_best ? schema_stock(plan->schema) : NULL;
  bool has_hidden_in_scope = !content->with_unpublished && schema_publisher(plan->schema) != plan->publisher;
  return content->prices <= PRICES_NONE && content->variants <= VARIANTS_BEST && !content->annotator &&
         !plan->schema->hierarchy && !has_hidden_in_scope && (!stock || stock->filterable);
}

static const Chunk *chunk_having(const Column *column, uint32_t row) {
  const Chunk *chunk = column_chunk(column, row / CHUNK_ROWS);
  return chunk && bit_get(chunk->present.words, row % CHUNK_ROWS) ? chunk : NULL;
}

static void read_sections(const CardMaker *maker, uint32_t row, Entity *entity) {
  bool is_localized = maker->locale && chunk_having(maker->locale, row);
  Section *sections = entity->sections.items = NEW_ARRAY(maker->arena, Section, 1 + is_localized);
  entity->sections.count = 1 + is_localized;
  if (is_localized) sections[1].locale = *maker->content->locales.items;
  EACH(shown, maker->shown) {
    const Field *attribute = shown->attribute;
    const Chunk *chunk = is_localized || !attribute->localized ? chunk_having(shown->column, row) : NULL;
    if (!chunk) continue;
    Value *value = NEW(maker->arena, Value);
    value->point.number = lane_at(&chunk->lanes[LANE_VALUE], chunk_cells(chunk, row % CHUNK_ROWS).first);
    if (type_is_text(attribute->type)) value->text = chunk_text(chunk, (size_t)value->point.number);
    *PUSH(maker->arena, sections[attribute->localized].data[ATTRIBUTE]) = (Datum){attribute, value, 1};
  }
}

static void add_prices(const CardMaker *maker, const ListColumns *columns, uint32_t row, Prices *prices) {
  EACH(list, *columns) {
    const Chunk *chunk = chunk_having(list->column, row);
    if (!chunk) continue;
    EACH_CELL(cell, chunk, row % CHUNK_ROWS) {
      Price price = price_of_cell(list, chunk, cell, maker->content->price_context);
      price.id = (int64_t)prices->count; // they come in the order in which they win
      *PUSH(maker->arena, *prices) = price;
    }
  }
}

// Of an entity that has one offer at most.
static Offers offers_of_row(const CardMaker *maker, uint32_t row) {
  const PriceColumns *columns = price_columns(maker->reader);
  Entity priced = {.handling = HANDLING_NONE};
  add_prices(maker, &columns->references_of_parts, row, &priced.prices);
  EACH(price, priced.prices) price->sellable = false;
  add_prices(maker, &columns->of_parts, row, &priced.prices);
  return entity_offers(maker->arena, &priced, maker->content->price_context, NULL);
}

static size_t first_variant(const VariantSlots *slots, const RowBlock *block, size_t row) {
  if (!block->variants) return 0;
  if (block->variants[row]) return (size_t)__builtin_ctzll(block->variants[row]);
  CellRange further = variant_further_slots(slots, row);
  for (size_t slot = further.first; slot < further.end; slot++)
    if (block->variants[slot]) return (slot - further.first + 1) * 64 + (size_t)__builtin_ctzll(block->variants[slot]);
  fail_damaged();
}

static void add_best(const CardMaker *maker, Entity *entity, Record record, size_t number, int64_t first_id) {
  Variant *best = entity->variants.items = NEW(maker->arena, Variant);
  entity->variants.count = 1;
  if (maker->stored_of_variant || !first_id)
    *best = record_variant(maker->arena, entity->schema, record, number, maker->stored_of_variant);
  else
    best->id = (int32_t)(first_id + (int64_t)number);
}

// Leaves the card empty if the columns do not tell its price.
static void make_card(const CardMaker *maker, const RowBlock *sold, uint32_t row, int32_t pk, Offers offers,
                      Card *card) {
  Reader *reader = maker->reader;
  const Content *content = maker->content;
  const Chunk *head = chunk_having(maker->heads, row);
  if (!head) fail_damaged();
  size_t cell = chunk_cells(head, row % CHUNK_ROWS).first;
  uint64_t handling = (uint64_t)lane_at(&head->lanes[LANE_HANDLING], cell);
  if (handling > HANDLING_SUM) fail_damaged();
  bool has_variants = chunk_having(reader->variants, row), is_priced = content_needs_offers(content);
  bool by_variant = is_priced && has_variants && handling == HANDLING_FIRST_OCCURRENCE;
  if (is_priced && !by_variant && handling != HANDLING_NONE) return;
  if (is_priced && !by_variant) offers = offers_of_row(maker, row);
  card->selling = offers_selling_price(&offers, content->price_context, content->selling_range);

  int64_t first_id = lane_at(&head->lanes[LANE_FIRST_ID], cell);
  bool names_variant = has_variants && (content->variants || by_variant);
  Record record = {0};
  if (maker->stored || (names_variant && !first_id)) record = row_directory_record(&reader->type->directory, pk);
  Entity *entity = maker->stored ? record_decode(maker->arena, content->schema, pk, record, maker->stored)
                                 : NEW(maker->arena, Entity);
  if (!entity) fail_damaged();
  entity->schema = content->schema;
  entity->pk = pk;
  entity->version = lane_at(&head->lanes[LANE_VERSION], cell);
  entity->handling = (PriceHandling)handling;
  if (content->fields[ATTRIBUTE].wanted && !maker->stored) read_sections(maker, row, entity);
  card->entity = entity;
  card->is_chosen = true;
  if (!names_variant) return;

  Offer *lowest = by_variant && card->selling.lowest ? &offers.items[card->selling.lowest - offers.items] : NULL;
  size_t number =
      lowest ? (size_t)lowest->part : first_variant(variant_slots(reader, sold->chunk), sold, row % CHUNK_ROWS);
  add_best(maker, entity, record, number, first_id);
  if (lowest) lowest->part = entity->variants.items->id;
}

// Some rows of a page, in one chunk.
typedef struct {
  RowBlock block;
  const uint32_t *rows; // of the whole page, as are the next two
  const Numbers *keys;
  Card *cards;
  const uint32_t *places; // on the page, by row
} Batch;

static void make_cards(const CardMaker *maker, const Batch *batch, const RowBlock *sold) {
  Reader *reader = maker->reader;
  if (mask_is_empty(&sold->mask)) return;
  arena_reset(reader->scratch);
  Offers *offers = RAW_ARRAY(reader->scratch, Offers, CHUNK_ROWS);
  EACH_ROW(row, &sold->mask) offers[row] = (Offers){0};
  if (content_needs_offers(maker->content)) variant_offers_list(reader, reader->scratch, sold, offers);
  EACH_ROW(row, &sold->mask) {
    uint32_t place = batch->places[row];
    make_card(maker, sold, batch->rows[place], (int32_t)batch->keys->items[place], offers[row], &batch->cards[place]);
  }
}

// As variants_prefer_stock does for a record: the rows that have variants in stock are sold by those alone.
static void make_batch(const CardMaker *maker, Batch *batch, Matcher *in_stock) {
  RowSet stocked = in_stock ? matcher_run(maker->reader, in_stock, &(RowSet){&batch->block, 1, 1}) : (RowSet){0};
  EACH(block, stocked) {
    make_cards(maker, batch, block);
    mask_remove(&batch->block.mask, &block->mask);
  }
  make_cards(maker, batch, &batch->block);
}

// Records lie scattered over the file. Asked for together, they arrive together.
static void prefetch_records(Reader *reader, const Numbers *keys) {
  enum { RECORDS = 64 };
  for (size_t i = 0; i < MIN(keys->count, (size_t)RECORDS); i++)
    row_directory_prefetch(&reader->type->directory, (int32_t)keys->items[i]);
}

const Card *cards_of_rows(Reader *reader, const RowSet *scope, const uint32_t *rows, const Numbers *keys) {
  const Plan *plan = reader->source.plan;
  CardMaker maker = is_a_card(plan) ? maker_new(reader) : (CardMaker){.stored = ALL_PARTS};
  if (maker.stored) prefetch_records(reader, keys);
  if (!maker.reader || (maker.stored && !plan->content.prices && !plan->content.variants)) return NULL;
  const Filter *filter = plan->content.sells_best ? filter_in_stock(maker.arena, plan->schema) : NULL;
  Matcher *in_stock = filter ? matcher_new(reader, filter) : NULL;

  // The places of each chunk are chained, from 1.
  uint32_t *first = NEW_ARRAY(maker.arena, uint32_t, reader->chunk_count),
           *next = RAW_ARRAY(maker.arena, uint32_t, keys->count);
  for (size_t place = keys->count; place-- > 0;) {
    next[place] = first[rows[place] / CHUNK_ROWS];
    first[rows[place] / CHUNK_ROWS] = (uint32_t)place + 1;
  }
  Card *cards = NEW_ARRAY(maker.arena, Card, keys->count);
  uint32_t *places = RAW_ARRAY(maker.arena, uint32_t, CHUNK_ROWS);
  for (size_t place = 0; place < keys->count; place++) {
    uint32_t chunk = rows[place] / CHUNK_ROWS;
    if (first[chunk] != place + 1) continue;
    Batch batch = {{.chunk = chunk, .variants = row_set_block(scope, chunk)->variants}, rows, keys, cards, places};
    for (uint32_t at = first[chunk]; at; at = next[at - 1]) {
      bit_set(batch.block.mask.words, rows[at - 1] % CHUNK_ROWS);
      places[rows[at - 1] % CHUNK_ROWS] = at - 1;
    }
    make_batch(&maker, &batch, in_stock);
  }
  return cards;
}
