#include "embedded/index/cells.h"

static void attribute_cells(CellSink *sink, const Field *reference, int64_t position, Text locale, const Datum *datum) {
  const Field *field = datum->field;
  if (!field_is_indexed(field)) return;
  EACH(value, *datum) {
    Cell *cell = sink->add(sink, attribute_column(COLUMN_ATTRIBUTE, reference, field, locale));
    cell->lanes[LANE_REFERENCE] = position;
    if (type_is_text(field->type))
      cell->text = value->text;
    else
      cell->lanes[LANE_VALUE] = value->from.number;
    if (type_is_range(field->type)) cell->lanes[LANE_RANGE_END] = value->to.number;
    if (!field_is_collated(field)) continue;
    Text key = collation_key(sink->collators, sink->arena, locale, value->text);
    sink->add(sink, attribute_column(COLUMN_COLLATION, NULL, field, locale))->text = key;
  }
}

static void reference_cells(CellSink *sink, const Entity *entity) {
  int64_t position = 0;
  EACH(reference, entity->references) {
    position = reference > entity->references.items && reference[-1].field == reference->field ? position + 1 : 0;
    sink->add(sink, target_column(reference->field))->lanes[LANE_VALUE] = reference->pk;
    EACH(datum, reference->attributes) attribute_cells(sink, reference->field, position, (Text){0}, datum);
  }
}

typedef struct {
  const Price *price;
  int64_t part;
} PartPrice;

static int list_order(const PartPrice *a, const PartPrice *b) {
  int order = text_compare(a->price->currency, b->price->currency);
  return order ? order : text_compare(a->price->list, b->price->list);
}

static int part_price_order(const void *left, const void *right) {
  const PartPrice *a = left, *b = right;
  int order = list_order(a, b);
  if (order) return order;
  return a->part != b->part ? COMPARE(a->part, b->part) : COMPARE(a->price->id, b->price->id);
}

static int64_t *add_with_slot(CellSink *sink, ColumnId column, int64_t part) {
  Cell *cell = sink->add(sink, column);
  cell->lanes[LANE_SLOT] = part * CHUNK_ROWS + cell->row;
  return cell->lanes;
}

static void price_cell(CellSink *sink, const PartPrice *item, bool is_plain) {
  const Price *price = item->price;
  ColumnKind kind = is_plain ? COLUMN_PLAIN_PRICE : COLUMN_OTHER_PRICE;
  int64_t *lanes = add_with_slot(sink, (ColumnId){kind, currency_number(price->currency), price->list}, item->part);
  lanes[LANE_WITH_TAX] = price->with_tax;
  lanes[LANE_WITHOUT_TAX] = price->without_tax;
  if (is_plain) return;
  lanes[LANE_VALID_FROM] = price->validity.from.number;
  lanes[LANE_VALID_TO] = price->validity.to.number;
}

static void price_cells(CellSink *sink, Arena *scratch, const Entity *entity) {
  Numbers parts = {0};
  if (entity->handling != HANDLING_NONE)
    EACH(price, entity->prices)
      if (price->sellable) *PUSH(scratch, parts) = price->inner_record;
  numbers_make_set(&parts);
  for (size_t part = 1; part < parts.count; part++)
    add_with_slot(sink, (ColumnId){.kind = COLUMN_PARTS}, (int64_t)part)[LANE_IS_SUM] =
        entity->handling == HANDLING_SUM;

  VECTOR(PartPrice) prices = {0};
  EACH(price, entity->prices)
    if (price->sellable)
      *PUSH(scratch, prices) = (PartPrice){price, (int64_t)numbers_rank(&parts, price->inner_record)};
  SORT(prices, part_price_order);
  EACH(item, prices) {
    const Value *validity = &item->price->validity;
    bool leads = item == prices.items || list_order(item - 1, item) || item[-1].part != item->part;
    // One that is always valid hides those of its part with higher ids, wherever they are kept.
    price_cell(sink, item, leads && validity->from.open && validity->to.open);
  }
}

void entity_cells(CellSink *sink, Arena *scratch, const Entity *entity) {
  sink->add(sink, (ColumnId){.kind = COLUMN_KEY})->lanes[LANE_VALUE] = entity->pk;
  EACH(section, entity->sections) {
    if (section->locale.size) sink->add(sink, (ColumnId){.kind = COLUMN_LOCALE, .name = section->locale});
    EACH(datum, section->data[ATTRIBUTE]) attribute_cells(sink, NULL, 0, section->locale, datum);
  }
  reference_cells(sink, entity);
  price_cells(sink, scratch, entity);
}
