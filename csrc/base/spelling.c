#include "base/spelling.h"

#include "base/edit_distance.h"

static void read_in_lower_case(Text name, Letters *letters) {
  letters_read(name, letters);
  for (int32_t *letter = letters->items; letter < letters->items + letters->count; letter++)
    if (*letter >= 'A' && *letter <= 'Z') *letter += 'a' - 'A';
}

void spelling_consider(Spelling *spelling, Text valid) {
  Letters wrong, right;
  read_in_lower_case(spelling->wrong, &wrong);
  read_in_lower_case(valid, &right);
  size_t distance = (size_t)edit_distance(&wrong, &right, MAX_LETTERS);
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
