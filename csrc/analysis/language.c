#include "analysis/language.h"

#include "analysis/html.h"
#include "base/collation.h"

#include <libstemmer.h>

enum { RULES_VERSION = 2 }; // raise it when an entity's terms or their weights change

enum { SHORTEST_STEM = 3 };

static void delete_stemmer(void *stemmer) {
  sb_stemmer_delete(stemmer);
}

Language *language_open(Arena *arena, Text tag) {
  char code[4] = "";
  for (size_t i = 0; i < MIN(tag.size, sizeof code - 1) && tag.data[i] != '-'; i++) code[i] = tag.data[i];
  if (strcmp(code, "nb") == 0 || strcmp(code, "nn") == 0) code[1] = 'o';
  Language *language = NEW(arena, Language);
  language->grammar = grammar_of(code);
  WordList pairs = language->grammar->irregular;
  for (Text pair; list_take(&pairs, &pair);) {
    size_t size = (size_t)(strchr(pair.data, '>') - pair.data);
    *PUSH(arena, language->irregulars) = (Irregular){{pair.data, size}, text_after(pair, size + 1)};
  }
  if (language->grammar->endings) return language;
  void **owned = arena_defer(arena, delete_stemmer);
  language->stemmer = *owned = sb_stemmer_new(code, NULL);
  return language;
}

// The first `kept` bytes of a word, and another end.
static Text with_end(Language *language, Text word, size_t kept, Text end) {
  if (kept + end.size > sizeof language->room) return word;
  memmove(language->room, word.data, kept);
  memmove(language->room + kept, end.data, end.size);
  return (Text){language->room, kept + end.size};
}

static Text regular_form(Language *language, Text word) {
  EACH(irregular, language->irregulars) {
    size_t kept = word.size - irregular->end.size;
    if (word.size >= irregular->end.size && word.data[kept] == *irregular->end.data &&
        text_ends_with(word, irregular->end))
      return with_end(language, word, kept, irregular->plain);
  }
  return word;
}

static Text without_ending(WordList endings, Text word) {
  size_t longest = 0;
  for (Text ending; list_take(&endings, &ending);)
    if (ending.size + SHORTEST_STEM <= word.size && text_ends_with(word, ending)) longest = MAX(longest, ending.size);
  return (Text){word.data, word.size - longest};
}

static bool is_consonant(char letter) {
  return is_letter(letter) && !strchr("aeiouy", letter);
}

// Slavic words have an e between their last consonants only where no ending follows: lahev, lahve; kregiel, kregle.
static Text without_fleeting_vowel(Language *language, Text stem) {
  if (stem.size <= SHORTEST_STEM || stem.data[stem.size - 2] != 'e') return stem;
  size_t kept = stem.size - 2 - (stem.data[stem.size - 3] == 'i');
  Text last = text_after(stem, stem.size - 1);
  bool is_fleeting = kept + 1 >= SHORTEST_STEM && is_consonant(stem.data[kept - 1]) && is_consonant(*last.data);
  return is_fleeting ? with_end(language, stem, kept, last) : stem;
}

Text language_stem(Language *language, Text token) {
  const Grammar *grammar = language->grammar;
  if (!token.size || is_digit(*token.data)) return token;
  Text word = regular_form(language, token);
  if (grammar->endings)
    return without_fleeting_vowel(language,
                                  without_ending(grammar->inner_endings, without_ending(grammar->endings, word)));
  if (!language->stemmer) return word;
  const sb_symbol *stem = sb_stemmer_stem(language->stemmer, (const sb_symbol *)word.data, (int)word.size);
  if (!stem) fail(LIMIT, "out of memory");
  size_t size = (size_t)sb_stemmer_length(language->stemmer);
  return size ? (Text){(const char *)stem, size} : token;
}

bool language_takes_as_one(Language *language, Arena *arena, Text a, Text b) {
  Text stem = text_copy(arena, language_stem(language, a));
  return text_equal(stem, language_stem(language, b));
}

// The ue of Feuer, Mauer and Quelle is none.
Text umlauts_joined(Arena *arena, Text token) {
  char *joined = arena_alloc(arena, token.size);
  size_t size = 0;
  for (size_t i = 0; i < token.size; i++) {
    const char *at = token.data + i;
    bool is_dots = i && *at == 'e' && (at[-1] == 'a' || at[-1] == 'o' || at[-1] == 'u');
    if (!is_dots || (i > 1 && at[-1] == 'u' && strchr("aeq", at[-2]))) joined[size++] = *at;
  }
  return (Text){joined, size};
}

bool language_covers(Text language, Text tag) {
  return text_starts_with(tag, language) && (tag.size == language.size || tag.data[language.size] == '-');
}

// Snowball does not tell its version, but each release has added to its list of algorithms.
uint32_t analysis_version(void) {
  uint32_t algorithms = 0;
  for (const char **name = sb_stemmer_list(); *name; name++) algorithms++;
  uint32_t versions[] = {RULES_VERSION, algorithms, collation_version(), html_version()};
  return (uint32_t)text_hash((Text){(const char *)versions, sizeof versions}) | 1; // 0 stands for none
}
