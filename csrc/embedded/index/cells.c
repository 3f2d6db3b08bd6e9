#include "embedded/index/cells.h"

#include "model/spread.h"

// Whose a value is: a reference's, some variants', or with neither the entity's.
typedef struct {
  const Field *reference;
  int64_t position; // of that reference among the entity's of its name
  const VariantBits *holders;
} Owner;

static Cell *add_owned(CellSink *sink, ColumnId column, Owner owner) {
  Cell *cell = sink->add(sink, owner.holders ? variant_column(column) : column);
  cell->lanes[LANE_REFERENCE] = owner.position;
  if (!owner.holders) return cell;
  cell->lanes[LANE_VALUE_SLOT] = (int64_t)owner.holders->word * CHUNK_ROWS + cell->row;
  cell->lanes[LANE_HOLDERS] = (int64_t)owner.holders->bits;
  return cell;
}

static void value_cells(CellSink *sink, Owner owner, Text locale, const Field *field, const Value *value) {
  Cell *cell = add_owned(sink, attribute_column(COLUMN_ATTRIBUTE, owner.reference, field, locale), owner);
  if (type_is_text(field->type))
    cell->text = value->text;
  else
    cell->lanes[LANE_VALUE] = value->from.number;
  if (type_is_range(field->type)) cell->lanes[LANE_RANGE_END] = value->to.number;
  if (!field_is_collated(field)) return;
  Text key = field_sort_key(sink->collators, sink->arena, field, locale, value->text);
  add_owned(sink, attribute_column(COLUMN_COLLATION, owner.reference, field, locale), owner)->text = key;
}

static void attribute_cells(CellSink *sink, Owner owner, Text locale, const Data *data) {
  EACH(datum, *data)
    if (field_is_indexed(datum->field))
      EACH(value, *datum) value_cells(sink, owner, locale, datum->field, value);
}

static void reference_cells(CellSink *sink, const Entity *entity) {
  Owner owner = {0};
  EACH(reference, entity->references) {
    sink->add(sink, target_column(reference->field))->lanes[LANE_VALUE] = reference->pk;
    owner = (Owner){reference->field, owner.reference == reference->field ? owner.position + 1 : 0, NULL};
    attribute_cells(sink, owner, (Text){0}, &reference->attributes);
  }
}

static void variant_cells(CellSink *sink, const Entity *entity, const Spread *spread) {
  for (size_t word = 0; word < entity_variant_words(entity); word++)
    cell_with_slot(sink, (ColumnId){.kind = COLUMN_VARIANTS}, (int64_t)word)[LANE_HOLDERS] =
        (int64_t)entity_variant_word(entity, word);
  EACH(item, spread->attributes)
    value_cells(sink, (Owner){.holders = &item->holders}, (Text){0}, item->field, &item->value);
  EACH(item, spread->references)
    add_owned(sink, target_column(item->field), (Owner){.holders = &item->holders})->lanes[LANE_VALUE] =
        item->value.point.number;
}

static void head_cell(CellSink *sink, const Entity *entity) {
  int64_t *lanes = sink->add(sink, (ColumnId){.kind = COLUMN_HEAD})->lanes, count = (int64_t)entity->variants.count;
  const Variant *variants = entity->variants.items;
  lanes[LANE_VERSION] = entity->version;
  lanes[LANE_HANDLING] = entity->handling;
  if (count && variants[count - 1].id - variants->id == count - 1) lanes[LANE_FIRST_ID] = variants->id;
}

void entity_cells(CellSink *sink, Arena *scratch, const Entity *entity) {
  Spread spread = entity_spread(scratch, entity);
  sink->add(sink, (ColumnId){.kind = COLUMN_KEY})->lanes[LANE_VALUE] = entity->pk;
  head_cell(sink, entity);
  EACH(section, spread.common.sections) {
    if (section->locale.size) sink->add(sink, (ColumnId){.kind = COLUMN_LOCALE, .name = section->locale});
    attribute_cells(sink, (Owner){0}, section->locale, &section->data[ATTRIBUTE]);
  }
  reference_cells(sink, &spread.common);
  variant_cells(sink, entity, &spread);
  price_cells(sink, scratch, entity);
}
