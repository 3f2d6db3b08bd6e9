#include "migration/old_salvage.h"

#include "embedded/store/layout.h"
#include "migration/old_layout.h"

static Text sound_value(Verifier *verifier, Entry entry) {
  FormatFinder *finder = (FormatFinder *)verifier;
  if (!finder->has_begun) finder->format = format_of_head(entry);
  finder->has_begun = true;
  format_refuse_newer(finder->path, finder->format);
  Text value = old_value(finder->format, entry);
  Key versions = old_key(0, OLD_VERSIONS);
  if (value.data && finder->format != FORMAT_VERSION && text_equal(entry.key, key_text(&versions))) {
    finder->format = 2; // no other has that key, which tells even if the head is lost
    finder->versions = text_copy(finder->arena, value);
  }
  return value;
}

FormatFinder format_finder(Arena *arena, const char *path) {
  return (FormatFinder){{sound_value}, arena, .path = path};
}
