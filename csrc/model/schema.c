#include "model/schema.h"

#include "base/limits.h"
#include "base/spelling.h"

const char *const FIELD_KIND_NAMES[] = {"attribute", "associated data", "reference"};
const char *const EVOLUTION_NAMES[] = {"attributes", "associated_data", "references", "prices",
                                       "locales",    "hierarchy",       NULL};

const char *fields_hint(Arena *arena, const Fields *fields, Text wrong) {
  Spelling spelling = {.wrong = wrong};
  EACH(field, *fields) spelling_consider(&spelling, (*field)->name);
  return spelling_hint(arena, &spelling);
}

static Fields copy_fields(Arena *arena, const Fields *fields) {
  Fields copy = {0};
  EACH(field, *fields) fields_add(arena, &copy, *field);
  return copy;
}

Field *fields_add(Arena *arena, Fields *fields, const Field *field) {
  if (fields->count == MAX_FIELDS) fail(LIMIT, "a type may have %d fields of one kind at most", MAX_FIELDS);
  Field *copy = arena_copy(arena, field, sizeof *field);
  MapEntry *entry = map_entry(arena, &fields->by_name, field->name);
  entry->pointer = copy;
  copy->name = entry->key;
  copy->id = (uint16_t)fields->count;
  copy->target = text_copy(arena, field->target);
  copy->group = text_copy(arena, field->group);
  copy->attributes = copy_fields(arena, &field->attributes);
  if (copy->publishes) fields->publisher = copy;
  fields->has_private |= copy->is_private;
  *PUSH(arena, *fields) = copy;
  return copy;
}

bool field_publishes_by_default(const Field *attribute) {
  return text_equal(attribute->name, TEXT("published")) && attribute->type.kind == TYPE_BOOLEAN && !attribute->array &&
         !attribute->localized;
}

bool schema_list_is_private(const Schema *schema, Text list) {
  return text_equal(list, TEXT("cost")) || texts_have(&schema->private_lists, list);
}

unsigned schema_roles(const Schema *schema, bool localized) {
  unsigned roles = 0;
  for (int kind = ATTRIBUTE; kind <= ASSOCIATED; kind++)
    EACH(field, schema->fields[kind])
      if ((*field)->role && (*field)->localized == localized) roles |= 1U << (*field)->role;
  return roles;
}

static Texts copy_texts(Arena *arena, const Texts *texts) {
  Texts copies = {0};
  EACH(text, *texts) *PUSH(arena, copies) = text_copy(arena, *text);
  return copies;
}

static Synonyms copy_synonyms(Arena *arena, const Synonyms *synonyms) {
  Synonyms copies = {0};
  EACH(synonym, *synonyms) {
    Synonym copy = {.from = text_copy(arena, synonym->from), .language = text_copy(arena, synonym->language)};
    copy.words = copy_texts(arena, &synonym->words);
    *PUSH(arena, copies) = copy;
  }
  return copies;
}

static Numbers copy_keys(Arena *arena, const Numbers *keys) {
  Numbers copies = {0};
  EACH(key, *keys) *PUSH(arena, copies) = *key;
  return copies;
}

static SearchRules copy_rules(Arena *arena, const SearchRules *rules) {
  SearchRules copies = {0};
  EACH(rule, *rules) {
    SearchRule copy = {text_copy(arena, rule->when),     rule->contains,
                       copy_keys(arena, &rule->pin),     copy_keys(arena, &rule->hide),
                       text_copy(arena, rule->redirect), text_copy(arena, rule->data),
                       text_copy(arena, rule->language), rule->validity};
    *PUSH(arena, copies) = copy;
  }
  return copies;
}

Schema *schema_copy(Arena *arena, const Schema *schema) {
  Schema *copy = arena_copy(arena, schema, sizeof *schema);
  copy->name = text_copy(arena, schema->name);
  copy->search_language = text_copy(arena, schema->search_language);
  copy->synonyms = copy_synonyms(arena, &schema->synonyms);
  copy->search_rules = copy_rules(arena, &schema->search_rules);
  copy->locales = copy_texts(arena, &schema->locales);
  copy->default_locale = text_copy(arena, schema->default_locale);
  copy->private_lists = copy_texts(arena, &schema->private_lists);
  copy->imports = text_copy(arena, schema->imports);
  for (int kind = 0; kind < FIELD_KINDS; kind++) copy->fields[kind] = copy_fields(arena, &schema->fields[kind]);
  return copy;
}

// A field that begins to vary changes no entity, as no variant has it yet.
static bool stored_alike(const Field *a, const Field *b) {
  return a->localized == b->localized && a->type.kind == b->type.kind && a->type.places == b->type.places &&
         a->array == b->array && a->filterable == b->filterable && a->sortable == b->sortable &&
         a->unique == b->unique && a->natural == b->natural && a->faceted == b->faceted && a->role == b->role &&
         a->publishes == b->publishes && a->varies <= b->varies;
}

static bool extend_fields(Arena *arena, const Fields *old, const Fields *wanted, Fields *result) {
  *result = (Fields){0};
  EACH(field, *old) {
    const Field *same = fields_find(wanted, (*field)->name);
    if (!same || !stored_alike(*field, same)) return false;
    Field *kept = fields_add(arena, result, same);
    if (!extend_fields(arena, &(*field)->attributes, &same->attributes, &kept->attributes)) return false;
  }
  EACH(field, *wanted)
    if (!fields_find(old, (*field)->name)) fields_add(arena, result, *field);
  return true;
}

static bool allows_locales_of(const Schema *wanted, const Schema *old) {
  if (!wanted->declares_locales) return true;
  EACH(locale, old->locales)
    if (!texts_have(&wanted->locales, *locale)) return false;
  return old->declares_locales;
}

Schema *schema_extend(Arena *arena, const Schema *old, const Schema *wanted) {
  if (wanted->hierarchy != old->hierarchy || wanted->price_places != old->price_places ||
      wanted->without_prices > old->without_prices || !allows_locales_of(wanted, old))
    return NULL;
  if (schema_roles(old, false) && !text_equal(old->search_language, wanted->search_language)) return NULL;
  Schema *result = arena_copy(arena, wanted, sizeof *wanted);
  for (int kind = 0; kind < FIELD_KINDS; kind++)
    if (!extend_fields(arena, &old->fields[kind], &wanted->fields[kind], &result->fields[kind])) return NULL;
  return result;
}

static int schema_order(const void *a, const void *b) {
  return text_compare((*(const Schema *const *)a)->name, (*(const Schema *const *)b)->name);
}

void schemas_sort(Schemas *schemas) {
  SORT(*schemas, schema_order);
}

const Schema *schemas_find(const Schemas *schemas, Text name) {
  EACH(schema, *schemas)
    if (text_equal((*schema)->name, name)) return *schema;
  return NULL;
}

const char *schemas_hint(Arena *arena, const Schemas *schemas, Text wrong) {
  Spelling spelling = {.wrong = wrong};
  EACH(schema, *schemas) spelling_consider(&spelling, (*schema)->name);
  return schemas->count ? spelling_hint(arena, &spelling) : "; the catalog has no types yet";
}

const Schema *schemas_require(Arena *arena, const Schemas *schemas, Text name) {
  const Schema *schema = schemas_find(schemas, name);
  if (!schema) fail(NOT_FOUND, "unknown entity type " QUOTED "%s", SHOW(name), schemas_hint(arena, schemas, name));
  return schema;
}
