// The names of the language's constraints.
#pragma once

#include "base/text.h"

// clang-format off
#define KEYWORDS(X) \
  X(QUERY, "query") X(ENTITIES, "entities") X(FILTER_BY, "filterBy") X(ORDER_BY, "orderBy") X(REQUIRE, "require") \
  \
  X(AND, "and") X(OR, "or") X(NOT, "not") X(USER_FILTER, "userFilter") \
  X(EQUALS, "equals") X(IN_SET, "inSet") X(GREATER_THAN, "greaterThan") X(GREATER_THAN_EQUALS, "greaterThanEquals") \
  X(LESS_THAN, "lessThan") X(LESS_THAN_EQUALS, "lessThanEquals") X(BETWEEN, "between") X(IN_RANGE, "inRange") \
  X(CONTAINS, "contains") X(STARTS_WITH, "startsWith") X(ENDS_WITH, "endsWith") X(LIKE, "like") \
  X(IS_TRUE, "isTrue") X(IS_FALSE, "isFalse") X(IS_NULL, "isNull") X(IS_NOT_NULL, "isNotNull") \
  X(PRIMARY_KEY, "primaryKey") X(LANGUAGE, "language") X(FACET, "facet") X(ES_QUERY, "esQuery") \
  X(REFERENCE_HAVING_ATTRIBUTE, "referenceHavingAttribute") X(ENTITY_HAVING, "entityHaving") \
  X(WITHIN_HIERARCHY, "withinHierarchy") X(WITHIN_ROOT_HIERARCHY, "withinRootHierarchy") \
  X(DIRECT_RELATION, "directRelation") X(EXCLUDING_ROOT, "excludingRoot") X(EXCLUDING, "excluding") \
  X(PRICE_IN_CURRENCY, "priceInCurrency") X(PRICE_IN_PRICE_LISTS, "priceInPriceLists") \
  X(PRICE_VALID_IN, "priceValidIn") X(PRICE_BETWEEN, "priceBetween") \
  \
  X(ASCENDING, "ascending") X(DESCENDING, "descending") X(RANDOM, "random") \
  X(PRICE_ASCENDING, "priceAscending") X(PRICE_DESCENDING, "priceDescending") \
  X(REFERENCE_ATTRIBUTE, "referenceAttribute") \
  \
  X(PAGE, "page") X(STRIP, "strip") X(DISTINCT, "distinct") X(USE_OF_PRICE, "useOfPrice") \
  X(ENTITY_BODY, "entityBody") X(ATTRIBUTES, "attributes") X(ASSOCIATED_DATA, "associatedData") \
  X(REFERENCES, "references") X(PRICES, "prices") X(DATA_IN_LANGUAGE, "dataInLanguage") \
  X(FACET_SUMMARY, "facetSummary") X(FACET_GROUPS_CONJUNCTION, "facetGroupsConjunction") \
  X(FACET_GROUPS_DISJUNCTION, "facetGroupsDisjunction") X(FACET_GROUPS_NEGATION, "facetGroupsNegation") \
  X(FACET_GROUPS_EXCLUSIVITY, "facetGroupsExclusivity") X(COUNT_DESCENDING, "countDescending") X(TOP, "top") \
  X(ATTRIBUTE_HISTOGRAM, "attributeHistogram") X(PRICE_HISTOGRAM, "priceHistogram") \
  X(HIERARCHY_STATISTICS, "hierarchyStatistics") X(PARENTS, "parents") X(PARENTS_OF_TYPE, "parentsOfType")
// clang-format on

#define KEYWORD_CONSTANT(constant, name) KW_##constant,
typedef enum { KEYWORDS(KEYWORD_CONSTANT) KEYWORD_COUNT } Keyword;

typedef struct {
  Text name;
  Keyword keyword;
  const char *implied; // a word that a short name stands for, as the ALL of allPrices
} KeywordName;

// Each keyword at its own position, and then the short names.
extern const KeywordName KEYWORD_NAMES[];
extern const size_t KEYWORD_NAME_COUNT;

// NULL if there is no such constraint.
const KeywordName *keyword_find(Text name);
const char *keyword_hint(Arena *arena, Text wrong);

static inline const char *keyword_name(Keyword keyword) {
  return KEYWORD_NAMES[keyword].name.data;
}
