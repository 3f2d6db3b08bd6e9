#include "query/keywords.h"

#include "base/spelling.h"
#include "query/evitadb_names.h"

#define NAMED(constant, name) {{name, sizeof(name) - 1}, KW_##constant, NULL},
#define LISTED(constant, name, ...) NAMED(constant, name)
#define CLASSED(constant, name, class, ...) [KW_##constant] = class,

// clang-format off
const KeywordName KEYWORD_NAMES[] = {
    KEYWORDS(LISTED)
    NAMED(EQUALS, "eq") NAMED(GREATER_THAN_EQUALS, "greaterThanEq") NAMED(LESS_THAN_EQUALS, "lessThanEq")
    NAMED(ASCENDING, "asc") NAMED(DESCENDING, "desc")
    NAMED(PRICE_VALID_IN, "priceValidNow") NAMED(IN_RANGE, "inRangeNow")
    {{"allPrices", sizeof "allPrices" - 1}, KW_PRICES, "ALL"},
};
// clang-format on

const size_t KEYWORD_NAME_COUNT = COUNT_OF(KEYWORD_NAMES);

KeywordClass keyword_class(Keyword keyword) {
  static const KeywordClass classes[] = {KEYWORDS(CLASSED)};
  return classes[keyword];
}

const KeywordName *keyword_find(Text name) {
  for (const KeywordName *known = KEYWORD_NAMES; known < KEYWORD_NAMES + KEYWORD_NAME_COUNT; known++)
    if (known->name.size == name.size && known->name.data[0] == name.data[0] && text_equal(known->name, name))
      return known;
  return NULL;
}

const char *keyword_hint(Arena *arena, Text wrong) {
  const char *counterpart = evitadb_counterpart(wrong);
  if (counterpart) return text_format(arena, "; that is today's evitaDB, and here it is %s", counterpart);
  Spelling spelling = {.wrong = wrong};
  for (size_t i = 0; i < KEYWORD_NAME_COUNT; i++) spelling_consider(&spelling, KEYWORD_NAMES[i].name);
  return spelling_hint(arena, &spelling);
}
