#include "model/schema_json.h"

#include "base/limits.h"
#include "model/search_rules.h"
#include "model/searchable.h"

enum { DEFAULT_PLACES = 2 };

static int read_places(const Reading *reading, const Json *json) {
  return json ? (int)read_integer(reading, json, 0, MAX_PLACES) : DEFAULT_PLACES;
}

static void read_attribute(const Reading *reading, const Json *json, Field *field) {
  enum {
    TYPE,
    PLACES,
    ARRAY,
    LOCALIZED,
    FILTERABLE,
    SORTABLE,
    UNIQUE,
    VARIES,
    NATURAL,
    SEARCHABLE,
    PRIVATE,
    PUBLISHES,
    KEY_COUNT
  };
  static const char *const keys[] = {"type",   "places",  "array",      "localized", "filterable", "sortable", "unique",
                                     "varies", "natural", "searchable", "private",   "publishes",  NULL};
  const Json *found[KEY_COUNT];
  read_members(reading, json, keys, found);
  field->type.kind = (TypeKind)read_choice(reading, require_member(reading, json, found[TYPE], "type"), TYPE_NAMES);
  if (type_of_ends(field->type).kind == TYPE_DECIMAL)
    field->type.places = read_places(reading, found[PLACES]);
  else if (found[PLACES])
    reject(reading, found[PLACES], "only a decimal or a decimal_range has places");
  field->array = read_flag(reading, found[ARRAY], false);
  field->localized = read_flag(reading, found[LOCALIZED], false);
  field->unique = read_flag(reading, found[UNIQUE], false);
  field->filterable = read_flag(reading, found[FILTERABLE], false) || field->unique;
  field->sortable = read_flag(reading, found[SORTABLE], false);
  field->varies = read_flag(reading, found[VARIES], false);
  field->natural = read_flag(reading, found[NATURAL], false);
  field->is_private = read_flag(reading, found[PRIVATE], false);
  field->publishes = read_flag(reading, found[PUBLISHES], field_publishes_by_default(field));
  if (field->publishes && (field->type.kind != TYPE_BOOLEAN || field->array || field->localized))
    reject(reading, found[PUBLISHES], "only a boolean that is neither an array nor localized can publish");
  if (field->varies && field->localized) reject(reading, found[VARIES], "a localized attribute cannot vary");
  if (field->natural && !(field->sortable && field->type.kind == TYPE_STRING))
    reject(reading, found[NATURAL], "only a sortable string has a natural order");
  searchable_read(reading, found[SEARCHABLE], ATTRIBUTE, field);
}

static void read_reference_attribute(const Reading *reading, const Json *json, Field *field) {
  read_attribute(reading, json, field);
  if (field->localized || field->unique)
    reject(reading, json, "an attribute of a reference can be neither localized nor unique");
  if (field->varies) reject(reading, json, "an attribute of a reference cannot vary");
  if (field->role) reject(reading, json, "an attribute of a reference cannot be searchable");
  if (field->is_private) reject(reading, json, "an attribute of a reference cannot be private; mark the reference so");
  if (unless_false(json_get(json, "publishes"))) reject(reading, json, "an attribute of a reference cannot publish");
  field->publishes = false;
}

static void read_associated(const Reading *reading, const Json *json, Field *field) {
  enum { LOCALIZED, SEARCHABLE, PRIVATE, KEY_COUNT };
  const Json *found[KEY_COUNT];
  read_members(reading, json, (const char *const[]){"localized", "searchable", "private", NULL}, found);
  field->is_private = read_flag(reading, found[PRIVATE], false);
  field->localized = read_flag(reading, found[LOCALIZED], false);
  searchable_read(reading, found[SEARCHABLE], ASSOCIATED, field);
}

static Fields read_fields(const Reading *reading, const Json *json,
                          void (*read_field)(const Reading *, const Json *, Field *)) {
  Fields fields = {0};
  expect_object(reading, json);
  EACH_CHILD(member, json) {
    if (member->kind == JSON_NULL) continue;
    Field field = {.name = read_member_name(reading, member)};
    if (fields_find(&fields, field.name)) reject(reading, member, "given twice");
    read_field(reading, member, &field);
    if (field.publishes && fields.publisher)
      reject(reading, member,
             "only one attribute can publish, and " QUOTED " does; give one of them \"publishes\": false",
             SHOW(fields.publisher->name));
    fields_add(reading->arena, &fields, &field);
  }
  return fields;
}

static void read_reference(const Reading *reading, const Json *json, Field *field) {
  enum { TARGET, GROUP, FACETED, ATTRIBUTES, VARIES, SEARCHABLE, PRIVATE, KEY_COUNT };
  static const char *const keys[] = {"target", "group",      "faceted", "attributes",
                                     "varies", "searchable", "private", NULL};
  const Json *found[KEY_COUNT];
  read_members(reading, json, keys, found);
  field->target = found[TARGET] ? read_name(reading, found[TARGET]) : field->name;
  field->is_private = read_flag(reading, found[PRIVATE], false);
  if (unless_false(found[GROUP])) field->group = read_name(reading, found[GROUP]);
  field->faceted = read_flag(reading, found[FACETED], false);
  field->attributes = read_fields(reading, found[ATTRIBUTES], read_reference_attribute);
  field->varies = read_flag(reading, found[VARIES], false);
  if (field->varies && field->attributes.count)
    reject(reading, found[VARIES], "a reference that has attributes cannot vary");
  searchable_read(reading, found[SEARCHABLE], REFERENCE, field);
}

static Text read_locale(const Reading *reading, const Json *json) {
  return value_read(reading, (Type){TYPE_LOCALE, 0}, json).text;
}

// Each once.
static Texts read_texts(const Reading *reading, const Json *list, Text (*read)(const Reading *, const Json *)) {
  Texts texts = {0};
  expect_list(reading, list);
  EACH_CHILD(item, list) {
    Text text = read(reading, item);
    if (!texts_have(&texts, text)) *PUSH(reading->arena, texts) = text_copy(reading->arena, text);
  }
  return texts;
}

static void read_evolutions(const Reading *reading, const Json *json, Schema *schema) {
  const Json *allowed = expect_list(reading, unless_false(json));
  for (int i = 0; i < EVOLUTIONS; i++) schema->evolves[i] = !json;
  EACH_CHILD(name, allowed) schema->evolves[read_choice(reading, name, EVOLUTION_NAMES)] = true;
}

Schema *schema_read(Arena *arena, Json *json) {
  enum {
    NAME,
    HIERARCHY,
    PRICES,
    PRICE_PLACES,
    LOCALES,
    EVOLVE,
    ATTRIBUTES,
    ASSOCIATED_DATA,
    REFERENCES,
    SEARCH_LANGUAGE,
    SYNONYMS,
    SEARCH_RULES,
    DEFAULT_LOCALE,
    PRIVATE_LISTS,
    IMPORTS,
    KEY_COUNT
  };
  static const char *const keys[] = {"schema",         "hierarchy",       "prices",     "price_places",
                                     "locales",        "evolve",          "attributes", "associated_data",
                                     "references",     "search_language", "synonyms",   "search_rules",
                                     "default_locale", "private_lists",   "imports",    NULL};
  const Reading *reading = &(Reading){arena, INVALID_SCHEMA};
  Schema *schema = NEW(arena, Schema);
  expect_object(reading, json);
  schema->name =
      text_copy(arena, read_name(reading, require_member(reading, json, json_get(json, "schema"), "schema")));
  json->key = text_of(text_format(arena, "schema " QUOTED, SHOW(schema->name)));

  const Json *found[KEY_COUNT];
  read_members(reading, json, keys, found);
  schema->hierarchy = read_flag(reading, found[HIERARCHY], false);
  schema->without_prices = !read_flag(reading, found[PRICES], true);
  schema->price_places = read_places(reading, found[PRICE_PLACES]);

  schema->declares_locales = unless_false(found[LOCALES]);
  schema->locales = read_texts(reading, unless_false(found[LOCALES]), read_locale);
  if (unless_false(found[DEFAULT_LOCALE])) schema->default_locale = read_locale(reading, found[DEFAULT_LOCALE]);
  schema->private_lists = read_texts(reading, unless_false(found[PRIVATE_LISTS]), read_name);
  const Json *imports = expect_object(reading, unless_false(found[IMPORTS]));
  if (imports && imports->count) schema->imports = json_encode(arena, imports);
  read_evolutions(reading, found[EVOLVE], schema);
  search_settings_read(reading, unless_false(found[SEARCH_LANGUAGE]), unless_false(found[SYNONYMS]), schema);
  schema->search_rules = search_rules_read(reading, unless_false(found[SEARCH_RULES]));
  schema->fields[ATTRIBUTE] = read_fields(reading, found[ATTRIBUTES], read_attribute);
  schema->fields[ASSOCIATED] = read_fields(reading, found[ASSOCIATED_DATA], read_associated);
  schema->fields[REFERENCE] = read_fields(reading, found[REFERENCES], read_reference);
  return schema;
}

static void write_flag(Output *out, Text key, bool set) {
  if (set) out->boolean(out, key, true);
}

static void write_texts(Output *out, Text key, const Texts *texts) {
  open_array(out, key, texts->count);
  EACH(text, *texts) out->string(out, NO_KEY, *text);
  close_array(out);
}

// `owner` is the reference whose attributes they are, or NULL.
static void write_fields(Output *out, FieldKind kind, const Fields *fields, const Field *owner) {
  open_object(out, text_of(EVOLUTION_NAMES[kind]));
  EACH(item, *fields) {
    const Field *field = *item;
    open_object(out, field->name);
    if (kind == ATTRIBUTE) out->string(out, TEXT("type"), text_of(TYPE_NAMES[field->type.kind]));
    if (type_of_ends(field->type).kind == TYPE_DECIMAL) out->integer(out, TEXT("places"), field->type.places);
    write_flag(out, TEXT("array"), field->array);
    write_flag(out, TEXT("localized"), field->localized);
    write_flag(out, TEXT("filterable"), field->filterable);
    write_flag(out, TEXT("sortable"), field->sortable);
    write_flag(out, TEXT("unique"), field->unique);
    write_flag(out, TEXT("natural"), field->natural);
    write_flag(out, TEXT("varies"), field->varies);
    write_flag(out, TEXT("private"), field->is_private);
    if (field->publishes || (!owner && field_publishes_by_default(field)))
      out->boolean(out, TEXT("publishes"), field->publishes);
    if (kind == REFERENCE) out->string(out, TEXT("target"), field->target);
    if (field->group.size) out->string(out, TEXT("group"), field->group);
    write_flag(out, TEXT("faceted"), field->faceted);
    searchable_write(out, field);
    if (field->attributes.count) write_fields(out, ATTRIBUTE, &field->attributes, field);
    close_object(out);
  }
  close_object(out);
}

static void write_evolutions(Output *out, const Schema *schema) {
  if (!memchr(schema->evolves, false, sizeof schema->evolves)) return;
  open_array(out, TEXT("evolve"), 0);
  for (int i = 0; i < EVOLUTIONS; i++)
    if (schema->evolves[i]) out->string(out, NO_KEY, text_of(EVOLUTION_NAMES[i]));
  close_array(out);
}

void schema_write(Output *out, Text key, const Schema *schema) {
  open_object(out, key);
  out->string(out, TEXT("schema"), schema->name);
  write_flag(out, TEXT("hierarchy"), schema->hierarchy);
  if (schema->without_prices) out->boolean(out, TEXT("prices"), false);
  out->integer(out, TEXT("price_places"), schema->price_places);
  if (schema->declares_locales) write_texts(out, TEXT("locales"), &schema->locales);
  if (schema->default_locale.size) out->string(out, TEXT("default_locale"), schema->default_locale);
  if (schema->private_lists.count) write_texts(out, TEXT("private_lists"), &schema->private_lists);
  if (schema->imports.size) out->json(out, TEXT("imports"), schema->imports);
  write_evolutions(out, schema);
  search_settings_write(out, schema);
  search_rules_write(out, &schema->search_rules);
  for (int kind = 0; kind < FIELD_KINDS; kind++) write_fields(out, (FieldKind)kind, &schema->fields[kind], NULL);
  close_object(out);
}

Text schema_encode(Arena *arena, const Schema *schema) {
  JsonOutput json = json_output(arena);
  schema_write(&json.out, NO_KEY, schema);
  return buffer_view(&json.text);
}
