#include "change/field_edit.h"

#include "model/reading.h"

FieldEdit field_edit_read(Arena *arena, const Json *json) {
  static const char *const ACTIONS[] = {"drop", "rename", "wrap", "localize", NULL};
  const Reading reading = {arena, INVALID_SCHEMA};
  const Json *reference = json_get(json, "reference"), *to = json_get(json, "to");
  return (FieldEdit){
      .action = (EditAction)read_choice(&reading, require_member(&reading, json, json_get(json, "action"), "action"),
                                        ACTIONS),
      .kind = (FieldKind)read_choice(&reading, require_member(&reading, json, json_get(json, "part"), "part"),
                                     EVOLUTION_NAMES),
      .name = require_member(&reading, json, json_get(json, "name"), "name")->text,
      .reference = reference ? reference->text : TEXT(""),
      .to = to ? to->text : TEXT(""),
  };
}

static Json *member(Json *object, Text key) {
  EACH_CHILD(child, object)
    if (text_equal(child->key, key)) return child;
  return NULL;
}

static Json *object_in(Arena *arena, Json *object, Text key) {
  Json *found = member(object, key);
  return found ? found : json_add(arena, object, key, JSON_OBJECT, TEXT(""));
}

// The node keeps its `next`, so a loop over its siblings can go on.
static void take_out(Json *node) {
  Json *parent = node->parent, *before = NULL;
  for (Json *child = parent->first; child != node; child = child->next) before = child;
  *(before ? &before->next : &parent->first) = node->next;
  if (parent->last == node) parent->last = before;
  parent->count--;
}

// `holder` is an entity, or one of its locales, variants or references.
static void edit_value(Arena *arena, const FieldEdit *edit, Json *holder) {
  Text part = text_of(EVOLUTION_NAMES[edit->kind]);
  Json *value = member(member(holder, part), edit->name);
  if (!value) return;
  take_out(value);
  Json *values = value->parent;
  if (edit->action == EDIT_RENAME) json_add_copy(arena, values, edit->to, value);
  if (edit->action == EDIT_WRAP)
    json_add_copy(arena, json_add(arena, values, edit->name, JSON_ARRAY, TEXT("")), (Text){0}, value);
  if (edit->action == EDIT_LOCALIZE) {
    Json *section = object_in(arena, object_in(arena, holder, TEXT("localized")), edit->to);
    json_add_copy(arena, object_in(arena, section, part), edit->name, value);
  }
}

static void edit_holder(Arena *arena, const FieldEdit *edit, Json *holder) {
  if (edit->kind != REFERENCE && !edit->reference.size) {
    edit_value(arena, edit, holder);
    return;
  }
  Json *references = member(holder, TEXT("references"));
  EACH_CHILD(reference, references) {
    Json *name = member(reference, TEXT("name"));
    if (!text_equal(name->text, edit->kind == REFERENCE ? edit->name : edit->reference)) continue;
    if (edit->kind != REFERENCE)
      edit_value(arena, edit, reference);
    else if (edit->action == EDIT_RENAME)
      name->text = edit->to;
    else
      take_out(reference);
  }
}

void field_edit_apply(Arena *arena, const FieldEdit *edit, Json *entity) {
  Json *locales = member(entity, TEXT("localized")), *variants = member(entity, TEXT("variants"));
  EACH_CHILD(section, locales) edit_holder(arena, edit, section);
  EACH_CHILD(variant, variants) edit_holder(arena, edit, variant);
  edit_holder(arena, edit, entity);
}
