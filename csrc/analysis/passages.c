#include "analysis/passages.h"

#include "analysis/html.h"
#include "model/publishing.h"

Text locale_marked(Arena *arena, Text locale) {
  return text_of(text_format(arena, UNPUBLISHED_MARK "%.*s", (int)locale.size, locale.size ? locale.data : ""));
}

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

// Adds it for those of its variants that are in the set, or else for the others, if there are any.
static void add_for_some(Arena *arena, Passages *passages, Passage passage, const uint64_t *set, size_t words,
                         bool those_in) {
  uint64_t *variants = RAW_ARRAY(arena, uint64_t, words), any = 0;
  for (size_t i = 0; i < words; i++) any |= variants[i] = passage.variants[i] & (those_in ? set[i] : ~set[i]);
  passage.variants = variants;
  if (any) *PUSH(arena, *passages) = passage;
}

static Passages mark_unpublished(Arena *arena, const Entity *entity, Passages all) {
  if (!entity_is_published(entity)) {
    EACH(passage, all) passage->locale = locale_marked(arena, passage->locale);
    return all;
  }
  const uint64_t *published = published_variants(arena, entity);
  if (!published) return all;
  size_t words = entity_variant_words(entity);
  Passages parted = {0};
  EACH(passage, all) {
    if (passage->variants)
      add_for_some(arena, &parted, *passage, published, words, true);
    else
      *PUSH(arena, parted) = *passage;
  }
  EACH(passage, all) {
    passage->locale = TEXT(UNPUBLISHED_MARK); // what varies is not localized
    if (passage->variants) add_for_some(arena, &parted, *passage, published, words, false);
  }
  return parted;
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
  return mark_unpublished(arena, entity, passages);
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
