#include "embedded/words/spellings.h"

typedef uint32_t Signature;

Spellings spellings_parse(Text key, Text value) {
  size_t size = key_number(key, key.size - 2, 1), count = value.size / (sizeof(Signature) + size);
  return (Spellings){count, size, value.data, value.data + count * sizeof(Signature)};
}

static Text encode(Arena *arena, const Texts *words) {
  Buffer out = {.arena = arena};
  EACH(word, *words) buffer_add(&out, &(Signature){letter_signature(*word)}, sizeof(Signature));
  EACH(word, *words) buffer_text(&out, *word);
  return buffer_view(&out);
}

static void apply_to_value(Table *table, Arena *arena, const Key *key, const WordChanges *changes) {
  Text value = table_get(table, key);
  Spellings stored = value.data ? spellings_parse(key_text(key), value) : (Spellings){0};
  Texts words = {0};
  size_t next = 0;
  EACH(change, *changes) {
    Text word = term_text(change->term);
    for (; next < stored.count && text_compare(spellings_word(&stored, next), word) <= 0; next++)
      if (!text_equal(spellings_word(&stored, next), word)) *PUSH(arena, words) = spellings_word(&stored, next);
    if (!change->is_gone) *PUSH(arena, words) = word;
  }
  for (; next < stored.count; next++) *PUSH(arena, words) = spellings_word(&stored, next);
  if (words.count)
    table_put(table, key, encode(arena, &words));
  else
    table_delete(table, key);
}

void spellings_apply(Table *table, Arena *scratch, uint32_t type, const WordChanges *changes) {
  Map by_key = {0};
  EACH(change, *changes) {
    Text word = term_text(change->term);
    Text shape = {(char[]){(char)text_length(word), (char)word.size, word.data[0]}, 3};
    MapEntry *entry = map_entry(scratch, &by_key, term_like(scratch, change->term, (TermKind)SPELLINGS_KIND, shape));
    if (!entry->pointer) entry->pointer = NEW(scratch, WordChanges);
    *PUSH(scratch, *(WordChanges *)entry->pointer) = *change;
  }
  Arena *brief = arena_child(scratch);
  EACH_ENTRY(entry, by_key) {
    Key key;
    key_of_term(&key, type, entry->key, false);
    apply_to_value(table, brief, &key, entry->pointer);
    arena_reset(brief);
  }
}

SpellingsList spellings_read(Table *table, Arena *arena, uint32_t type, Text locale, int letters) {
  SpellingsList list = {0};
  Key prefix;
  key_of_term(&prefix, type, term_new(arena, (TermKind)SPELLINGS_KIND, locale, (Text){&(char){(char)letters}, 1}),
              false);
  EACH_KEY(walk, table, &prefix) {
    Spellings spellings = spellings_parse(walk.entry.key, walk_value(&walk));
    *PUSH(arena, list) = spellings;
  }
  return list;
}

void spellings_near(const Spellings *spellings, Arena *arena, const Typo *typo, Texts *words) {
  if (typo->is_start && spellings->count && *spellings->words != *typo->token.data) return;
  for (size_t i = 0; i < spellings->count; i++) {
    Signature signature;
    memcpy(&signature, spellings->signatures + i * sizeof signature, sizeof signature);
    if (typo_may_be(typo, signature)) *PUSH(arena, *words) = spellings_word(spellings, i);
  }
}
