#include "model/searchable.h"

#include "base/limits.h"

static const char *const ROLE_NAMES[] = {"name", "detail", "text", "html", "code", NULL}; // from ROLE_NAME

void searchable_read(const Reading *reading, const Json *json, FieldKind kind, Field *field) {
  if (!unless_false(json)) return;
  if (field->is_private) reject(reading, json, "a private field cannot be searchable, as a search would give it away");
  if (kind == REFERENCE) {
    field->is_kind = json->kind == JSON_STRING && text_equal(json->text, TEXT("kind"));
    if (!field->is_kind && json->kind != JSON_TRUE) reject_kind(reading, json, "true, false or 'kind'");
    field->lends = true;
    return;
  }
  field->role = (SearchRole)(ROLE_NAME + read_choice(reading, json, ROLE_NAMES));
  if (kind == ATTRIBUTE && field->type.kind != TYPE_STRING)
    reject(reading, json, "only a string is searchable, and this is of the type %s", TYPE_NAMES[field->type.kind]);
  if (field->varies && field->role != ROLE_DETAIL && field->role != ROLE_CODE)
    reject(reading, json, "an attribute that varies is searchable only as a 'detail' or a 'code'");
}

void searchable_write(Output *out, const Field *field) {
  if (field->role) out->string(out, TEXT("searchable"), text_of(ROLE_NAMES[field->role - ROLE_NAME]));
  if (field->is_kind) out->string(out, TEXT("searchable"), TEXT("kind"));
  if (field->lends && !field->is_kind) out->boolean(out, TEXT("searchable"), true);
}

static Text read_language(const Reading *reading, const Json *json) {
  return json ? value_read(reading, (Type){TYPE_LOCALE, 0}, json).text : (Text){0};
}

static Text read_phrase(const Reading *reading, const Json *json) {
  if (json->kind != JSON_STRING || !json->text.size) reject_kind(reading, json, "a word or a phrase");
  if (json->text.size > MAX_SYNONYM_BYTES)
    reject_over_limit(reading, json, "a synonym may have %d bytes at most", MAX_SYNONYM_BYTES);
  return text_copy(reading->arena, json->text);
}

static Synonym read_synonym(const Reading *reading, const Json *json) {
  enum { WORDS, FROM, TO, LANGUAGE, KEY_COUNT };
  const Json *found[KEY_COUNT];
  read_members(reading, json, (const char *const[]){"words", "from", "to", "language", NULL}, found);
  if (found[WORDS] ? found[FROM] || found[TO] : !found[FROM] || !found[TO])
    reject(reading, json, "a synonym has either 'words', or 'from' and 'to'");
  Synonym synonym = {.language = read_language(reading, found[LANGUAGE])};
  if (found[FROM]) synonym.from = read_phrase(reading, found[FROM]);
  const Json *list = expect_list(reading, found[found[WORDS] ? WORDS : TO]);
  if (list->count < (found[WORDS] ? 2 : 1))
    reject(reading, list, found[WORDS] ? "expected two words or more" : "expected a word or more");
  if (list->count > MAX_SYNONYM_WORDS)
    reject_over_limit(reading, list, "a synonym may have %d words at most", MAX_SYNONYM_WORDS);
  EACH_CHILD(item, list) {
    Text phrase = read_phrase(reading, item);
    *PUSH(reading->arena, synonym.words) = phrase;
  }
  return synonym;
}

void search_settings_read(const Reading *reading, const Json *language, const Json *synonyms, Schema *schema) {
  schema->search_language = read_language(reading, language);
  expect_list(reading, synonyms);
  EACH_CHILD(item, synonyms) {
    Synonym synonym = read_synonym(reading, item);
    *PUSH(reading->arena, schema->synonyms) = synonym;
  }
}

void search_settings_write(Output *out, const Schema *schema) {
  if (schema->search_language.size) out->string(out, TEXT("search_language"), schema->search_language);
  if (!schema->synonyms.count) return;
  open_array(out, TEXT("synonyms"), schema->synonyms.count);
  EACH(synonym, schema->synonyms) {
    open_object(out, NO_KEY);
    if (synonym->from.size) out->string(out, TEXT("from"), synonym->from);
    open_array(out, synonym->from.size ? TEXT("to") : TEXT("words"), synonym->words.count);
    EACH(phrase, synonym->words) out->string(out, NO_KEY, *phrase);
    close_array(out);
    if (synonym->language.size) out->string(out, TEXT("language"), synonym->language);
    close_object(out);
  }
  close_array(out);
}
