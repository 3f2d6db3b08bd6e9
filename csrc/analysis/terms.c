// A term's weight tells how much the entity is about it. It is BM25F without the statistics of the catalog: each place
// where the term stands adds to its evidence, less so in a long field, and evidence saturates. All of it is in
// integers, so that every machine gives the same.
#include "analysis/terms.h"

#include "analysis/codes.h"
#include "analysis/heads.h"
#include "analysis/measures.h"
#include "analysis/passages.h"
#include "base/buffer.h"

enum { IN_NAME, IN_DETAILS, IN_TEXT, PLACES };

// The evidence of one mention in a field of the usual length, and the percentage of it that depends on the length.
typedef struct {
  int64_t evidence, usual_length, damping;
} PlaceWorth;

static const PlaceWorth WORTH[PLACES] = {{3000, 8, 50}, {1500, 8, 50}, {250, 100, 85}};

enum { HALF_EVIDENCE = 2000 }; // which gives half of the greatest weight

// How much a token counts in a name or a detail, in percent. Names begin with what matters, so there it fades.
enum { PLAIN = 100, ENDS_NAME = 150, ENDS_DETAIL = 200, ASIDE = 50, SCRAP = 30, FADING = 4 };

// The traits of a word: the lists of its Grammar that have it.
enum { BEGINS_ASIDE = 1, SAYS_WITHOUT = 2, SAYS_FREE = 4 };

enum { MAX_SPELLING_BYTES = 2 * MAX_TOKEN_BYTES, USUAL_MENTIONS = 512 };

typedef struct {
  int64_t in_name;        // the best evidence of its mentions there
  int64_t counts[PLACES]; // of the others
  const int64_t *lengths; // of the places, in its locale
  uint64_t *variants;
} Evidence;

typedef struct {
  Analyser *analyser;
  Arena *arena;
  const Entity *entity;
  MentionChoice choice;
  Mentions mentions;
  VECTOR(Evidence) evidence; // of each mention
  Map named;                 // the words of its names
  // What is being read:
  const Passage *passage;
  Language *language;
  int64_t *lengths;
  int place;
  int64_t name_length;
  int64_t stress; // how much the token counts, in percent
} Collector;

Text term_new(Arena *arena, TermKind kind, Text locale, Text text) {
  char *bytes = arena_alloc(arena, locale.size + 2 + text.size);
  bytes[0] = (char)kind;
  if (locale.size) memcpy(bytes + 1, locale.data, locale.size);
  bytes[locale.size + 1] = ':';
  if (text.size) memcpy(bytes + locale.size + 2, text.data, text.size);
  return (Text){bytes, locale.size + 2 + text.size};
}

Text term_text(Text term) {
  const char *colon = memchr(term.data, ':', term.size);
  return colon ? text_after(term, (size_t)(colon + 1 - term.data)) : term;
}

Text term_locale(Text term) {
  return (Text){term.data + 1, term.size - term_text(term).size - 2};
}

Text term_like(Arena *arena, Text term, TermKind kind, Text text) {
  return term_new(arena, kind, term_locale(term), text);
}

Text name_word(Text text) {
  const char *space = memchr(text.data, ' ', text.size);
  return space ? (Text){text.data, (size_t)(space - text.data)} : text;
}

Text name_spelling(Text text) {
  Text word = name_word(text);
  return word.size < text.size ? text_after(text, word.size + 1) : word;
}

Text term_of_pair(Arena *arena, Language *language, Text locale, const Token *first) {
  if (tokens_may_join(first))
    return term_new(arena, TERM_PAIR, locale, language_stem(language, tokens_joined(arena, first, 2)));
  Token parted[] = {first[0], {.text = TEXT(" ")}, first[1]};
  return term_new(arena, TERM_PAIR, locale, tokens_joined(arena, parted, COUNT_OF(parted)));
}

Text term_of_title(Arena *arena, Text locale, Tokens tokens) {
  uint64_t hash = 0;
  EACH(token, tokens) hash = scramble(hash + text_hash(token->text));
  char digits[12];
  for (size_t i = 0; i < sizeof digits; i++, hash >>= 4) digits[i] = (char)('a' + hash % 16);
  return term_new(arena, TERM_TITLE, locale, (Text){digits, sizeof digits});
}

Text term_backwards(Arena *arena, TermKind kind, Text locale, Text stem) {
  Text term = term_new(arena, kind, locale, stem);
  char *end = (char *)term.data + term.size;
  for (size_t from = 0, to = 0; from < stem.size; from = to) {
    text_next_character(stem, &to);
    memcpy(end - to, stem.data + from, to - from);
  }
  return term;
}

Text term_of_tail(Arena *arena, Text locale, Text stem) {
  if (text_length(stem) < 2 * (size_t)MIN_COMPOUND_PART || is_digit(*stem.data)) return (Text){0};
  size_t skipped = 0;
  for (int i = 0; i < MIN_COMPOUND_PART; i++) text_next_character(stem, &skipped);
  return term_backwards(arena, TERM_TAIL, locale, text_after(stem, skipped));
}

Texts terms_of_code(Arena *arena, Text locale, Tokens tokens) {
  Texts terms = code_spellings(arena, tokens.items, tokens.count), parts = code_parts(arena, tokens);
  EACH(term, terms) *term = term_new(arena, TERM_CODE, locale, *term);
  EACH(part, parts) {
    Text term = term_new(arena, TERM_CODE_PART, locale, *part);
    *PUSH(arena, terms) = term;
  }
  return terms;
}

Language *analyser_language(Analyser *analyser, const Schema *schema, Text locale) {
  Text tag = locale_unmarked(locale).size ? locale_unmarked(locale) : schema->search_language;
  MapEntry *entry = map_entry(analyser->arena, &analyser->languages, tag);
  if (!entry->pointer) entry->pointer = language_open(analyser->arena, tag);
  return entry->pointer;
}

static Term *term_here(Collector *of, TermKind kind, Text text) {
  return dictionary_term(&of->analyser->dictionary, term_new(of->arena, kind, of->passage->locale, text));
}

static int64_t damped(int place, int64_t stress, int64_t length) {
  PlaceWorth worth = WORTH[place];
  return stress * worth.evidence * worth.usual_length /
         ((100 - worth.damping) * worth.usual_length + worth.damping * length);
}

static Evidence *evidence_for(Collector *of, Term *term, const uint64_t *variants) {
  size_t words = entity_variant_words(of->entity);
  if (term->mention >= of->mentions.count || of->mentions.items[term->mention].term != term) {
    term->mention = (uint32_t)of->mentions.count;
    *PUSH(of->arena, of->mentions) = (Mention){.term = term};
    uint64_t *holders = variants ? NEW_ARRAY(of->arena, uint64_t, words) : NULL;
    *PUSH(of->arena, of->evidence) = (Evidence){.lengths = of->lengths, .variants = holders};
  }
  Evidence *evidence = &of->evidence.items[term->mention];
  if (!variants) evidence->variants = NULL;
  for (size_t i = 0; variants && evidence->variants && i < words; i++) evidence->variants[i] |= variants[i];
  return evidence;
}

static void mention(Collector *of, Term *term) {
  Evidence *evidence = evidence_for(of, term, of->passage->variants);
  if (of->place == IN_NAME)
    evidence->in_name = MAX(evidence->in_name, damped(IN_NAME, of->stress, of->name_length));
  else
    evidence->counts[of->place] += of->stress;
}

static void mention_term(Collector *of, Text term) {
  if (term.size) mention(of, dictionary_term(&of->analyser->dictionary, term));
}

static void learn_word(Collector *of, Term *word) {
  if (word->stem) return;
  const Grammar *grammar = of->language->grammar;
  Text text = term_text(word->text);
  word->stem = term_here(of, TERM_STEM, language_stem(of->language, text));
  word->traits = (is_listed(grammar->asides, text) ? BEGINS_ASIDE : 0) |
                 (is_listed(grammar->without, text) ? SAYS_WITHOUT : 0) |
                 (is_listed(grammar->free, text) ? SAYS_FREE : 0);
}

static void mention_word(Collector *of, Term *word) {
  learn_word(of, word);
  mention(of, word->stem);
  evidence_for(of, word, of->passage->variants);
  if (of->language->grammar->compounds && of->place != IN_TEXT)
    mention_term(of, term_of_tail(of->arena, of->passage->locale, term_text(word->stem->text)));
}

// One text, with the terms of its tokens.
typedef struct {
  const Token *first, *end;
  Term **words;
  Term **names; // in a name
  Term **pairs; // in a name or a detail: of each token and the one before, unless GAP_BOTH parts them
} Wording;

static bool has_trait(const Wording *wording, const Token *token, int trait) {
  return wording->words[token - wording->first]->traits & trait;
}

static Text name_term(Collector *of, Text text, const Token *token) {
  Text term = term_new(of->arena, TERM_NAME, of->passage->locale, token->text);
  Text spelling = {text.data + token->from, token->to - token->from};
  spelling = token->is_number || spelling.size > MAX_SPELLING_BYTES ? token->text : text_lowered(of->arena, spelling);
  if (text_equal(spelling, token->text)) return term;
  Buffer longer = {.arena = of->arena};
  buffer_text(&longer, term);
  buffer_byte(&longer, ' ');
  buffer_text(&longer, spelling);
  return buffer_view(&longer);
}

static Wording wording_of(Collector *of, Text text, Tokens tokens) {
  Arena *arena = of->arena;
  Text locale = of->passage->locale;
  Texts texts = {RAW_ARRAY(arena, Text, 3 * tokens.count), 0, 3 * tokens.count};
  EACH(token, tokens) texts.items[texts.count++] = term_new(arena, TERM_WORD, locale, token->text);
  if (of->place == IN_NAME)
    EACH(token, tokens) texts.items[texts.count++] = name_term(of, text, token);
  size_t first_pair = texts.count;
  if (of->place != IN_TEXT)
    EACH(token, tokens)
      if (token->gap != GAP_BOTH) texts.items[texts.count++] = term_of_pair(arena, of->language, locale, token - 1);
  Term **terms = dictionary_terms(&of->analyser->dictionary, arena, &texts);
  for (size_t i = 0; i < tokens.count; i++) learn_word(of, terms[i]);
  return (Wording){tokens.items, tokens.items + tokens.count, terms, terms + tokens.count, terms + first_pair};
}

// Only the first spelling of a word is kept, and none in a locale if a name without one has the word.
static void mention_name(Collector *of, Term *name, const Token *token) {
  Text locale = of->passage->locale, none = {locale.data, locale.size - locale_unmarked(locale).size};
  if (locale.size > none.size && map_find(&of->named, term_new(of->arena, TERM_NAME, none, token->text))) return;
  if (!map_entry(of->arena, &of->named, term_new(of->arena, TERM_NAME, locale, token->text))->number++)
    mention(of, name);
}

// Whether it stands within two tokens after "without", or just before "free".
static bool is_lacking(const Wording *wording, const Token *token) {
  if (token + 1 < wording->end && token[1].gap != GAP_BOTH && has_trait(wording, token + 1, SAYS_FREE)) return true;
  for (const Token *at = token; at->gap != GAP_BOTH && token - at < 2; at--)
    if (has_trait(wording, at - 1, SAYS_WITHOUT)) return true;
  return false;
}

// Joins the token to the one before it, and at the end of a longer run, as in "all-in-one", to all of them.
static void mention_joined(Collector *of, const Token *token, const Token *end) {
  const Token *first = token;
  mention_word(of, term_here(of, TERM_WORD, tokens_joined(of->arena, token - 1, 2)));
  if (token + 1 < end && token[1].gap == GAP_PUNCTUATION && tokens_may_join(token)) return;
  while (first->gap == GAP_PUNCTUATION && tokens_may_join(first - 1)) first--;
  if (token - first > 1)
    mention_word(of, term_here(of, TERM_WORD, tokens_joined(of->arena, first, (size_t)(token - first + 1))));
}

// The last word of a phrase names the thing, and those before it only describe it: a keyboard *cover*.
static bool ends_phrase(const Wording *wording, const Token *next) {
  if (next == wording->end || next->gap == GAP_BOTH) return true;
  return next->gap == GAP_SPACE && has_trait(wording, next, BEGINS_ASIDE);
}

// As the AA of 4179B001AA.
static bool is_scrap(const Token *token, const Token *end) {
  int joints = 0;
  for (const Token *at = token; joints < 2 && at->gap == GAP_NONE && at->is_number != at[-1].is_number; at--) joints++;
  for (const Token *at = token + 1; joints < 2 && at < end && at->gap == GAP_NONE && at->is_number != at[-1].is_number;
       at++)
    joints++;
  return joints == 2;
}

// In words, so that a model number is one.
static int64_t length_of(Tokens tokens) {
  int64_t length = 0;
  EACH(token, tokens)
    length += token->gap & GAP_SPACE || (token->gap == GAP_NONE && !token->is_number && !token[-1].is_number);
  return length;
}

static int64_t stress_of(int place, const Wording *wording, const Token *token, bool is_aside) {
  int64_t stress = PLAIN;
  if (is_scrap(token, wording->end))
    stress = SCRAP;
  else if (is_aside)
    stress = ASIDE;
  else if (ends_phrase(wording, token + 1))
    stress = place == IN_NAME ? ENDS_NAME : ENDS_DETAIL;
  return place == IN_NAME ? stress * 100 / (100 + FADING * (token - wording->first)) : stress;
}

static void mention_head_word(Collector *of, Text word) {
  mention_term(of, term_backwards(of->arena, TERM_HEAD, of->passage->locale, language_stem(of->language, word)));
}

// A T-Shirt is a shirt and a tshirt. Names that are lent are few, so there a Head Set is a headset too.
static void mention_head(Collector *of, Text text, Tokens tokens) {
  const Token *head = head_of(of->language->grammar, text, tokens);
  if (!head) return;
  mention_head_word(of, head->text);
  if (head > tokens.items && tokens_may_join(head - 1) && (head->gap == GAP_PUNCTUATION || of->choice == OF_NAMES))
    mention_head_word(of, tokens_joined(of->arena, head - 1, 2));
}

static void read_words(Collector *of, Text text, Tokens tokens) {
  Wording wording = wording_of(of, text, tokens);
  of->lengths[of->place] += of->name_length = length_of(tokens);
  of->stress = PLAIN;
  if (of->place == IN_NAME) {
    mention_term(of, term_of_title(of->arena, of->passage->locale, tokens));
    mention_head(of, text, tokens);
  }
  bool is_aside = false;
  for (size_t i = 0; i < tokens.count; i++) {
    const Token *token = &tokens.items[i];
    if (of->place != IN_TEXT) of->stress = stress_of(of->place, &wording, token, is_aside);
    is_aside |= i && has_trait(&wording, token, BEGINS_ASIDE);
    if (of->place == IN_NAME) mention_name(of, wording.names[i], token);
    mention_word(of, wording.words[i]);
    Text measure = measure_of(of->arena, token, wording.end);
    if (measure.size) mention(of, term_here(of, TERM_MEASURE, measure));
    if (is_lacking(&wording, token)) mention(of, term_here(of, TERM_LACK, term_text(wording.words[i]->stem->text)));
    if (token->gap == GAP_PUNCTUATION && tokens_may_join(token - 1)) mention_joined(of, token, wording.end);
    if (token->gap != GAP_BOTH && of->place != IN_TEXT) mention(of, *wording.pairs++);
  }
}

static void read_passage(Collector *of, const Passage *passage) {
  SearchRole role = passage->field->role;
  if (!of->passage || !text_equal(of->passage->locale, passage->locale)) {
    of->language = analyser_language(of->analyser, of->entity->schema, passage->locale);
    of->lengths = NEW_ARRAY(of->arena, int64_t, PLACES);
  }
  of->passage = passage;
  of->place = role == ROLE_NAME ? IN_NAME : role == ROLE_DETAIL ? IN_DETAILS : IN_TEXT;
  Texts texts = passage_texts(of->arena, passage);
  EACH(text, texts) {
    Tokens tokens = tokens_of(&of->analyser->tokenizer, of->arena, *text);
    if (!tokens.count) continue;
    Texts codes = role == ROLE_CODE ? terms_of_code(of->arena, passage->locale, tokens) : (Texts){0};
    EACH(code, codes) mention_term(of, *code);
    if (role != ROLE_CODE) read_words(of, *text, tokens);
  }
}

static int weight_of(const Evidence *evidence) {
  int64_t sum = evidence->in_name;
  for (int place = IN_DETAILS; place < PLACES; place++)
    if (evidence->counts[place]) sum += damped(place, evidence->counts[place], evidence->lengths[place]);
  return 1 + (int)(MAX_WEIGHT * sum / (sum + HALF_EVIDENCE));
}

// Of a word, or of a start that has more than one letter.
static Term *shorter_start(Collector *of, Term *term) {
  Text text = term_text(term->text);
  size_t length = text_length(text), size = 0;
  for (size_t kept = term->stem ? MIN(length, START_LETTERS) : length - 1; kept; kept--)
    text_next_character(text, &size);
  return size ? dictionary_term(&of->analyser->dictionary,
                                term_like(of->arena, term->text, TERM_START, (Text){text.data, size}))
              : term;
}

// The shortest start is its own.
static void mention_starts(Collector *of, Mention word) {
  for (Term *term = word.term;; term = term->start) {
    if (!term->start) term->start = shorter_start(of, term);
    if (term->start == term) return;
    const uint64_t *variants = evidence_for(of, term->start, word.variants)->variants;
    Mention *start = &of->mentions.items[term->start->mention];
    *start = (Mention){term->start, MAX(start->weight, word.weight), variants};
  }
}

Mentions entity_mentions(Analyser *analyser, Arena *arena, const Entity *entity, MentionChoice choice) {
  Collector of = {.analyser = analyser, .arena = arena, .entity = entity, .choice = choice};
  of.mentions.capacity = of.evidence.capacity = USUAL_MENTIONS;
  of.mentions.items = RAW_ARRAY(arena, Mention, USUAL_MENTIONS);
  of.evidence.items = RAW_ARRAY(arena, Evidence, USUAL_MENTIONS);
  Passages passages = entity_passages(arena, entity);
  EACH(passage, passages)
    if (choice != OF_NAMES || passage->field->role == ROLE_NAME) read_passage(&of, passage);
  // A word is weighed by its stem, which was mentioned before it.
  for (size_t i = 0; i < of.mentions.count; i++) {
    Mention *item = &of.mentions.items[i];
    const Term *stem = item->term->stem;
    TermKind kind = term_kind(item->term->text);
    bool is_whole = term_is_code(item->term->text) || kind == TERM_NAME || kind == TERM_TITLE || kind == TERM_HEAD;
    item->weight = is_whole ? MAX_WEIGHT
                   : stem   ? of.mentions.items[stem->mention].weight
                            : weight_of(&of.evidence.items[i]);
    item->variants = of.evidence.items[i].variants;
  }
  for (size_t i = 0, count = of.mentions.count; choice == OF_ALL_WITH_STARTS && i < count; i++)
    if (of.mentions.items[i].term->stem) mention_starts(&of, of.mentions.items[i]);
  return of.mentions;
}

bool entities_read_alike(Arena *arena, const Entity *a, const Entity *b) {
  Passages left = a ? entity_passages(arena, a) : (Passages){0}, right = b ? entity_passages(arena, b) : (Passages){0};
  if (left.count != right.count) return false;
  for (size_t i = 0; i < left.count; i++) {
    const Passage *x = &left.items[i], *y = &right.items[i];
    if (x->field != y->field || !text_equal(x->locale, y->locale) || !text_equal(x->text, y->text) ||
        !x->variants != !y->variants)
      return false;
    size_t words = entity_variant_words(a);
    if (x->variants && (words != entity_variant_words(b) || memcmp(x->variants, y->variants, words * 8) != 0))
      return false;
  }
  return true;
}
