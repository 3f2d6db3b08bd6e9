#include "embedded/words/word_audit.h"

#include "embedded/words/name_block.h"
#include "embedded/words/packed_postings.h"
#include "embedded/words/spellings.h"
#include "model/spread.h"

#define POSTING_LISTS TEXT("the search index")
#define VOCABULARY TEXT("the vocabulary")

enum { ENTITIES_FOR_AN_ANALYSER = 16384 };

typedef struct {
  Audit *audit;
  StoredType *type;
  Arena *brief;
  Analyser analyser;
  Text last_word;
} WordAudit;

static void expect_entity(WordAudit *of, const Entity *entity) {
  int64_t row = row_directory_find(&of->type->directory, entity->pk);
  Mentions mentions = entity_mentions(&of->analyser, of->brief, entity, OF_ALL_WITH_STARTS);
  EACH(mention, mentions) {
    Text term = mention->term->text;
    if (term_kind(term) == TERM_STEM) continue;
    if (term_is_packed(term)) term = packed_term(of->brief, term);
    audit_enter(of->audit, POSTING_LISTS, HASH_OF(term, row, mention->weight), EXPECTED);
    for (size_t word = 0; mention->variants && word < entity_variant_words(entity); word++)
      if (mention->variants[word])
        audit_enter(of->audit, POSTING_LISTS, HASH_OF(term, row, (int64_t)word, (int64_t)mention->variants[word]),
                    EXPECTED);
  }
}

// The vocabulary must have the words that have posting lists.
static void expect_word(WordAudit *of, Text term) {
  Text word = term_text(term), locale = term_locale(term);
  if (text_equal(term, of->last_word) || !word.size || is_digit(*word.data)) return;
  of->last_word = term;
  Text stem = language_stem(analyser_language(&of->analyser, of->type->schema, locale), word);
  Key key;
  key_of_form(&key, of->type->id, term_like(of->brief, term, TERM_STEM, stem), word);
  audit_enter(of->audit, VOCABULARY, text_hash(key_text(&key)), EXPECTED);
  audit_enter(of->audit, VOCABULARY, text_hash(term), EXPECTED);
}

static void enter_occurrences(WordAudit *of, Text term, uint32_t segment, Occurrences found) {
  int64_t first = (int64_t)segment * SEGMENT_ROWS;
  EACH(one, found.rows) audit_enter(of->audit, POSTING_LISTS, HASH_OF(term, first + one->row, one->weight), STORED);
  EACH(held, found.holders)
    audit_enter(of->audit, POSTING_LISTS, HASH_OF(term, first + held->row, held->word, (int64_t)held->variants),
                STORED);
}

static void enter_posting_list(WordAudit *of, Text term, Text value) {
  PostingList posting_list = posting_list_parse(take_segment(&term), value);
  enter_occurrences(of, term, posting_list.segment, posting_list_decode(of->brief, &posting_list));
  if (term_kind(term) == TERM_WORD) expect_word(of, term);
}

static void enter_block(WordAudit *of, Text start, Text value) {
  uint32_t segment = take_segment(&start);
  TermKind kind = term_kind(start);
  ListedTerms terms = (kind == TERM_NAME ? name_block_decode : packed_decode)(of->brief, segment, value);
  EACH(term, terms) enter_occurrences(of, term_like(of->brief, start, kind, term->text), segment, term->found);
}

static void enter_spellings(WordAudit *of, Text term, Text value) {
  Spellings spellings = spellings_parse(term, value);
  for (size_t i = 0; i < spellings.count; i++)
    audit_enter(of->audit, VOCABULARY, text_hash(term_like(of->brief, term, TERM_WORD, spellings_word(&spellings, i))),
                STORED);
}

void words_audit(Audit *audit, Snapshot *snapshot, StoredType *type) {
  Table *table = &snapshot->table;
  if (!schema_is_searchable(type->schema) || words_are_outdated(table, type->id)) return;
  Arena *terms = arena_child(audit->arena);
  WordAudit of = {audit, type, arena_child(audit->arena), .analyser = analyser_of(terms)};
  Key prefix;
  key_start(&prefix, type->id, KEY_RECORD);
  size_t entities = 0;
  EACH_KEY(walk, table, &prefix) {
    Record record = stored_record_of(walk_value(&walk));
    expect_entity(
        &of, record_decode(of.brief, type->schema, (int32_t)key_number(walk.suffix, 0, 4), record, SEARCHED_PARTS));
    arena_reset(of.brief);
    if (++entities % ENTITIES_FOR_AN_ANALYSER) continue;
    arena_reset(terms);
    of.analyser = analyser_of(terms);
  }
  key_start(&prefix, type->id, KEY_TERM);
  EACH_KEY(walk, table, &prefix) {
    Text value = walk_value(&walk);
    if (term_kind(walk.suffix) == TERM_STEM)
      audit_enter(audit, VOCABULARY, text_hash(walk.entry.key), STORED);
    else if (walk.suffix.data[0] == SPELLINGS_KIND)
      enter_spellings(&of, walk.suffix, value);
    else if (term_kind(walk.suffix) == TERM_NAME || walk.suffix.data[0] == PACKED_KIND)
      enter_block(&of, walk.suffix, value);
    else if (walk.suffix.size > 1)
      enter_posting_list(&of, walk.suffix, value);
    arena_reset(of.brief);
  }
  arena_free(terms);
}
