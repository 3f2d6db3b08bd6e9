#include "cluster/document/word_fields.h"

#include "base/base64.h"
#include "cluster/document/terms.h"
#include "cluster/dsl.h"
#include "model/spread.h"

static const char *const FIELDS[] = {"words", "spellings", "names"};

const char *field_of_term(Text term) {
  return FIELDS[term_kind(term) == TERM_WORD ? 1 : term_kind(term) == TERM_NAME ? 2 : 0];
}

bool is_word_field(Text field) {
  for (size_t i = 0; i < COUNT_OF(FIELDS); i++)
    if (text_equal(field, text_of(FIELDS[i]))) return true;
  return text_equal(field, TEXT("weights"));
}

Text term_difference_mark(Text term) {
  return term_is_code(term) ? TEXT("differs in codes") : TEXT("differs in words");
}

static int term_order(const void *a, const void *b) {
  return text_compare(((const Mention *)a)->term->text, ((const Mention *)b)->term->text);
}

static Text weights_of(Arena *arena, const Entity *entity, const Mentions *mentions) {
  int64_t count = 0;
  EACH(mention, *mentions) count += term_kind(mention->term->text) != TERM_NAME;
  Buffer out = {.arena = arena}, entries = {.arena = arena};
  add_big_endian(&out, count, 4);
  EACH(mention, *mentions) {
    Text term = mention->term->text;
    if (term_kind(term) == TERM_NAME) continue;
    size_t words = mention->variants ? entity_variant_words(entity) : 0;
    add_big_endian(&out, 4 + 4 * count + (int64_t)entries.size, 4);
    add_big_endian(&entries, (int64_t)term.size, 2);
    buffer_text(&entries, term);
    add_big_endian(&entries, mention->weight, 1);
    add_big_endian(&entries, (int64_t)words, 1);
    for (size_t word = 0; word < words; word++) add_big_endian(&entries, (int64_t)mention->variants[word], 8);
  }
  buffer_text(&out, buffer_view(&entries));
  return buffer_view(&out);
}

Texts write_word_fields(Buffer *out, const Entity *entity) {
  Texts marks = {0};
  Analyser analyser = analyser_of(out->arena);
  Mentions mentions = entity_mentions(&analyser, out->arena, entity, OF_ALL);
  if (!mentions.count) return marks;
  SORT(mentions, term_order);
  for (size_t i = 0; i < COUNT_OF(FIELDS); i++) {
    dsl(out, "'%s':[", FIELDS[i]);
    EACH(mention, mentions)
      if (field_of_term(mention->term->text) == FIELDS[i]) dsl(out, "%t", mention->term->text);
    dsl(out, "]");
  }
  dsl(out, "'weights':'%j'", base64_encode(out->arena, weights_of(out->arena, entity, &mentions)));
  EACH(mention, mentions) {
    Text mark = term_difference_mark(mention->term->text);
    if (mention->variants && !texts_have(&marks, mark)) *PUSH(out->arena, marks) = mark;
  }
  return marks;
}
