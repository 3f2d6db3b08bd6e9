#include "model/search_rules.h"

#include "base/limits.h"

static const Type VALIDITY = {TYPE_DATETIME_RANGE, 0};

static Text read_text(const Reading *reading, const Json *json, const char *expected, size_t most) {
  if (json->kind != JSON_STRING || !json->text.size) reject_kind(reading, json, expected);
  if (json->text.size > most) reject_over_limit(reading, json, "it may have %zu bytes at most", most);
  return text_copy(reading->arena, json->text);
}

static Numbers read_keys(const Reading *reading, const Json *list) {
  Numbers keys = {0};
  if (expect_list(reading, list) && list->count > MAX_ORDERED_KEYS)
    reject_over_limit(reading, list, "a rule may list %d keys at most", MAX_ORDERED_KEYS);
  EACH_CHILD(item, list) {
    int32_t key = read_key(reading, item);
    *PUSH(reading->arena, keys) = key;
  }
  return keys;
}

static SearchRule read_rule(const Reading *reading, const Json *json) {
  enum { WHEN, CONTAINS, PIN, HIDE, REDIRECT, DATA, LANGUAGE, VALID, KEY_COUNT };
  static const char *const keys[] = {"when", "contains", "pin",      "hide", "redirect",
                                     "data", "language", "validity", NULL};
  const Json *found[KEY_COUNT];
  read_members(reading, json, keys, found);
  SearchRule rule = {.validity = OPEN_RANGE};
  rule.when =
      read_text(reading, require_member(reading, json, found[WHEN], "when"), "a word or a phrase", MAX_SYNONYM_BYTES);
  rule.contains = read_flag(reading, found[CONTAINS], false);
  rule.pin = read_keys(reading, found[PIN]);
  rule.hide = read_keys(reading, found[HIDE]);
  if (found[REDIRECT]) rule.redirect = read_text(reading, found[REDIRECT], "a path or a URL", MAX_REDIRECT_BYTES);
  if (found[DATA]) rule.data = json_encode(reading->arena, found[DATA]);
  if (found[LANGUAGE]) rule.language = value_read(reading, (Type){TYPE_LOCALE, 0}, found[LANGUAGE]).text;
  if (found[VALID]) rule.validity = value_read(reading, VALIDITY, found[VALID]);
  return rule;
}

SearchRules search_rules_read(const Reading *reading, const Json *list) {
  SearchRules rules = {0};
  if (expect_list(reading, list) && list->count > MAX_SEARCH_RULES)
    reject_over_limit(reading, list, "a type may have %d rules at most", MAX_SEARCH_RULES);
  EACH_CHILD(item, list) {
    SearchRule rule = read_rule(reading, item);
    *PUSH(reading->arena, rules) = rule;
  }
  return rules;
}

static void write_keys(Output *out, Text key, const Numbers *keys) {
  if (!keys->count) return;
  open_array(out, key, keys->count);
  EACH(pk, *keys) out->integer(out, NO_KEY, *pk);
  close_array(out);
}

void search_rules_write(Output *out, const SearchRules *rules) {
  if (!rules->count) return;
  open_array(out, TEXT("search_rules"), rules->count);
  EACH(rule, *rules) {
    open_object(out, NO_KEY);
    out->string(out, TEXT("when"), rule->when);
    if (rule->contains) out->boolean(out, TEXT("contains"), true);
    write_keys(out, TEXT("pin"), &rule->pin);
    write_keys(out, TEXT("hide"), &rule->hide);
    if (rule->redirect.size) out->string(out, TEXT("redirect"), rule->redirect);
    if (rule->data.size) out->json(out, TEXT("data"), rule->data);
    if (rule->language.size) out->string(out, TEXT("language"), rule->language);
    if (!rule->validity.from.open || !rule->validity.to.open)
      value_write(out, TEXT("validity"), VALIDITY, &rule->validity);
    close_object(out);
  }
  close_array(out);
}
