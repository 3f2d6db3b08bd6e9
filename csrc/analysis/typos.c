#include "analysis/typos.h"

Typo typo_of(Text token) {
  Typo typo = {.signature = letter_signature(token), .token = token};
  letters_read(token, &typo.letters);
  typo.allowed = (typo.letters.count >= 4) + (typo.letters.count >= 7);
  return typo;
}

Typo typo_of_start(Text token) {
  Typo typo = typo_of(token);
  typo.allowed = MIN(typo.allowed, 1);
  typo.is_start = true;
  return typo;
}

uint32_t letter_signature(Text word) {
  Letters letters;
  letters_read(word, &letters);
  uint32_t signature = 0;
  for (int i = 0; i < letters.count; i++) signature |= 1U << ((uint32_t)letters.items[i] % 32);
  return signature;
}

int typo_edits(const Typo *typo, Text word) {
  Letters letters;
  letters_read(word, &letters);
  return edit_distance(&typo->letters, &letters, typo->allowed);
}

Text typo_start_in(const Typo *typo, Text word) {
  Letters start;
  letters_read(word, &start);
  int longest = MIN(start.count, typo->letters.count + typo->allowed);
  size_t size = 0;
  for (start.count = 1; start.count <= longest && *start.items == *typo->letters.items; start.count++) {
    text_next_character(word, &size);
    if (edit_distance(&typo->letters, &start, typo->allowed) <= typo->allowed) return (Text){word.data, size};
  }
  return (Text){0};
}
