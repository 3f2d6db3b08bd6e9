// A text through the analyser: its tokens must lie within it, in order, and be UTF-8.
#include "harness.h"

#include "analysis/terms.h"
#include "analysis/typos.h"

static void check_tokens(Arena *arena, Text text) {
  Tokens tokens = tokens_of(&(Tokenizer){.arena = arena}, arena, text);
  EACH(token, tokens) {
    insist(token->from < token->to && token->to <= text.size, "a token lies outside its text");
    insist(token == tokens.items ? token->gap == GAP_BOTH : token->from >= token[-1].from, "tokens are out of order");
    insist(token->text.size && token->text.size <= MAX_TOKEN_BYTES, "a token is empty or too long");
    insist(text_valid_size(token->text) == token->text.size, "a token is not UTF-8");
    insist(!memchr(token->text.data, 0, token->text.size) && !memchr(token->text.data, ' ', token->text.size),
           "a token has a byte that ends a term");
    Typo typo = typo_of(token->text);
    Text other = tokens.items->text;
    insist(typo_edits(&typo, other) > typo.allowed || typo_may_be(&typo, letter_signature(other)),
           "a signature rules out a word that is near");
  }
}

// The input is a language, and after a NUL the text, which stands in a field of each role.
void try_input(Arena *arena, Text input) {
  Schema schema = {.search_language = take_part(&input)};
  check_tokens(arena, input);
  Section section = {0};
  Value value = {.text = input};
  for (SearchRole role = ROLE_NAME; role <= ROLE_CODE; role++)
    *PUSH(arena, section.data[ATTRIBUTE]) =
        (Datum){arena_copy(arena, &(Field){.role = role}, sizeof(Field)), &value, 1};
  Analyser analyser = analyser_of(arena);
  Entity entity = {.schema = &schema, .sections = {&section, 1, 1}};
  Mentions mentions = entity_mentions(&analyser, arena, &entity, OF_ALL_WITH_STARTS);
  EACH(mention, mentions) {
    Text term = mention->term->text;
    insist(mention->weight > 0 && mention->weight <= MAX_WEIGHT, "a weight is out of range");
    insist(term.size <= 4 * (size_t)MAX_TOKEN_BYTES, "a term is too long for a key");
    insist(text_valid_size(term) == term.size && term_text(term).size, "a term is empty or not UTF-8");
  }
}
