#include "analysis/heads.h"

#include "analysis/measures.h"

// What follows a dash, a comma or a bracket only describes the thing.
static bool follows_a_break(Text text, const Token *token) {
  static const char *const BREAKS[] = {"-", "–", "—", ",", "(", "|"};
  Text gap = {text.data + token[-1].to, token->from - token[-1].to};
  // German leaves a hyphen on what shares its head with the next word: Damen- und Herrenschuhe.
  if (token->gap != GAP_BOTH || *gap.data == '-') return false;
  for (size_t i = 0; i < COUNT_OF(BREAKS); i++)
    if (text_contains(gap, text_of(BREAKS[i]))) return true;
  return false;
}

// A word that touches a number is a part of a size or of a model: 28C, 0.75 l.
static bool is_a_word(const Token *token, Tokens tokens) {
  const Token *next = token + 1;
  if (token->is_number || (next < tokens.items + tokens.count && next->is_number && next->gap == GAP_NONE))
    return false;
  return token == tokens.items || !token[-1].is_number || (token->gap != GAP_NONE && !is_unit(token->text));
}

const Token *head_of(const Grammar *grammar, Text text, Tokens tokens) {
  const Token *head = NULL;
  EACH(token, tokens) {
    if (head && (grammar->head_first || follows_a_break(text, token) ||
                 (token->gap & GAP_SPACE && is_listed(grammar->prepositions, token->text))))
      break;
    if (is_a_word(token, tokens) && !is_listed(grammar->small, token->text)) head = token;
  }
  return head;
}
