#include "change/patch.h"

#include "model/entity_read.h"

static bool flag_at(const Json *json, const char *key) {
  return json_is(json_get(json, key), JSON_TRUE);
}

MergeScope scope_read(const Json *json) {
  return (MergeScope){
      .is_sheet = flag_at(json, "is_sheet"),
      .adds_variants = flag_at(json, "adds_variants"),
      .lists_variants = flag_at(json, "lists_variants"),
      .clears = flag_at(json, "clears"),
      .keeps_options = flag_at(json, "keeps_options"),
      .is_feed = flag_at(json, "is_feed"),
      .has_names = flag_at(json, "has_names"),
      .has_published = flag_at(json, "has_published"),
      .currency = json_text_at(json, TEXT("currency")),
      .language = json_text_at(json, TEXT("language")),
      .omitted = json_get(json, "omitted"),
      .own_attributes = json_get(json, "own_attributes"),
      .currencies = json_get(json, "currencies"),
      .other_currencies = json_get(json, "other_currencies"),
      .taxes = json_get(json, "taxes"),
  };
}

// A null stays among the members, where it takes all of that part away.
static Json *take_part(Json *holder, const char *key) {
  return json_get(holder, key) ? json_take(holder, text_of(key)) : NULL;
}

static Links take_references(const Reading *reading, Json *holder) {
  Links links = {0};
  const Json *list = expect_list(reading, take_part(holder, "references"));
  EACH_CHILD(json, list) {
    const Json *name = require_member(reading, json, json_get(expect_object(reading, json), "name"), "name");
    const Json *pk = require_member(reading, json, json_member(json, TEXT("pk")), "pk");
    const Json *group = json_get(json, "group");
    Link link = {read_name(reading, name), json_given(pk) ? read_key(reading, pk) : TAKES_AWAY,
                 group ? read_key(reading, group) : 0, json};
    *PUSH(reading->arena, links) = link;
  }
  return links;
}

Patch patch_of_record(Arena *arena, Json *record) {
  const Reading reading = {arena, INVALID_ENTITY};
  entity_read_name(&reading, record);
  Patch patch = {record, take_part(record, "localized"), expect_list(&reading, take_part(record, "prices")),
                 .references = take_references(&reading, record)};
  const Json *variants = expect_list(&reading, take_part(record, "variants"));
  EACH_CHILD(json, variants) {
    const Json *id = json_get(expect_object(&reading, json), "id");
    VariantPatch variant = {id ? read_key(&reading, id) : NO_ID, json, .references = take_references(&reading, json)};
    *PUSH(arena, patch.variants) = variant;
  }
  return patch;
}
