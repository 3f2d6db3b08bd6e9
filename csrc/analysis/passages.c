#include "analysis/passages.h"

#include "analysis/html.h"

static bool is_searched(const Field *field) {
  return field->role != NO_ROLE;
}

static void add_data(Arena *arena, Passages *passages, Text locale, const Data *data, FieldKind kind) {
  EACH(datum, *data)
    if (is_searched(datum->field))
      EACH(value, *datum)
        *PUSH(arena, *passages) = (Passage){datum->field, locale, value->text, kind == ASSOCIATED, NULL};
}

static void add_varying(Arena *arena, Passages *passages, const Entity *entity, const SpreadValues *values) {
  uint64_t *variants = NULL;
  EACH(item, *values) {
    if (item == values->items || item[-1].field != item->field || !text_equal(item[-1].value.text, item->value.text)) {
      variants = NEW_ARRAY(arena, uint64_t, entity_variant_words(entity));
      *PUSH(arena, *passages) = (Passage){.field = item->field, .text = item->value.text, .variants = variants};
    }
    variants[item->holders.word] = item->holders.bits;
  }
}

Passages entity_passages(Arena *arena, const Entity *entity) {
  Passages passages = {0};
  EACH(section, entity->sections) {
    Data attributes = section->data[ATTRIBUTE];
    if (entity->variants.count && !section->locale.size) {
      SpreadValues varying = entity_spread_attributes(arena, entity, is_searched, &attributes);
      add_varying(arena, &passages, entity, &varying);
    }
    add_data(arena, &passages, section->locale, &attributes, ATTRIBUTE);
    add_data(arena, &passages, section->locale, &section->data[ASSOCIATED], ASSOCIATED);
  }
  return passages;
}

Texts passage_texts(Arena *arena, const Passage *passage) {
  Texts texts = {0};
  const Json *json = passage->is_json ? json_parse(arena, passage->text, STORAGE) : NULL;
  if (!json || json->kind == JSON_STRING) *PUSH(arena, texts) = json ? json->text : passage->text;
  if (json && json->kind == JSON_ARRAY)
    EACH_CHILD(item, json)
      if (item->kind == JSON_STRING) *PUSH(arena, texts) = item->text;
  if (passage->field->role == ROLE_HTML)
    EACH(text, texts) *text = html_text(arena, *text);
  return texts;
}
