// record    = head, sized(sections), sized(references), sized(prices), variants if it has some
// head      = parent, order, handling and flags, the last variant id if a flag says so
// section   = locale, attributes, associated data
// reference = field, pk, group, attributes
// prices    = the names of their lists and currencies, once each; then the prices
// variants  = the id and place of each; then the attributes, associated data and references of each
// Every number is a varint, and every list begins with its length.
#include "model/record.h"

#include "base/limits.h"

enum { HANDLING_BITS = 3, HAS_LAST_VARIANT_ID = 4, HEAD_BITS = 7 };
enum { OPEN_FROM = 1, OPEN_TO = 2 };
enum { SELLABLE = 1, TIMED = 2, HAS_INNER_RECORD = 4 };

// Variants mostly cost the same. So a price of an entity that has some can repeat one of the last few, with the next
// id: its flags then say how far back, and only its inner record follows.
enum { ONE_BACK = 8, FURTHEST_BACK = 15 };

static const Type VALIDITY = {TYPE_DATETIME_RANGE, 0};

static void put_point(Buffer *buffer, Type type, Point point) {
  buffer_signed(buffer, point.number);
  if (type.kind == TYPE_DATETIME) buffer_signed(buffer, point.offset);
}

static Point take_point(Text *rest, Type type) {
  Point point = {.number = take_signed(rest)};
  if (type.kind == TYPE_DATETIME) point.offset = (int16_t)take_signed(rest);
  return point;
}

// Associated data has the type of a string.
static void put_value(Buffer *buffer, Type type, const Value *value) {
  if (type_is_text(type)) {
    buffer_sized(buffer, value->text);
  } else if (type_is_range(type)) {
    buffer_varint(buffer, (value->from.open ? OPEN_FROM : 0) | (value->to.open ? OPEN_TO : 0));
    if (!value->from.open) put_point(buffer, type_of_ends(type), value->from);
    if (!value->to.open) put_point(buffer, type_of_ends(type), value->to);
  } else {
    put_point(buffer, type, value->point);
  }
}

static inline Value take_value(Text *rest, Type type) {
  if (type_is_text(type)) return (Value){.text = take_sized(rest)};
  if (!type_is_range(type)) return (Value){.point = take_point(rest, type)};
  uint64_t open = take_varint(rest);
  Value range = OPEN_RANGE;
  if (!(open & OPEN_FROM)) range.from = take_point(rest, type_of_ends(type));
  if (!(open & OPEN_TO)) range.to = take_point(rest, type_of_ends(type));
  return range;
}

static inline size_t take_index(Text *rest, size_t count) {
  uint64_t index = take_varint(rest);
  if (index >= count) fail_damaged();
  return index;
}

// Gives a vector the stored number of items, for the caller to fill.
#define TAKE_ITEMS(arena, rest, vector)                                                                                \
  ((vector).capacity = (vector).count = take_count(rest),                                                              \
   (vector).items = arena_alloc(arena, (vector).count * sizeof *(vector).items))

static void put_data(Buffer *buffer, const Data *data) {
  buffer_varint(buffer, data->count);
  EACH(datum, *data) {
    buffer_varint(buffer, datum->field->id);
    if (datum->field->array) buffer_varint(buffer, datum->count);
    EACH(value, *datum) put_value(buffer, datum->field->type, value);
  }
}

static Data take_some_data(Arena *arena, Text *rest, const Fields *fields) {
  Data data;
  TAKE_ITEMS(arena, rest, data);
  EACH(datum, data) {
    const Field *field = fields->items[take_index(rest, fields->count)];
    size_t count = field->array ? take_count(rest) : 1;
    Value *values = RAW_ARRAY(arena, Value, count);
    for (size_t i = 0; i < count; i++) values[i] = take_value(rest, field->type);
    *datum = (Datum){field, values, count};
  }
  return data;
}

// Most references and variants have none of a kind.
static inline Data take_data(Arena *arena, Text *rest, const Fields *fields) {
  if (!rest->size || *rest->data) return take_some_data(arena, rest, fields);
  *rest = text_after(*rest, 1);
  return (Data){0};
}

static void put_sections(Buffer *buffer, const Entity *entity) {
  buffer_varint(buffer, entity->sections.count);
  EACH(section, entity->sections) {
    buffer_sized(buffer, section->locale);
    put_data(buffer, &section->data[ATTRIBUTE]);
    put_data(buffer, &section->data[ASSOCIATED]);
  }
}

static void take_sections(Arena *arena, Text *rest, Entity *entity) {
  TAKE_ITEMS(arena, rest, entity->sections);
  if (!entity->sections.count) fail_damaged();
  EACH(section, entity->sections) {
    section->locale = take_sized(rest);
    section->data[ATTRIBUTE] = take_data(arena, rest, &entity->schema->fields[ATTRIBUTE]);
    section->data[ASSOCIATED] = take_data(arena, rest, &entity->schema->fields[ASSOCIATED]);
  }
}

static void put_reference_list(Buffer *buffer, const EntityReferences *references) {
  buffer_varint(buffer, references->count);
  EACH(reference, *references) {
    buffer_varint(buffer, reference->field->id);
    buffer_varint(buffer, (uint64_t)reference->pk);
    buffer_varint(buffer, (uint64_t)reference->group);
    put_data(buffer, &reference->attributes);
  }
}

static EntityReferences take_reference_list(Arena *arena, Text *rest, const Fields *fields) {
  EntityReferences references;
  TAKE_ITEMS(arena, rest, references);
  EACH(reference, references) {
    reference->field = fields->items[take_index(rest, fields->count)];
    reference->pk = (int32_t)take_varint(rest);
    reference->group = (int32_t)take_varint(rest);
    reference->attributes = take_data(arena, rest, &reference->field->attributes);
  }
  return references;
}

static void put_references(Buffer *buffer, const Entity *entity) {
  put_reference_list(buffer, &entity->references);
}

static void take_references(Arena *arena, Text *rest, Entity *entity) {
  entity->references = take_reference_list(arena, rest, &entity->schema->fields[REFERENCE]);
}

static void put_variants(Buffer *buffer, const Entity *entity) {
  buffer_varint(buffer, entity->variants.count);
  EACH(variant, entity->variants) {
    buffer_varint(buffer, (uint64_t)variant->id);
    buffer_varint(buffer, variant->place);
  }
  EACH(variant, entity->variants) {
    put_data(buffer, &variant->data[ATTRIBUTE]);
    put_data(buffer, &variant->data[ASSOCIATED]);
    put_reference_list(buffer, &variant->references);
  }
}

static void take_own_values(Arena *arena, Text *rest, const Fields *fields, Variant *variant) {
  variant->data[ATTRIBUTE] = take_data(arena, rest, &fields[ATTRIBUTE]);
  variant->data[ASSOCIATED] = take_data(arena, rest, &fields[ASSOCIATED]);
  variant->references = take_reference_list(arena, rest, &fields[REFERENCE]);
}

static inline void skip_data(Text *rest, const Fields *fields) {
  for (size_t left = take_count(rest); left; left--) {
    const Field *field = fields->items[take_index(rest, fields->count)];
    for (size_t count = field->array ? take_count(rest) : 1; count; count--) take_value(rest, field->type);
  }
}

static void skip_own_values(Text *rest, const Fields *fields) {
  skip_data(rest, &fields[ATTRIBUTE]);
  skip_data(rest, &fields[ASSOCIATED]);
  for (size_t left = take_count(rest); left; left--) {
    const Field *field = fields[REFERENCE].items[take_index(rest, fields[REFERENCE].count)];
    take_varint(rest);
    take_varint(rest);
    skip_data(rest, &field->attributes);
  }
}

static void take_variants(Arena *arena, Text *rest, Entity *entity, bool only_ids) {
  const Fields *fields = entity->schema->fields;
  TAKE_ITEMS(arena, rest, entity->variants);
  if (entity->variants.count > MAX_INNER_RECORDS) fail_damaged();
  EACH(variant, entity->variants) {
    *variant = (Variant){.id = (int32_t)take_index(rest, (size_t)INT32_MAX + 1)};
    variant->place = (uint32_t)take_index(rest, entity->variants.count);
    if (variant > entity->variants.items && variant[-1].id >= variant->id) fail_damaged();
  }
  if (only_ids) return;
  EACH(variant, entity->variants) take_own_values(arena, rest, fields, variant);
}

typedef struct {
  Texts texts;
  Map positions; // from 1
} Names;

static size_t name_index(Arena *arena, Names *names, Text name) {
  MapEntry *entry = map_entry(arena, &names->positions, name);
  if (!entry->number) {
    *PUSH(arena, names->texts) = name;
    entry->number = names->texts.count;
  }
  return entry->number - 1;
}

static bool points_equal(Point a, Point b) {
  return a.number == b.number && a.offset == b.offset && a.open == b.open;
}

static bool repeats(const Price *price, const Price *earlier) {
  return price->with_tax == earlier->with_tax && price->without_tax == earlier->without_tax &&
         price->tax_rate == earlier->tax_rate && price->sellable == earlier->sellable &&
         price->timed == earlier->timed && !price_list_order(price, earlier) &&
         points_equal(price->validity.from, earlier->validity.from) &&
         points_equal(price->validity.to, earlier->validity.to);
}

// 0 if it repeats none.
static size_t steps_back(const Entity *entity, const Price *price) {
  size_t before = (size_t)(price - entity->prices.items);
  if (!entity->variants.count || !before || price->id != price[-1].id + 1 || price->inner_record == NO_INNER_RECORD)
    return 0;
  for (size_t steps = 1; steps <= MIN(before, (size_t)FURTHEST_BACK); steps++)
    if (repeats(price, price - steps)) return steps;
  return 0;
}

static void put_prices(Buffer *buffer, const Entity *entity) {
  Names names = {0};
  Buffer prices = {.arena = buffer->arena};
  buffer_varint(&prices, entity->prices.count);
  EACH(price, entity->prices) {
    size_t back = steps_back(entity, price);
    if (back) {
      buffer_varint(&prices, back * ONE_BACK);
      buffer_signed(&prices, price->inner_record);
      continue;
    }
    bool has_inner = price->inner_record != NO_INNER_RECORD;
    buffer_varint(&prices,
                  (price->sellable ? SELLABLE : 0) | (price->timed ? TIMED : 0) | (has_inner ? HAS_INNER_RECORD : 0));
    buffer_signed(&prices, price->id);
    buffer_varint(&prices, name_index(buffer->arena, &names, price->list));
    buffer_varint(&prices, name_index(buffer->arena, &names, price->currency));
    buffer_signed(&prices, price->without_tax);
    buffer_signed(&prices, price->with_tax);
    buffer_signed(&prices, price->tax_rate);
    if (has_inner) buffer_signed(&prices, price->inner_record);
    if (price->timed) put_value(&prices, VALIDITY, &price->validity);
  }
  buffer_varint(buffer, names.texts.count);
  EACH(name, names.texts) buffer_sized(buffer, *name);
  buffer_text(buffer, buffer_view(&prices));
}

static void take_prices(Arena *arena, Text *part, Entity *entity) {
  Texts names;
  TAKE_ITEMS(arena, part, names);
  EACH(name, names) *name = take_sized(part);
  TAKE_ITEMS(arena, part, entity->prices);
  Text rest = *part; // a copy, which can stay in registers
  for (Price *price = entity->prices.items, *end = price + entity->prices.count; price < end; price++) {
    uint64_t flags = take_varint(&rest);
    if (flags >= ONE_BACK) {
      if (flags / ONE_BACK > (size_t)(price - entity->prices.items)) fail_damaged();
      *price = *(price - flags / ONE_BACK);
      price->id = (int64_t)((uint64_t)price[-1].id + 1);
      price->inner_record = take_signed(&rest);
      continue;
    }
    price->sellable = flags & SELLABLE;
    price->timed = flags & TIMED;
    price->id = take_signed(&rest);
    price->list = names.items[take_index(&rest, names.count)];
    price->currency = names.items[take_index(&rest, names.count)];
    price->without_tax = take_signed(&rest);
    price->with_tax = take_signed(&rest);
    price->tax_rate = take_signed(&rest);
    price->inner_record = flags & HAS_INNER_RECORD ? take_signed(&rest) : NO_INNER_RECORD;
    price->validity = OPEN_RANGE;
    if (!price->timed) continue;
    *part = rest;
    price->validity = take_value(part, VALIDITY);
    rest = *part;
  }
}

// In the order of the bits of EntityParts.
static const struct {
  void (*put)(Buffer *, const Entity *);
  void (*take)(Arena *, Text *, Entity *);
} PARTS[] = {{put_sections, take_sections}, {put_references, take_references}, {put_prices, take_prices}};

static void put_head(Buffer *buffer, const Entity *entity) {
  buffer_varint(buffer, (uint64_t)entity->parent);
  buffer_signed(buffer, entity->order);
  buffer_varint(buffer, entity->handling | (entity->last_variant_id ? HAS_LAST_VARIANT_ID : 0));
  if (entity->last_variant_id) buffer_varint(buffer, (uint64_t)entity->last_variant_id);
}

static void take_head(Text *rest, Entity *entity) {
  entity->parent = (int32_t)take_varint(rest);
  entity->order = take_signed(rest);
  size_t flags = take_index(rest, HEAD_BITS + 1);
  if ((flags & HANDLING_BITS) > HANDLING_SUM) fail_damaged();
  entity->handling = (PriceHandling)(flags & HANDLING_BITS);
  if (flags & HAS_LAST_VARIANT_ID) entity->last_variant_id = (int32_t)take_index(rest, (size_t)INT32_MAX + 1);
}

Text record_encode(Arena *arena, const Entity *entity) {
  Buffer record = {.arena = arena};
  Buffer part = {.arena = arena};
  put_head(&record, entity);
  for (size_t i = 0; i < COUNT_OF(PARTS); i++) {
    part.size = 0;
    PARTS[i].put(&part, entity);
    buffer_sized(&record, buffer_view(&part));
  }
  if (entity->variants.count) put_variants(&record, entity);
  return buffer_view(&record);
}

Entity *record_decode(Arena *arena, const Schema *schema, int32_t pk, Record record, EntityParts parts) {
  if (!record.bytes.data) return NULL;
  Text rest = record.bytes;
  Entity *entity = NEW(arena, Entity);
  *entity = (Entity){.schema = schema, .pk = pk, .version = record.version};
  take_head(&rest, entity);
  for (size_t i = 0; i < COUNT_OF(PARTS); i++) {
    Text part = take_sized(&rest);
    if (parts >> i & 1) PARTS[i].take(arena, &part, entity);
  }
  if (rest.size && parts & (PART_PRICES | PART_VARIANTS)) take_variants(arena, &rest, entity, !(parts & PART_VARIANTS));
  return entity;
}

Variant record_variant(Arena *arena, const Schema *schema, Record record, size_t number, bool whole) {
  Text rest = record.bytes;
  take_head(&rest, &(Entity){0});
  for (size_t i = 0; i < COUNT_OF(PARTS); i++) take_sized(&rest);
  size_t count = take_count(&rest);
  if (number >= count) fail_damaged();
  Variant variant = {0};
  for (size_t i = 0; i < count; i++) {
    int32_t id = (int32_t)take_index(&rest, (size_t)INT32_MAX + 1);
    take_varint(&rest);
    if (i == number) variant.id = id;
  }
  if (!whole) return variant;
  for (size_t i = 0; i < number; i++) skip_own_values(&rest, schema->fields);
  take_own_values(arena, &rest, schema->fields, &variant);
  return variant;
}

static int32_t highest_variant_id(Text rest) {
  Entity head = {0};
  take_head(&rest, &head);
  if (head.last_variant_id) return head.last_variant_id;
  for (size_t i = 0; i < COUNT_OF(PARTS); i++) take_sized(&rest);
  int32_t id = 0;
  for (size_t left = rest.size ? take_count(&rest) : 0; left; left--) {
    id = (int32_t)take_index(&rest, (size_t)INT32_MAX + 1);
    take_varint(&rest);
  }
  return id;
}

Text record_replacing(Arena *arena, Text bytes, Text former) {
  int32_t last = bytes.data && former.data ? highest_variant_id(former) : 0;
  if (!last || last <= highest_variant_id(bytes)) return bytes;
  Entity head = {0};
  take_head(&bytes, &head);
  head.last_variant_id = last;
  Buffer record = {.arena = arena};
  put_head(&record, &head);
  buffer_text(&record, bytes);
  return buffer_view(&record);
}
