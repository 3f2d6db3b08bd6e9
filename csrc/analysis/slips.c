#include "analysis/slips.h"

static int read_letters(Text word, int32_t letters[MAX_TOKEN_BYTES]) {
  int length = 0;
  for (size_t at = 0; at < word.size && length < MAX_TOKEN_BYTES;)
    letters[length++] = word.data[at] & 0x80 ? text_next_character(word, &at) : word.data[at++];
  return length;
}

Typo typo_of(Text token) {
  Typo typo = {.signature = letter_signature(token), .token = token};
  typo.length = read_letters(token, typo.letters);
  typo.allowed = (typo.length >= 4) + (typo.length >= 7);
  return typo;
}

Typo typo_of_start(Text token) {
  Typo typo = typo_of(token);
  typo.allowed = MIN(typo.allowed, 1);
  typo.is_start = true;
  return typo;
}

uint32_t letter_signature(Text word) {
  int32_t letters[MAX_TOKEN_BYTES];
  uint32_t signature = 0;
  for (int i = read_letters(word, letters); i-- > 0;) signature |= 1U << ((uint32_t)letters[i] % 32);
  return signature;
}

// What agrees at the start costs nothing. The first difference is one of the four kinds of slip, and each is tried.
static bool is_within(const int32_t *a, int a_left, const int32_t *b, int b_left, int slips) {
  for (; a_left && b_left && *a == *b; a++, b++, a_left--, b_left--)
    ;
  if (!a_left || !b_left) return a_left + b_left <= slips;
  if (!slips-- || abs(a_left - b_left) > slips + 1) return false;
  bool is_swap = a_left > 1 && b_left > 1 && a[0] == b[1] && a[1] == b[0];
  return is_within(a + 1, a_left - 1, b + 1, b_left - 1, slips) || is_within(a + 1, a_left - 1, b, b_left, slips) ||
         is_within(a, a_left, b + 1, b_left - 1, slips) ||
         (is_swap && is_within(a + 2, a_left - 2, b + 2, b_left - 2, slips));
}

int typo_slips(const Typo *typo, Text word) {
  int32_t letters[MAX_TOKEN_BYTES];
  int length = read_letters(word, letters), slips = typo->allowed + 1;
  while (slips > 0 && is_within(typo->letters, typo->length, letters, length, slips - 1)) slips--;
  return slips;
}

Text typo_start_in(const Typo *typo, Text word) {
  int32_t letters[MAX_TOKEN_BYTES];
  int length = read_letters(word, letters);
  size_t size = 0;
  for (int taken = 1; taken <= MIN(length, typo->length + 1) && *letters == *typo->letters; taken++) {
    text_next_character(word, &size);
    if (taken + 1 >= typo->length && is_within(typo->letters, typo->length, letters, taken, typo->allowed))
      return (Text){word.data, size};
  }
  return (Text){0};
}
