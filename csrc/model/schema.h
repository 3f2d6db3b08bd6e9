// What the entities of one type may hold.
#pragma once

#include "base/collation.h"
#include "base/map.h"
#include "base/numbers.h"
#include "model/value.h"

typedef enum { ATTRIBUTE, ASSOCIATED, REFERENCE, FIELD_KINDS } FieldKind;

extern const char *const FIELD_KIND_NAMES[]; // "attribute"

// What a write may add. The first three are the FieldKinds.
typedef enum { EVOLVE_PRICES = FIELD_KINDS, EVOLVE_LOCALES, EVOLVE_HIERARCHY, EVOLUTIONS } Evolution;

extern const char *const EVOLUTION_NAMES[]; // ends with NULL

// What a field is to a search.
typedef enum { NO_ROLE, ROLE_NAME, ROLE_DETAIL, ROLE_TEXT, ROLE_HTML, ROLE_CODE } SearchRole;

typedef struct {
  Text from; // empty if the words stand for each other
  Texts words;
  Text language; // empty for all
} Synonym;

typedef VECTOR(Synonym) Synonyms;

// What a merchant has ruled for a text (search/rules.h).
typedef struct {
  Text when;
  bool contains;
  Numbers pin, hide;
  Text redirect;
  Text data;     // JSON, or empty
  Text language; // empty for all
  Value validity;
} SearchRule;

typedef VECTOR(SearchRule) SearchRules;

typedef struct Field Field;

typedef struct {
  Field **items; // by id
  size_t count, capacity;
  Map by_name;
  const Field *publisher; // the attribute that `publishes`, or NULL
  bool has_private;
} Fields;

struct Field {
  Text name;
  uint16_t id; // its position, which records and indexes store; so fields are only ever appended
  bool localized;
  bool varies;     // a variant may have its own
  bool is_private; // a query gets it only by naming it
  SearchRole role;
  // An attribute's:
  Type type;
  bool array, filterable, sortable, unique, natural;
  bool publishes; // see publishing.h
  // A reference's:
  Text target, group;
  bool faceted;
  bool lends;   // its targets' names are searched too
  bool is_kind; // and they say what an entity is
  Fields attributes;
};

typedef struct {
  Text name;
  bool hierarchy;
  bool without_prices;
  int price_places;
  bool declares_locales;
  Texts locales;
  bool evolves[EVOLUTIONS];
  Fields fields[FIELD_KINDS];
  Text default_locale; // of the localized fields in a query that names no language
  Texts private_lists;
  Text search_language;
  Synonyms synonyms;
  SearchRules search_rules;
  Text imports; // a JSON object, in which the importer remembers its settings
} Schema;

static inline const Field *fields_find(const Fields *fields, Text name) {
  return map_pointer(map_find(&fields->by_name, name));
}

// "; did you mean 'code'?"
const char *fields_hint(Arena *arena, const Fields *fields, Text wrong);

// Appends a copy of `field`, whose name is new.
Field *fields_add(Arena *arena, Fields *fields, const Field *field);

// Whether an attribute is given `publishes` unless it says otherwise.
bool field_publishes_by_default(const Field *attribute);

static inline bool field_is_filterable(const Field *attribute) {
  return attribute->filterable || attribute->publishes;
}

static inline bool field_is_indexed(const Field *attribute) {
  return field_is_filterable(attribute) || attribute->sortable;
}

static inline bool field_is_collated(const Field *attribute) {
  return (attribute->localized || attribute->natural) && attribute->sortable && attribute->type.kind == TYPE_STRING;
}

// What a text of a collated attribute sorts by. The locale counts only if the attribute is localized.
static inline Text field_sort_key(Collators *collators, Arena *arena, const Field *attribute, Text locale, Text text) {
  return collation_key(collators, arena, attribute->localized ? locale : (Text){0}, attribute->natural, text);
}

static inline Type schema_price_type(const Schema *schema) {
  return (Type){TYPE_DECIMAL, schema->price_places};
}

bool schema_list_is_private(const Schema *schema, Text list);

// A bit for each SearchRole among the fields that are localized, or among those that are not.
unsigned schema_roles(const Schema *schema, bool localized);

static inline bool schema_is_searchable(const Schema *schema) {
  return schema_roles(schema, false) || schema_roles(schema, true);
}

// Shares nothing with the original.
Schema *schema_copy(Arena *arena, const Schema *schema);

// If every entity of `old` is stored and indexed the same way under `wanted`, gives `wanted` with the fields of `old`
// in their old positions. Otherwise NULL.
Schema *schema_extend(Arena *arena, const Schema *old, const Schema *wanted);

// The types of a catalog, sorted by name.
typedef VECTOR(const Schema *) Schemas;

const Schema *schemas_find(const Schemas *schemas, Text name);
const char *schemas_hint(Arena *arena, const Schemas *schemas, Text wrong);
void schemas_sort(Schemas *schemas);

// Fails with NOT_FOUND where schemas_find gives NULL.
const Schema *schemas_require(Arena *arena, const Schemas *schemas, Text name);
