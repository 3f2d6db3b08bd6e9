// The names of the language's constraints.
#pragma once

#include "base/text.h"

// The groups of constraints that the binder treats alike.
typedef enum { NO_CLASS, QUERY_PART, ATTRIBUTE_TEST, PRICE_RANGE, CONTEXT_SETTER, CONTENT_REQUIREMENT } KeywordClass;

// clang-format off

// The filters on an entity of the queried type, each with the function of bind/filters.c that makes it a Filter.
#define ENTITY_FILTERS(X) \
  X(FACET, "facet", NO_CLASS, bind_facet) \
  X(REFERENCE_HAVING_ATTRIBUTE, "referenceHavingAttribute", NO_CLASS, bind_reference_filter) \
  X(IN_SUBTREES, "inSubtrees", NO_CLASS, bind_subtrees) \
  X(PRICE_BETWEEN, "priceBetween", PRICE_RANGE, bind_price_between) \
  X(PRICE_ABOVE, "priceAbove", PRICE_RANGE, bind_price_above) \
  X(PRICE_BELOW, "priceBelow", PRICE_RANGE, bind_price_below) \
  X(DISCOUNT_AT_LEAST, "discountAtLeast", NO_CLASS, bind_discount)

// All constraints, in any order.
#define KEYWORDS(X) \
  ENTITY_FILTERS(X) \
  \
  X(QUERY, "query", NO_CLASS) \
  \
  X(ENTITIES, "entities", QUERY_PART) \
  X(FILTER_BY, "filterBy", QUERY_PART) \
  X(ORDER_BY, "orderBy", QUERY_PART) \
  X(REQUIRE, "require", QUERY_PART) \
  \
  X(AND, "and", NO_CLASS) \
  X(OR, "or", NO_CLASS) \
  X(NOT, "not", NO_CLASS) \
  X(USER_FILTER, "userFilter", NO_CLASS) \
  X(ANY_VARIANT, "anyVariant", NO_CLASS) \
  \
  X(EQUALS, "equals", ATTRIBUTE_TEST) \
  X(IN_SET, "inSet", ATTRIBUTE_TEST) \
  X(GREATER_THAN, "greaterThan", ATTRIBUTE_TEST) \
  X(GREATER_THAN_EQUALS, "greaterThanEquals", ATTRIBUTE_TEST) \
  X(LESS_THAN, "lessThan", ATTRIBUTE_TEST) \
  X(LESS_THAN_EQUALS, "lessThanEquals", ATTRIBUTE_TEST) \
  X(BETWEEN, "between", ATTRIBUTE_TEST) \
  X(IN_RANGE, "inRange", ATTRIBUTE_TEST) \
  X(CONTAINS, "contains", ATTRIBUTE_TEST) \
  X(STARTS_WITH, "startsWith", ATTRIBUTE_TEST) \
  X(ENDS_WITH, "endsWith", ATTRIBUTE_TEST) \
  X(LIKE, "like", ATTRIBUTE_TEST) \
  X(EQUALS_IGNORE_CASE, "equalsIgnoreCase", ATTRIBUTE_TEST) \
  X(STARTS_WITH_IGNORE_CASE, "startsWithIgnoreCase", ATTRIBUTE_TEST) \
  X(CONTAINS_IGNORE_CASE, "containsIgnoreCase", ATTRIBUTE_TEST) \
  X(IS_TRUE, "isTrue", ATTRIBUTE_TEST) \
  X(IS_FALSE, "isFalse", ATTRIBUTE_TEST) \
  X(IS_NULL, "isNull", ATTRIBUTE_TEST) \
  X(IS_NOT_NULL, "isNotNull", ATTRIBUTE_TEST) \
  \
  X(PRIMARY_KEY, "primaryKey", NO_CLASS) \
  X(ES_QUERY, "esQuery", NO_CLASS) \
  X(ENTITY_HAVING, "entityHaving", NO_CLASS) \
  X(SEARCH, "search", NO_CLASS) \
  \
  X(LANGUAGE, "language", CONTEXT_SETTER) \
  X(WITHIN_HIERARCHY, "withinHierarchy", CONTEXT_SETTER) \
  X(WITHIN_ROOT_HIERARCHY, "withinRootHierarchy", CONTEXT_SETTER) \
  X(PRICE_IN_CURRENCY, "priceInCurrency", CONTEXT_SETTER) \
  X(PRICE_IN_PRICE_LISTS, "priceInPriceLists", CONTEXT_SETTER) \
  X(PRICE_VALID_IN, "priceValidIn", CONTEXT_SETTER) \
  \
  X(DIRECT_RELATION, "directRelation", NO_CLASS) \
  X(EXCLUDING_ROOT, "excludingRoot", NO_CLASS) \
  X(EXCLUDING, "excluding", NO_CLASS) \
  \
  X(ASCENDING, "ascending", NO_CLASS) \
  X(DESCENDING, "descending", NO_CLASS) \
  X(RANDOM, "random", NO_CLASS) \
  X(PRICE_ASCENDING, "priceAscending", NO_CLASS) \
  X(PRICE_DESCENDING, "priceDescending", NO_CLASS) \
  X(REFERENCE_ATTRIBUTE, "referenceAttribute", NO_CLASS) \
  X(RELEVANCE, "relevance", NO_CLASS) \
  X(BOOST, "boost", NO_CLASS) \
  X(BOOST_BY, "boostBy", NO_CLASS) \
  X(FIRST, "first", NO_CLASS) \
  X(KEY_ORDER, "keyOrder", NO_CLASS) \
  X(DISCOUNT_DESCENDING, "discountDescending", NO_CLASS) \
  \
  X(ENTITY_BODY, "entityBody", CONTENT_REQUIREMENT) \
  X(ATTRIBUTES, "attributes", CONTENT_REQUIREMENT) \
  X(ASSOCIATED_DATA, "associatedData", CONTENT_REQUIREMENT) \
  X(REFERENCES, "references", CONTENT_REQUIREMENT) \
  X(PRICES, "prices", CONTENT_REQUIREMENT) \
  X(DATA_IN_LANGUAGE, "dataInLanguage", CONTENT_REQUIREMENT) \
  X(VARIANTS, "variants", CONTENT_REQUIREMENT) \
  \
  X(PAGE, "page", NO_CLASS) \
  X(STRIP, "strip", NO_CLASS) \
  X(DISTINCT, "distinct", NO_CLASS) \
  X(USE_OF_PRICE, "useOfPrice", NO_CLASS) \
  X(REFERENCE_PRICE, "referencePrice", NO_CLASS) \
  X(FACET_SUMMARY, "facetSummary", NO_CLASS) \
  X(FACET_GROUPS_CONJUNCTION, "facetGroupsConjunction", NO_CLASS) \
  X(FACET_GROUPS_DISJUNCTION, "facetGroupsDisjunction", NO_CLASS) \
  X(FACET_GROUPS_NEGATION, "facetGroupsNegation", NO_CLASS) \
  X(FACET_GROUPS_EXCLUSIVITY, "facetGroupsExclusivity", NO_CLASS) \
  X(COUNT_DESCENDING, "countDescending", NO_CLASS) \
  X(TOP, "top", NO_CLASS) \
  X(IN_GROUPS, "inGroups", NO_CLASS) \
  X(ATTRIBUTE_COUNTS, "attributeCounts", NO_CLASS) \
  X(COUNT, "count", NO_CLASS) \
  X(ATTRIBUTE_HISTOGRAM, "attributeHistogram", NO_CLASS) \
  X(PRICE_HISTOGRAM, "priceHistogram", NO_CLASS) \
  X(HIERARCHY_STATISTICS, "hierarchyStatistics", NO_CLASS) \
  X(DEPTH, "depth", NO_CLASS) \
  X(CURRENT_NODE, "currentNode", NO_CLASS) \
  X(PARENTS, "parents", NO_CLASS) \
  X(PARENTS_OF_TYPE, "parentsOfType", NO_CLASS) \
  X(HIGHLIGHTS, "highlights", NO_CLASS) \
  X(SNIPPET, "snippet", NO_CLASS) \
  X(SUGGESTIONS, "suggestions", NO_CLASS) \
  X(WITH_UNPUBLISHED, "withUnpublished", NO_CLASS) \
  X(FRESHNESS, "freshness", NO_CLASS)
// clang-format on

#define KEYWORD_CONSTANT(constant, ...) KW_##constant,
typedef enum { KEYWORDS(KEYWORD_CONSTANT) KEYWORD_COUNT } Keyword;

KeywordClass keyword_class(Keyword keyword);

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
// "; did you mean 'equals'?", or what to write for a name of today's evitaDB.
const char *keyword_hint(Arena *arena, Text wrong);

static inline const char *keyword_name(Keyword keyword) {
  return KEYWORD_NAMES[keyword].name.data;
}
