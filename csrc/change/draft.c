#include "change/draft.h"

#include "base/decimal.h"
#include "model/entity_write.h"

static Holder holder_of(Arena *arena, Json *json, int64_t id, const EntityReferences *references) {
  Holder holder = {id, json, .attributes = json_container(arena, json, TEXT("attributes"), JSON_OBJECT)};
  const Json *list = json_take(json, TEXT("references"));
  const Reference *reference = references->items;
  EACH_CHILD(written, list) {
    *PUSH(arena, holder.references) =
        (Link){reference->field->name, reference->pk, reference->group, reference->attributes.count ? written : NULL};
    reference++;
  }
  return holder;
}

Holder *holder_new(Arena *arena) {
  Json *json = json_add(arena, NULL, NO_KEY, JSON_OBJECT, TEXT(""));
  Holder holder = {NO_ID, json, json_add(arena, json, TEXT("attributes"), JSON_OBJECT, TEXT("")), .is_new = true};
  return arena_copy(arena, &holder, sizeof holder);
}

static void open_variants(Draft *draft, const Entity *stored) {
  const Variant **by_place = RAW_ARRAY(draft->arena, const Variant *, stored->variants.count);
  EACH(variant, stored->variants) by_place[variant->place] = variant;
  const Json *list = json_take(draft->entity.json, TEXT("variants"));
  EACH_CHILD(json, list) {
    const Variant *variant = by_place[draft->variants.count];
    Holder holder = holder_of(draft->arena, json, variant->id, &variant->references);
    *PUSH(draft->arena, draft->variants) = arena_copy(draft->arena, &holder, sizeof holder);
    draft->last_variant_id = MAX(draft->last_variant_id, variant->id);
  }
}

Draft draft_open(Arena *arena, const Schema *schema, const Entity *stored, const MergeScope *scope) {
  Draft draft = {arena, {arena, INVALID_ENTITY}, scope, schema, .is_stored = stored};
  if (!stored) {
    draft.entity = *holder_new(arena);
    return draft;
  }
  Json *json = NULL;
  entity_write(arena, json_tree_output(arena, &json), NO_KEY, stored, &WHOLE_ENTITY);
  json_take(json, TEXT("version"));
  draft.entity = holder_of(arena, json, NO_ID, &stored->references);
  draft.last_variant_id = stored->last_variant_id;
  open_variants(&draft, stored);
  const Json *prices = json_take(json, TEXT("prices"));
  EACH_CHILD(price, prices) *PUSH(arena, draft.prices) = price;
  EACH(price, stored->prices) draft.last_price_id = MAX(draft.last_price_id, price->id);
  return draft;
}

static Json *close_holder(Arena *arena, const Holder *holder) {
  Json *list = json_add(arena, holder->json, TEXT("references"), JSON_ARRAY, TEXT(""));
  EACH(link, holder->references) {
    if (link->json) {
      json_add_copy(arena, list, NO_KEY, link->json);
      continue;
    }
    Json *json = json_add(arena, list, NO_KEY, JSON_OBJECT, TEXT(""));
    json_add(arena, json, TEXT("name"), JSON_STRING, link->name);
    json_add_integer(arena, json, TEXT("pk"), link->pk);
    if (link->group) json_add_integer(arena, json, TEXT("group"), link->group);
  }
  if (holder->id != NO_ID && !json_member(holder->json, TEXT("id")))
    json_add_integer(arena, holder->json, TEXT("id"), holder->id);
  return holder->json;
}

Json *draft_close(Draft *draft) {
  Json *json = close_holder(draft->arena, &draft->entity);
  Json *prices = json_add(draft->arena, json, TEXT("prices"), JSON_ARRAY, TEXT(""));
  EACH(price, draft->prices)
    if (json_given(*price)) json_append(prices, *price);
  Json *variants = json_add(draft->arena, json, TEXT("variants"), JSON_ARRAY, TEXT(""));
  EACH(variant, draft->variants) json_append(variants, close_holder(draft->arena, *variant));
  return json;
}

void merge_values(Draft *draft, Json *values, const Json *given) {
  expect_object(&draft->reading, given);
  EACH_CHILD(value, given) json_put(draft->arena, values, value->key, value);
}

void merge_members(Draft *draft, Json *json, const Json *given) {
  expect_object(&draft->reading, given);
  EACH_CHILD(member, given) {
    if (!text_equal(member->key, TEXT("attributes")) && !text_equal(member->key, TEXT("associated_data")))
      json_put(draft->arena, json, member->key, member);
    else if (json_given(member))
      merge_values(draft, json_container(draft->arena, json, member->key, JSON_OBJECT), member);
    else
      json_clear(json_container(draft->arena, json, member->key, JSON_OBJECT));
  }
}

static bool is_replaced(const Link *old, const Links *given) {
  EACH(link, *given)
    if ((link->group == old->group || link->group == ANY_GROUP) && text_equal(link->name, old->name)) return true;
  return false;
}

// A sheet has no attributes for a reference, so one that it gives again keeps those that it has.
void merge_references(Draft *draft, Holder *holder, const Links *given) {
  size_t room = given->count + holder->references.count;
  Links merged = {RAW_ARRAY(draft->arena, Link, room), 0, room};
  EACH(link, *given)
    if (link->pk != TAKES_AWAY) merged.items[merged.count++] = *link;
  size_t new_count = merged.count;
  EACH(old, holder->references) {
    if (!is_replaced(old, given)) merged.items[merged.count++] = *old;
    for (size_t i = 0; old->json && draft->scope->is_sheet && i < new_count; i++)
      if (merged.items[i].pk == old->pk && text_equal(merged.items[i].name, old->name)) merged.items[i] = *old;
  }
  holder->references = merged;
}

void merge_holder(Draft *draft, Holder *holder, const Json *members, const Links *references) {
  if (json_member(members, TEXT("references"))) holder->references.count = 0;
  merge_members(draft, holder->json, members);
  merge_references(draft, holder, references);
}

bool is_same_number(Text a, Text b, int places) {
  Rounded first, second;
  return text_equal(a, b) || (decimal_parse(a, places, &first) && decimal_parse(b, places, &second) && !first.inexact &&
                              !second.inexact && first.floor == second.floor);
}
