#include "base/spelling.h"

enum { COMPARED_BYTES = 64 };

static bool same_letter(char a, char b) {
  return a == b || (is_letter(a) && (a ^ b) == 0x20);
}

// Edits that turn one into the other; swapping two neighbours is one, and letter case is free.
static size_t edit_distance(Text a, Text b) {
  size_t rows = MIN(a.size, (size_t)COMPARED_BYTES);
  size_t columns = MIN(b.size, (size_t)COMPARED_BYTES);
  uint8_t cost[COMPARED_BYTES + 1][COMPARED_BYTES + 1];
  for (size_t i = 0; i <= rows; i++)
    for (size_t j = 0; j <= columns; j++) {
      int best = (int)(i + j);
      if (i && j) {
        best = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
        best = MIN(best, cost[i - 1][j - 1] + !same_letter(a.data[i - 1], b.data[j - 1]));
      }
      if (i > 1 && j > 1 && a.data[i - 1] == b.data[j - 2] && a.data[i - 2] == b.data[j - 1])
        best = MIN(best, cost[i - 2][j - 2] + 1);
      cost[i][j] = (uint8_t)best;
    }
  return cost[rows][columns];
}

void spelling_consider(Spelling *spelling, Text valid) {
  size_t distance = edit_distance(spelling->wrong, valid);
  if (spelling->nearest.size && distance >= spelling->distance) return;
  spelling->nearest = valid;
  spelling->distance = distance;
}

const char *spelling_hint(Arena *arena, const Spelling *spelling) {
  if (!spelling->nearest.size) return "";
  bool alike = spelling->distance * 2 <= MAX(spelling->wrong.size, spelling->nearest.size);
  return text_format(arena, alike ? "; did you mean " QUOTED "?" : "; the nearest is " QUOTED, SHOW(spelling->nearest));
}

const char *spelling_hint_among(Arena *arena, Text wrong, const char *const *names) {
  Spelling spelling = {.wrong = wrong};
  for (; *names; names++) spelling_consider(&spelling, text_of(*names));
  return spelling_hint(arena, &spelling);
}
