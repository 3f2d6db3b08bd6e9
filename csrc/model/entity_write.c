#include "model/entity_write.h"

#include "model/price_json.h"
#include "model/publishing.h"
#include "model/variants.h"

const Content WHOLE_ENTITY = {
    .body = true,
    .fields = {{true, true, NULL}, {true, true, NULL}, {true, true, NULL}},
    .all_locales = true,
    .prices = PRICES_ALL,
    .price_context = &(const PriceContext){.has_lists = false},
    .with_unpublished = true,
    .with_private_lists = true,
};

static bool wants_all_fields(const Content *content) {
  for (int kind = 0; kind < FIELD_KINDS; kind++)
    if (!content->fields[kind].all) return false;
  return content->prices == PRICES_ALL && !content->only_localized && !content->variants;
}

static bool wants_sections(const Content *content) {
  return content->fields[ATTRIBUTE].wanted || content->fields[ASSOCIATED].wanted;
}

// The prices of a variant that is unpublished are not listed.
static bool hides_prices(const Content *content) {
  const Field *publisher = content->with_unpublished ? NULL : schema_publisher(content->schema);
  return publisher && publisher->varies && content->prices > PRICES_NONE;
}

bool content_has_varying(const Content *content, FieldKind kind) {
  EACH(field, content->schema->fields[kind])
    if ((*field)->varies && content_has_field(content, kind, *field)) return true;
  return false;
}

EntityParts content_parts(const Content *content) {
  return (wants_sections(content) ? PART_SECTIONS : 0) | (content->annotator ? content->annotator->parts : 0) |
         (content->fields[REFERENCE].wanted ? PART_REFERENCES : 0) |
         (content->prices || content_needs_offers(content) ? PART_PRICES : 0) |
         (content->sells_best ? PART_SECTIONS : 0) |
         (content->variants || wants_all_fields(content) || hides_prices(content) ? PART_VARIANTS : 0);
}

static bool wants_offers(const Content *content) {
  return content->prices && price_context_sells(content->price_context);
}

bool content_needs_matches(const Content *content, const Entity *entity) {
  return content->variants ? entity->variants.count > 0 : wants_offers(content) && entity_prices_by_variant(entity);
}

static bool is_chosen(FieldChoice choice, const Field *field) {
  return !choice.only || choice.only[field->id];
}

static bool locale_is_chosen(const Content *content, const Section *section) {
  return content->all_locales || texts_have(&content->locales, section->locale);
}

typedef struct {
  const Referents *referents;
  Arena *arena;
  Output *out;
  const Entity *entity;
  const uint64_t *shown, *matching; // of its variants, or NULL for all
  const Content *content;
  Offers offers;
  SellingPrice selling;
  const Variant *best;
  bool has_left_out; // a value, a price or a variant
} Writing;

static bool is_kept(Writing *writing, bool is_wanted) {
  writing->has_left_out |= !is_wanted;
  return is_wanted;
}

static void write_data(Writing *writing, FieldKind kind, const Data *data, FieldChoice choice) {
  Output *out = writing->out;
  out->open(out, kind == ATTRIBUTE ? TEXT("attributes") : TEXT("associated_data"), JSON_OBJECT, data->count);
  EACH(datum, *data) {
    const Field *field = datum->field;
    if (!is_kept(writing, is_chosen(choice, field))) continue;
    if (kind == ASSOCIATED) {
      out->json(out, field->name, datum->items->text);
    } else if (field->array) {
      open_array(out, field->name, datum->count);
      EACH(value, *datum) value_write(out, NO_KEY, field->type, value);
      close_array(out);
    } else {
      value_write(out, field->name, field->type, datum->items);
    }
  }
  close_object(out);
}

static void write_section(Writing *writing, const Section *section) {
  const Content *content = writing->content;
  for (FieldKind kind = ATTRIBUTE; kind <= ASSOCIATED; kind++)
    if (content->fields[kind].wanted) write_data(writing, kind, &section->data[kind], content->fields[kind]);
}

static void write_sections(Writing *writing) {
  Output *out = writing->out;
  const Entity *entity = writing->entity;
  const Content *content = writing->content;
  if (!content->only_localized) write_section(writing, entity->sections.items);
  if (!content->all_locales && !content->locales.count) return;
  open_object(out, TEXT("localized"));
  EACH(section, entity->sections) {
    if (!section->locale.size || !locale_is_chosen(content, section)) continue;
    open_object(out, section->locale);
    write_section(writing, section);
    close_object(out);
  }
  close_object(out);
}

static void write_reference(Writing *writing, const Reference *reference, ReferencedContent wanted) {
  Output *out = writing->out;
  open_object(out, NO_KEY);
  out->string(out, TEXT("name"), reference->field->name);
  out->integer(out, TEXT("pk"), reference->pk);
  if (reference->group) out->integer(out, TEXT("group"), reference->group);
  if (reference->attributes.count) write_data(writing, ATTRIBUTE, &reference->attributes, (FieldChoice){0});
  if (wanted.entity) writing->referents->write(writing->referents, out, TEXT("entity"), reference->pk, wanted.entity);
  if (wanted.group)
    writing->referents->write(writing->referents, out, TEXT("group_entity"), reference->group, wanted.group);
  close_object(out);
}

static void write_references(Writing *writing, const EntityReferences *references) {
  const Content *content = writing->content;
  open_array(writing->out, TEXT("references"), references->count);
  for (size_t first = 0, end = 0; first < references->count; first = end) {
    const Field *field = references->items[first].field;
    while (end < references->count && references->items[end].field == field) end++;
    if (!is_kept(writing, is_chosen(content->fields[REFERENCE], field))) continue;
    ReferencedContent wanted = {0};
    if (writing->referents && content->referenced) wanted = content->referenced[field->id];
    EntityReferences listed = {references->items + first, end - first, 0};
    if (wanted.related) listed = writing->referents->choose(writing->referents, wanted.related, listed);
    EACH(reference, listed) write_reference(writing, reference, wanted);
  }
  close_array(writing->out);
}

static void write_offer(const Writing *writing, const Offer *offer, const Offer *highest) {
  if (offer)
    selling_price_write(writing->out, schema_price_type(writing->entity->schema),
                        writing->content->price_context->currency, offer, highest);
}

static bool may_show_price(const Writing *writing, const Price *price) {
  const Entity *entity = writing->entity;
  const Content *content = writing->content;
  const Variant *owner =
      writing->shown && entity_prices_by_variant(entity) ? variant_find(entity, price->inner_record) : NULL;
  if (owner && !variant_is_among(entity, owner, writing->shown)) return false;
  return content->with_private_lists || !schema_list_is_private(entity->schema, price->list) ||
         map_find(&content->price_context->list_ranks, price->list);
}

static void write_prices(Writing *writing) {
  Output *out = writing->out;
  const Entity *entity = writing->entity;
  const Content *content = writing->content;
  const PriceContext *context = content->price_context;
  out->string(out, TEXT("price_handling"), text_of(HANDLING_NAMES[entity->handling]));
  open_array(out, TEXT("prices"), content->prices == PRICES_ALL ? entity->prices.count : 0);
  for (size_t i = 0; content->prices > PRICES_NONE && i < entity->prices.count; i++) {
    const Price *price = &entity->prices.items[i];
    if (is_kept(writing,
                (content->prices == PRICES_ALL || price_fits(price, context)) && may_show_price(writing, price)))
      price_write(out, schema_price_type(entity->schema), price);
  }
  close_array(out);
  SellingPrice selling = writing->selling;
  write_offer(writing, selling.lowest, entity->handling == HANDLING_FIRST_OCCURRENCE ? selling.highest : NULL);
}

// Only what it has of its own, so that it can be written back.
static void write_variant_as_written(Writing *writing, const Variant *variant) {
  for (FieldKind kind = ATTRIBUTE; kind <= ASSOCIATED; kind++)
    if (variant->data[kind].count) write_data(writing, kind, &variant->data[kind], writing->content->fields[kind]);
  if (variant->references.count) write_references(writing, &variant->references);
}

// What it ends up with.
static void write_variant_as_sold(Writing *writing, const Variant *variant) {
  const Entity *entity = writing->entity;
  const Content *content = writing->content;
  writing->out->boolean(writing->out, TEXT("matches"), variant_is_among(entity, variant, writing->matching));
  if (variant == writing->best && content->variants != VARIANTS_BEST)
    writing->out->boolean(writing->out, TEXT("best"), true);
  if (wants_sections(content) && !content->only_localized) {
    Section section = {.data = {variant_attributes(writing->arena, entity, variant), variant->data[ASSOCIATED]}};
    write_section(writing, &section);
  }
  if (content->fields[REFERENCE].wanted) {
    EntityReferences references = content_has_varying(content, REFERENCE)
                                      ? variant_references(writing->arena, entity, variant)
                                      : (EntityReferences){0};
    write_references(writing, &references);
  }
  const Offer *offer = variant == writing->best && writing->selling.lowest
                           ? writing->selling.lowest
                           : variant_offer(entity, &writing->offers, variant);
  if (content->prices) write_offer(writing, offer, NULL);
}

static void write_variants(Writing *writing, void (*write)(Writing *, const Variant *)) {
  const Entity *entity = writing->entity;
  const Variant **by_place = NEW_ARRAY(writing->arena, const Variant *, entity->variants.count);
  EACH(variant, entity->variants) by_place[variant->place] = variant;
  open_array(writing->out, TEXT("variants"), entity->variants.count);
  for (size_t place = 0; place < entity->variants.count; place++) {
    const Variant *variant = by_place[place];
    if (!variant) fail_damaged();
    const uint64_t *listed = writing->content->variants == VARIANTS_MATCHING ? writing->matching : writing->shown;
    bool is_listed = writing->content->variants == VARIANTS_BEST ? variant == writing->best
                                                                 : variant_is_among(entity, variant, listed);
    if (!is_kept(writing, is_listed)) continue;
    open_object(writing->out, NO_KEY);
    writing->out->integer(writing->out, TEXT("id"), variant->id);
    write(writing, variant);
    close_object(writing->out);
  }
  close_array(writing->out);
}

static bool is_whole(const Entity *entity, const Content *content) {
  if (!wants_all_fields(content)) return false;
  EACH(section, entity->sections)
    if (section->locale.size && !locale_is_chosen(content, section)) return false;
  for (size_t id = 0; content->referenced && id < entity->schema->fields[REFERENCE].count; id++)
    if (content->referenced[id].related) return false;
  return true;
}

static void choose_what_to_show(Writing *writing) {
  const Entity *entity = writing->entity;
  const Content *content = writing->content;
  if (!content->with_unpublished) writing->shown = published_variants(writing->arena, entity);
  if (!writing->matching) writing->matching = writing->shown;
  const uint64_t *sold = writing->matching;
  if (content->sells_best) sold = variants_prefer_stock(writing->arena, entity, sold);
  if (content_needs_offers(content)) {
    const uint64_t *priced = content->variants == VARIANTS_ALL ? NULL : writing->matching;
    writing->offers = entity_offers(writing->arena, entity, content->price_context, priced);
    Offers for_sale =
        sold == priced ? writing->offers : offers_of_variants(writing->arena, entity, &writing->offers, sold);
    writing->selling = offers_selling_price(&for_sale, content->price_context, content->selling_range);
  }
  if (!content->sells_best) return;
  if (writing->selling.lowest && entity_prices_by_variant(entity))
    writing->best = variant_find(entity, writing->selling.lowest->part);
  EACH(variant, entity->variants)
    if (!writing->best && variant_is_among(entity, variant, sold)) writing->best = variant;
}

static void write_body(Writing *writing) {
  Output *out = writing->out;
  const Entity *entity = writing->entity;
  const Content *content = writing->content;
  out->integer(out, TEXT("version"), entity->version);
  if (entity->parent) out->integer(out, TEXT("parent"), entity->parent);
  if (entity->schema->hierarchy) out->integer(out, TEXT("order"), entity->order);
  if (wants_sections(content)) write_sections(writing);
  if (content->fields[REFERENCE].wanted) write_references(writing, &entity->references);
  if (content->prices) write_prices(writing);
  if (content->variants)
    write_variants(writing, write_variant_as_sold);
  else if (entity->variants.count && wants_all_fields(content))
    write_variants(writing, write_variant_as_written);
  if (entity->last_variant_id && wants_all_fields(content))
    out->integer(out, TEXT("last_variant_id"), entity->last_variant_id);
  if (content->annotator)
    content->annotator->write(content->annotator->context, writing->referents, writing->arena, out, entity);
  if (writing->has_left_out || !is_whole(entity, content)) out->boolean(out, TEXT("partial"), true);
}

// About. A Lua table that is made too small is built a second time.
static size_t member_count(const Content *content) {
  if (!content->body) return 2;
  size_t count = 4 + wants_sections(content) + (content->prices ? 2 : 0) + wants_offers(content);
  for (int kind = 0; kind < FIELD_KINDS; kind++) count += content->fields[kind].wanted;
  return count + (content->variants ? 1 : 0);
}

static void open_entity(Output *out, Text key, const Schema *schema, int32_t pk, size_t members) {
  out->open(out, key, JSON_OBJECT, members);
  out->string(out, TEXT("type"), schema->name);
  out->integer(out, TEXT("pk"), pk);
}

void entity_write_key(Output *out, const Schema *schema, int32_t pk) {
  open_entity(out, NO_KEY, schema, pk, 2);
  close_object(out);
}

void card_write(const Referents *referents, Arena *arena, Output *out, Text key, const Card *card,
                const Content *content) {
  const Entity *entity = card->entity;
  Writing writing = {
      referents, arena, out, entity, .matching = card->matching, .content = content, .selling = card->selling};
  if (card->is_chosen)
    writing.best = entity->variants.items;
  else if (content->body)
    choose_what_to_show(&writing);
  open_entity(out, key, entity->schema, entity->pk, member_count(content));
  if (content->body) write_body(&writing);
  close_object(out);
}

void entity_write(Arena *arena, Output *out, Text key, const Entity *entity, const Content *content) {
  card_write(NULL, arena, out, key, &(Card){.entity = entity}, content);
}
