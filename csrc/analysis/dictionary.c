#include "analysis/dictionary.h"

static DictionarySlot *home_of(const Dictionary *dictionary, uint64_t hash) {
  return &dictionary->slots[hash & (dictionary->capacity - 1)];
}

static Term *term_in(const Dictionary *dictionary, const DictionarySlot *slot) {
  return dictionary->terms.items[slot->number - 1];
}

void dictionary_close(Dictionary *dictionary) {
  if (dictionary->slot_arena) arena_free(dictionary->slot_arena);
}

static void make_room(Dictionary *dictionary, size_t more) {
  if (dictionary->capacity > (dictionary->terms.count + more) * 3 / 2) return;
  Dictionary former = *dictionary;
  while (dictionary->capacity <= (dictionary->terms.count + more) * 3 / 2)
    dictionary->capacity = MAX(dictionary->capacity * 2, 256);
  dictionary->slot_arena = arena_child(dictionary->arena);
  dictionary->slots = NEW_ARRAY(dictionary->slot_arena, DictionarySlot, dictionary->capacity);
  for (size_t i = 0; i < former.capacity; i++) {
    uint64_t at = former.slots[i].hash;
    if (!former.slots[i].number) continue;
    while (home_of(dictionary, at)->number) at++;
    *home_of(dictionary, at) = former.slots[i];
  }
  dictionary_close(&former);
}

static Term *find_or_add(Dictionary *dictionary, uint64_t hash, Text text) {
  DictionarySlot *slot;
  for (uint64_t at = hash; (slot = home_of(dictionary, at))->number; at++)
    if (slot->hash == (uint32_t)hash && text_equal(term_in(dictionary, slot)->text, text))
      return term_in(dictionary, slot);
  Term *term = arena_alloc(dictionary->arena, sizeof(Term) + text.size);
  *term = (Term){{memcpy(term + 1, text.data, text.size), text.size}, .number = (uint32_t)dictionary->terms.count};
  *slot = (DictionarySlot){(uint32_t)hash, term->number + 1};
  return *PUSH(dictionary->arena, dictionary->terms) = term;
}

Term *dictionary_term(Dictionary *dictionary, Text text) {
  make_room(dictionary, 1);
  return find_or_add(dictionary, text_hash(text), text);
}

Term **dictionary_terms(Dictionary *dictionary, Arena *scratch, const Texts *texts) {
  make_room(dictionary, texts->count);
  uint64_t *hashes = RAW_ARRAY(scratch, uint64_t, texts->count);
  Term **terms = RAW_ARRAY(scratch, Term *, texts->count);
  for (size_t i = 0; i < texts->count; i++)
    __builtin_prefetch(home_of(dictionary, hashes[i] = text_hash(texts->items[i])));
  for (size_t i = 0; i < texts->count; i++) {
    const DictionarySlot *slot = home_of(dictionary, hashes[i]);
    if (slot->number) __builtin_prefetch(&dictionary->terms.items[slot->number - 1]);
  }
  for (size_t i = 0; i < texts->count; i++) {
    const DictionarySlot *slot = home_of(dictionary, hashes[i]);
    if (slot->hash != (uint32_t)hashes[i] || !slot->number) continue;
    const Term *likely = term_in(dictionary, slot);
    __builtin_prefetch(likely);
    __builtin_prefetch(likely + 1);
  }
  for (size_t i = 0; i < texts->count; i++) {
    terms[i] = find_or_add(dictionary, hashes[i], texts->items[i]);
    if (terms[i]->stem) __builtin_prefetch(&terms[i]->stem->mention);
  }
  return terms;
}
