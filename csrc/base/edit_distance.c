// The usual table of distances between all starts of the two words, three rows at a time. Only a band along its
// diagonal can hold `most` or less, and the work ends at a row that holds none.
#include "base/edit_distance.h"

void letters_read(Text word, Letters *letters) {
  letters->count = 0;
  for (size_t at = 0; at < word.size && letters->count < MAX_LETTERS;)
    letters->items[letters->count++] = word.data[at] & 0x80 ? text_next_character(word, &at) : word.data[at++];
}

int edit_distance(const Letters *a, const Letters *b, int most) {
  int beyond = MIN(most, MAX_LETTERS) + 1;
  if (abs(a->count - b->count) >= beyond) return beyond;
  uint8_t rows[3][MAX_LETTERS + 2];
  memset(rows, beyond, sizeof rows);
  for (int j = 0; j < beyond; j++) rows[0][j] = (uint8_t)j;
  for (int i = 1; i <= a->count; i++) {
    uint8_t *row = rows[i % 3];
    const uint8_t *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
    int first = MAX(i - beyond + 1, 1), last = MIN(i + beyond - 1, b->count);
    int lowest = row[first - 1] = (uint8_t)(first == 1 ? MIN(i, beyond) : beyond);
    for (int j = first; j <= last; j++) {
      int edits = MIN(MIN(above[j], row[j - 1]) + 1, above[j - 1] + (a->items[i - 1] != b->items[j - 1]));
      if (i > 1 && j > 1 && a->items[i - 1] == b->items[j - 2] && a->items[i - 2] == b->items[j - 1])
        edits = MIN(edits, two_above[j - 2] + 1);
      row[j] = (uint8_t)MIN(edits, beyond);
      lowest = MIN(lowest, edits);
    }
    if (lowest >= beyond) return beyond;
  }
  return rows[a->count % 3][b->count];
}
