#include "model/entity_write.h"

#include "model/price_json.h"

const Content WHOLE_ENTITY = {
    .body = true,
    .fields = {{.wanted = true}, {.wanted = true}, {.wanted = true}},
    .all_locales = true,
    .prices = PRICES_ALL,
    .price_context = &(const PriceContext){.has_lists = false},
};

EntityParts content_parts(const Content *content) {
  return (content->fields[ATTRIBUTE].wanted || content->fields[ASSOCIATED].wanted ? PART_SECTIONS : 0) |
         (content->fields[REFERENCE].wanted ? PART_REFERENCES : 0) | (content->prices ? PART_PRICES : 0);
}

static bool is_chosen(FieldChoice choice, const Field *field) {
  return !choice.only || choice.only[field->id];
}

static bool locale_is_chosen(const Content *content, const Section *section) {
  return content->all_locales || texts_have(&content->locales, section->locale);
}

static void write_data(Output *out, FieldKind kind, const Data *data, FieldChoice choice) {
  out->open(out, kind == ATTRIBUTE ? TEXT("attributes") : TEXT("associated_data"), JSON_OBJECT, data->count);
  EACH(datum, *data) {
    const Field *field = datum->field;
    if (!is_chosen(choice, field)) continue;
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

static void write_section(Output *out, const Section *section, const Content *content) {
  for (FieldKind kind = ATTRIBUTE; kind <= ASSOCIATED; kind++)
    if (content->fields[kind].wanted) write_data(out, kind, &section->data[kind], content->fields[kind]);
}

static void write_sections(Output *out, const Entity *entity, const Content *content) {
  if (!content->only_localized) write_section(out, entity->sections.items, content);
  if (!content->all_locales && !content->locales.count) return;
  open_object(out, TEXT("localized"));
  EACH(section, entity->sections) {
    if (!section->locale.size || !locale_is_chosen(content, section)) continue;
    open_object(out, section->locale);
    write_section(out, section, content);
    close_object(out);
  }
  close_object(out);
}

static void write_references(const Referents *referents, Output *out, const Entity *entity, const Content *content) {
  open_array(out, TEXT("references"), entity->references.count);
  EACH(reference, entity->references) {
    if (!is_chosen(content->fields[REFERENCE], reference->field)) continue;
    open_object(out, NO_KEY);
    out->string(out, TEXT("name"), reference->field->name);
    out->integer(out, TEXT("pk"), reference->pk);
    if (reference->group) out->integer(out, TEXT("group"), reference->group);
    if (reference->attributes.count) write_data(out, ATTRIBUTE, &reference->attributes, (FieldChoice){0});
    if (referents && content->referenced) {
      ReferencedContent wanted = content->referenced[reference->field->id];
      referents->write(referents, out, TEXT("entity"), reference->pk, wanted.entity);
      referents->write(referents, out, TEXT("group_entity"), reference->group, wanted.group);
    }
    close_object(out);
  }
  close_array(out);
}

static void write_prices(Arena *arena, Output *out, const Entity *entity, const Content *content) {
  const PriceContext *context = content->price_context;
  Type amount_type = schema_price_type(entity->schema);
  out->string(out, TEXT("price_handling"), text_of(HANDLING_NAMES[entity->handling]));
  open_array(out, TEXT("prices"), content->prices == PRICES_ALL ? entity->prices.count : 0);
  EACH(price, entity->prices)
    if (content->prices == PRICES_ALL || (content->prices == PRICES_FITTING && price_fits(price, context)))
      price_write(out, amount_type, price);
  close_array(out);
  SellingPrice selling;
  if (price_context_sells(context) &&
      selling_price(arena, &entity->prices, entity->handling, context, content->selling_range, &selling))
    selling_price_write(out, amount_type, context->currency, entity->handling, &selling);
}

static bool is_whole(const Entity *entity, const Content *content) {
  for (int kind = 0; kind < FIELD_KINDS; kind++)
    if (!content->fields[kind].wanted || content->fields[kind].only) return false;
  EACH(section, entity->sections)
    if (section->locale.size && !locale_is_chosen(content, section)) return false;
  return content->prices == PRICES_ALL && !content->only_localized;
}

void entity_write_with(const Referents *referents, Arena *arena, Output *out, Text key, const Entity *entity,
                       const Content *content) {
  out->open(out, key, JSON_OBJECT, content->body ? 8 : 2);
  out->string(out, TEXT("type"), entity->schema->name);
  out->integer(out, TEXT("pk"), entity->pk);
  if (content->body) {
    out->integer(out, TEXT("version"), entity->version);
    if (entity->parent) out->integer(out, TEXT("parent"), entity->parent);
    if (entity->schema->hierarchy) out->integer(out, TEXT("order"), entity->order);
    if (content_parts(content) & PART_SECTIONS) write_sections(out, entity, content);
    if (content->fields[REFERENCE].wanted) write_references(referents, out, entity, content);
    if (content->prices) write_prices(arena, out, entity, content);
    if (!is_whole(entity, content)) out->boolean(out, TEXT("partial"), true);
  }
  close_object(out);
}

void entity_write(Arena *arena, Output *out, Text key, const Entity *entity, const Content *content) {
  entity_write_with(NULL, arena, out, key, entity, content);
}
