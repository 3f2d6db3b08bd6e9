#include "model/schema_merge.h"

#include "model/schema_json.h"

// What an object's members are. Fields merge, and so do the options that hold fields. Any other option is replaced.
typedef enum { OPTIONS, FIELDS } Members;

static bool holds_fields(Text option) {
  for (int kind = 0; kind < FIELD_KINDS; kind++)
    if (text_equal(option, text_of(EVOLUTION_NAMES[kind]))) return true;
  return false;
}

// Lua has one empty table for both kinds.
static bool is_object(const Json *json) {
  return json->kind == JSON_OBJECT || (json->kind == JSON_ARRAY && !json->count);
}

// A decimal's places go with its type.
static bool is_outdated(const Json *option, const Json *given) {
  const Json *type = json_get(given, "type");
  return type && text_equal(option->key, TEXT("places")) && !text_starts_with(type->text, TEXT("decimal"));
}

static Json *add_merged(Arena *arena, Json *parent, const Json *stored, const Json *given, Members members) {
  Json *merged = json_add(arena, parent, stored->key, JSON_OBJECT, (Text){0});
  Map changes = {0}, used = {0};
  EACH_CHILD(member, given) map_entry(arena, &changes, member->key)->pointer = member;
  EACH_CHILD(old, stored) {
    const Json *change = map_pointer(map_find(&changes, old->key));
    map_entry(arena, &used, old->key)->pointer = (void *)change;
    if (change && is_object(change) && (members == FIELDS || holds_fields(old->key)))
      add_merged(arena, merged, old, change, members == FIELDS ? OPTIONS : FIELDS);
    else if (change || members == FIELDS || !is_outdated(old, given))
      json_add_copy(arena, merged, old->key, change ? change : old);
  }
  // A member that was given twice is kept twice, and refused when it is read.
  EACH_CHILD(member, given)
    if (member != map_pointer(map_find(&used, member->key))) json_add_copy(arena, merged, member->key, member);
  return merged;
}

Json *schema_merge(Arena *arena, const Schema *stored, const Json *given) {
  return add_merged(arena, NULL, json_parse(arena, schema_encode(arena, stored), STORAGE), given, OPTIONS);
}
