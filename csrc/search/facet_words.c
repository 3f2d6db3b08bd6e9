#include "search/facet_words.h"

#include "facets/facet_list.h"

enum { MAX_NAME_TOKENS = 4, MIN_COMPOUND_LABEL = 4 };

// The spellings of one size. They are the same in all languages.
static const WordList LETTER_SIZES[] = {
    " xxs 2_xs xx_small xxsmall ",
    " xs x_small xsmall extra_small ",
    " s small ",
    " m medium med ",
    " l large ",
    " xl x_large xlarge extra_large ",
    " xxl 2_xl 2_x xx_large xxlarge 2_x_large ",
    " xxxl 3_xl 3_x xxx_large xxxlarge 3_x_large ",
    " xxxxl 4_xl 4_x 4_x_large ",
};

// What a shop may write beside the number of a size.
static const WordList BESIDE_A_SIZE = " cm mm inch in eu eur us uk ";

// The word before a facet's name: what its group is called, or its reference.
typedef struct {
  Texts words;
  bool is_size, is_colour;
} Label;

typedef VECTOR(Tokens) Names;

static void add_listed(Arena *arena, Texts *words, WordList list) {
  for (Text entry; list_take(&list, &entry);) *PUSH(arena, *words) = entry;
}

// Many shops call their options Size and Color, whatever language their visitors speak.
static Label label_of(Arena *arena, const Grammar *grammar, Text typed) {
  Label label = {.is_size = is_listed(grammar->size, typed), .is_colour = is_listed(grammar->colour, typed)};
  *PUSH(arena, label.words) = typed;
  if (!label.is_size && !label.is_colour) return label;
  const Grammar *english = grammar_of("en");
  add_listed(arena, &label.words, label.is_size ? grammar->size : grammar->colour);
  if (grammar != english) add_listed(arena, &label.words, label.is_size ? english->size : english->colour);
  return label;
}

// Those whose head is the label, so also "Frame Size" and "Schuhgröße".
static Numbers groups_called(const Vocabulary *vocabulary, const Field *reference, const Label *label) {
  Arena *arena = vocabulary->source->arena;
  Numbers groups = {0};
  EACH(shelf, vocabulary->group_shelves)
    EACH(word, label->words) {
      if (shelf->reference != reference) break;
      Text term = term_backwards(arena, TERM_HEAD, shelf->locale, language_stem(shelf->language, *word));
      bool in_compounds = shelf->language->grammar->compounds && word->size >= MIN_COMPOUND_LABEL;
      glossary_find(shelf->glossary, arena, term, in_compounds, &groups);
    }
  numbers_make_set(&groups);
  return groups;
}

static Tokens phrase_tokens(Arena *arena, Text phrase) {
  return tokens_of(&(Tokenizer){.arena = arena}, arena, phrase);
}

static void add_other_spellings_of_size(Arena *arena, Tokens typed, Names *names) {
  for (size_t i = 0; i < COUNT_OF(LETTER_SIZES); i++) {
    WordList spellings = LETTER_SIZES[i];
    if (listed_phrase(spellings, typed.items, typed.items + typed.count) != typed.count) continue;
    for (Text spelling; list_take(&spellings, &spelling);) {
      Tokens tokens = phrase_tokens(arena, spelling);
      *PUSH(arena, *names) = tokens;
    }
  }
  WordList beside = typed.count == 1 && typed.items->is_number ? BESIDE_A_SIZE : NULL;
  for (Text word; list_take(&beside, &word);) {
    Token *around = arena_copy(arena, (Token[]){{.text = word}, *typed.items, {.text = word}}, 3 * sizeof(Token));
    *PUSH(arena, *names) = (Tokens){around, 2, 2};
    *PUSH(arena, *names) = (Tokens){around + 1, 2, 2};
  }
}

// The facets in use that have one of the names, whole. Without `groups`, of any group.
static Numbers facets_called(const Vocabulary *vocabulary, const Field *reference, const Names *names,
                             const Numbers *groups) {
  Source *source = vocabulary->source;
  Numbers named = {0}, keys = {0};
  EACH(shelf, vocabulary->shelves)
    EACH(name, *names)
      if (shelf->reference == reference)
        glossary_find(shelf->glossary, source->arena, term_of_title(source->arena, shelf->locale, *name), false,
                      &named);
  numbers_make_set(&named);
  const FacetList *list = named.count ? source->facets(source, reference) : NULL;
  EACH(key, named) {
    uint32_t at = key_index_find(&list->index, *key);
    if (at != NO_POSITION && (!groups || numbers_have(groups, list->facets.items[at].group)))
      *PUSH(source->arena, keys) = *key;
  }
  return keys;
}

// The most words from `found->value` on that are the name of some facets.
static bool read_facet_name(const Understanding *it, const Numbers *groups, bool is_size, Condition *found) {
  Arena *arena = understanding_arena(it);
  for (size_t end = MIN(found->value + MAX_NAME_TOKENS, it->tokens.count); end > found->value; end--) {
    if (end < it->tokens.count && !(it->tokens.items[end].gap & GAP_SPACE)) continue;
    Tokens typed = {it->tokens.items + found->value, end - found->value, 0};
    Names names = {0};
    *PUSH(arena, names) = typed;
    if (is_size) add_other_spellings_of_size(arena, typed, &names);
    found->keys = facets_called(it->vocabulary, found->reference, &names, groups);
    found->end = end;
    if (found->keys.count) return true;
  }
  return false;
}

static bool read_for_reference(const Understanding *it, const Label *label, Condition *found) {
  if (found->kind == LACKS_FACET || texts_have(&label->words, found->reference->name))
    return read_facet_name(it, NULL, label->is_size, found);
  Numbers groups = groups_called(it->vocabulary, found->reference, label);
  return groups.count && read_facet_name(it, &groups, label->is_size, found);
}

// The colour Black says more than the tag Black, which a product has though only one of its variants is.
static bool is_better(const Condition *found, const Condition *best) {
  return !best->reference || found->end > best->end ||
         (found->end == best->end && found->reference->varies > best->reference->varies);
}

bool facet_words_read(const Understanding *understanding, const Grammar *grammar, Condition *condition) {
  size_t first = condition->first;
  if (first + 1 == understanding->tokens.count) return false;
  Text word = understanding->tokens.items[first].text;
  Label label = label_of(understanding_arena(understanding), grammar, word);
  EACH(lender, understanding_request(understanding)->lenders) {
    Condition found = {is_listed(grammar->negations, word) ? LACKS_FACET : HAS_FACET, first, first + 1,
                       .reference = lender->reference, .is_usual = label.is_size || label.is_colour};
    if (lender->reference->faceted && read_for_reference(understanding, &label, &found) && is_better(&found, condition))
      *condition = found;
  }
  if (condition->reference) condition->text = typed_text(understanding, first, condition->end);
  return condition->reference;
}
