#include "analysis/language.h"

#include "analysis/html.h"
#include "base/collation.h"

#include <libstemmer.h>

enum { RULES_VERSION = 1 }; // raise it when an entity's terms or their weights change

static const Grammar NO_GRAMMAR = {"", "", "", "", "", {NULL}};

static const Grammar GRAMMARS[] = {
    {"en",
     " a an and at by for from in of on or the to with ",
     " for with compatible fits ",
     " without no non ",
     " free ",
     {"less"}},
    {"cs", " a do i k na nebo o od pro s se v ve z ze ", " pro na s se ", " bez ", "", {NULL}},
    {"da", " af den det eller en et for i med og pa til ", " for med til ", " uden ", " fri ", {"fri"}},
    {"de",
     " am an auf aus das dem den der des die ein eine fur im in mit oder und von zu zum zur ",
     " fur mit ",
     " ohne ",
     " frei ",
     {"los", "frei"}},
    {"es", " a al con de del el en la las los o para por un una y ", " para con ", " sin ", "", {NULL}},
    {"fr", " a au aux avec d de des du en et l la le les ou par pour sur un une ", " pour avec ", " sans ", "", {NULL}},
    {"it",
     " a al con d da dei del della di e gli i il in l la le lo o per su un una ",
     " per con ",
     " senza ",
     "",
     {NULL}},
    {"nl", " de een en het in met of op te van voor ", " voor met ", " zonder ", " vrij ", {"loos", "vrij"}},
    {"no", " av den det eller en et for i med og pa til ", " for med til ", " uten ", " fri ", {"fri"}},
    {"pl", " dla do i lub na o od w we z ze ", " dla do z ze ", " bez ", "", {NULL}},
    {"pt", " a as com da das de do dos e em na no o os ou para por um uma ", " para com ", " sem ", "", {NULL}},
    {"ru", " в для и из или к на от по с со ", " для с со ", " без ", "", {NULL}},
    {"sk", " a alebo do i k na o od pre s so v vo z zo ", " pre na s so ", " bez ", "", {NULL}},
    {"sv", " av den det eller en ett for i med och pa till ", " for med till ", " utan ", " fri ", {"fri"}},
};

static void delete_stemmer(void *stemmer) {
  sb_stemmer_delete(stemmer);
}

Language *language_open(Arena *arena, Text tag) {
  char code[4] = "";
  for (size_t i = 0; i < MIN(tag.size, sizeof code - 1) && tag.data[i] != '-'; i++) code[i] = tag.data[i];
  if (strcmp(code, "nb") == 0 || strcmp(code, "nn") == 0) code[1] = 'o';
  Language *language = NEW(arena, Language);
  language->grammar = &NO_GRAMMAR;
  for (size_t i = 0; i < COUNT_OF(GRAMMARS); i++)
    if (strcmp(GRAMMARS[i].code, code) == 0) language->grammar = &GRAMMARS[i];
  void **owned = arena_defer(arena, delete_stemmer);
  language->stemmer = *owned = sb_stemmer_new(code, NULL);
  return language;
}

Text language_stem(Language *language, Text token) {
  if (!language->stemmer || !token.size || is_digit(*token.data)) return token;
  const sb_symbol *stem = sb_stemmer_stem(language->stemmer, (const sb_symbol *)token.data, (int)token.size);
  if (!stem) fail(LIMIT, "out of memory");
  size_t size = (size_t)sb_stemmer_length(language->stemmer);
  return size ? (Text){(const char *)stem, size} : token;
}

bool is_listed(const char *words, Text token) {
  for (const char *word = words; *word && *++word; word = strchr(word, ' '))
    if (*word == *token.data && strncmp(word, token.data, token.size) == 0 && word[token.size] == ' ') return true;
  return false;
}

bool grammar_is_without(const Grammar *grammar, Text token) {
  return is_listed(grammar->without, token) && strncmp(grammar->without + 1, token.data, token.size) == 0;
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
