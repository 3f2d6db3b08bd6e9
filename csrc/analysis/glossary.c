#include "analysis/glossary.h"

typedef struct {
  Text term; // first, for text_order
  uint32_t signature, count;
  const int64_t *keys;
} Entry;

struct Glossary {
  Arena *arena, *brief;
  const Schema *schema;
  Analyser analyser;
  VECTOR(Numbers) keys; // by term
  VECTOR(Entry) entries;
};

Glossary *glossary_new(Arena *arena, Arena *scratch, const Schema *schema) {
  Glossary *glossary = NEW(arena, Glossary);
  *glossary = (Glossary){arena, arena_child(scratch), schema, .analyser = analyser_of(scratch)};
  return glossary;
}

void glossary_add(Glossary *glossary, int32_t pk, Record record) {
  Arena *scratch = glossary->analyser.arena;
  const Entity *entity = record_decode(glossary->brief, glossary->schema, pk, record, SEARCHED_PARTS);
  Mentions mentions = entity_mentions(&glossary->analyser, glossary->brief, entity, OF_NAMES);
  EACH(mention, mentions) {
    Term *term = mention->term;
    while (glossary->keys.count <= term->number) *PUSH(scratch, glossary->keys) = (Numbers){0};
    *PUSH(scratch, glossary->keys.items[term->number]) = pk;
  }
  arena_reset(glossary->brief);
}

const Glossary *glossary_finish(Glossary *glossary) {
  Arena *arena = glossary->arena;
  glossary->entries.capacity = glossary->keys.count;
  glossary->entries.items = RAW_ARRAY(arena, Entry, glossary->entries.capacity);
  EACH(keys, glossary->keys) {
    Text term = glossary->analyser.dictionary.terms.items[keys - glossary->keys.items]->text;
    if (keys->count)
      *PUSH(arena, glossary->entries) =
          (Entry){text_copy(arena, term), letter_signature(term_text(term)), (uint32_t)keys->count,
                  arena_copy(arena, keys->items, keys->count * sizeof *keys->items)};
  }
  SORT(glossary->entries, text_order);
  return glossary;
}

// The first that is not below the term.
static const Entry *seek(const Glossary *glossary, Text term) {
  size_t low = 0;
  for (size_t high = glossary->entries.count; low < high;) {
    size_t middle = (low + high) / 2;
    if (text_compare(glossary->entries.items[middle].term, term) < 0)
      low = middle + 1;
    else
      high = middle;
  }
  return glossary->entries.items + low;
}

void glossary_find(const Glossary *glossary, Arena *arena, Text term, bool as_start, Numbers *keys) {
  const Entry *end = glossary->entries.items + glossary->entries.count;
  for (const Entry *entry = seek(glossary, term); entry < end; entry++) {
    if (!text_starts_with(entry->term, term) || (!as_start && entry->term.size > term.size)) return;
    for (uint32_t i = 0; i < entry->count; i++) *PUSH(arena, *keys) = entry->keys[i];
  }
}

void glossary_near(const Glossary *glossary, Arena *arena, Text locale, const Typo *typo, Texts *words) {
  Text start = term_new(arena, TERM_WORD, locale, (Text){0});
  const Entry *end = seek(glossary, term_new(arena, TERM_WORD, locale, TEXT("\xff")));
  for (const Entry *entry = seek(glossary, start); entry < end; entry++)
    if (typo_may_be(typo, entry->signature)) *PUSH(arena, *words) = text_after(entry->term, start.size);
}

Texts glossary_terms(const Glossary *glossary, Arena *arena, Text start, size_t most) {
  Texts terms = {0};
  const Entry *end = glossary->entries.items + glossary->entries.count;
  for (const Entry *entry = seek(glossary, start); entry < end && terms.count < most; entry++) {
    if (!text_starts_with(entry->term, start)) break;
    *PUSH(arena, terms) = entry->term;
  }
  return terms;
}
