#include "change/draft.h"

#include "base/decimal.h"
#include "base/limits.h"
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
  holder.stored_references = holder.references;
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
  draft.stored_price_count = draft.prices.count;
  draft.stored_variants = draft.variants;
  json_note_shape(arena, &draft.stored_shape, json);
  EACH(price, draft.prices) json_note_shape(arena, &draft.stored_shape, *price);
  EACH(variant, draft.variants) json_note_shape(arena, &draft.stored_shape, (*variant)->json);
  EACH(price, stored->prices) draft.last_price_id = MAX(draft.last_price_id, price->id);
  return draft;
}

static bool is_same_link(const Link *a, const Link *b) {
  return a->pk == b->pk && a->group == b->group && a->json == b->json && text_equal(a->name, b->name);
}

static bool has_stored_references(const Holder *holder) {
  if (holder->references.count != holder->stored_references.count) return false;
  EACH(stored, holder->stored_references) {
    bool is_kept = false;
    EACH(link, holder->references) is_kept = is_kept || is_same_link(link, stored);
    if (!is_kept) return false;
  }
  return true;
}

bool draft_is_untouched(const Draft *draft) {
  if (!draft->is_stored || draft->prices.count != draft->stored_price_count ||
      draft->variants.count != draft->stored_variants.count || !json_has_shape(&draft->stored_shape))
    return false;
  for (size_t i = 0; i < draft->variants.count; i++)
    if (draft->variants.items[i] != draft->stored_variants.items[i] || !has_stored_references(draft->variants.items[i]))
      return false;
  return has_stored_references(&draft->entity);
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

const Json *expect_members(const Draft *draft, const Json *object) {
  if (expect_object(&draft->reading, object) && object->count > MAX_FIELDS)
    reject_over_limit(&draft->reading, object, "an object to merge may have %d members at most", MAX_FIELDS);
  return object;
}

void merge_values(Draft *draft, Json *json, const Json *given) {
  expect_members(draft, given);
  EACH_CHILD(value, given)
    if (json_given(value) || json_member(json, given->key))
      json_put(draft->arena, json_container(draft->arena, json, given->key, JSON_OBJECT), value->key, value);
}

void merge_members(Draft *draft, Json *json, const Json *given) {
  expect_members(draft, given);
  EACH_CHILD(member, given) {
    if (!text_equal(member->key, TEXT("attributes")) && !text_equal(member->key, TEXT("associated_data")))
      json_put(draft->arena, json, member->key, member);
    else if (json_given(member))
      merge_values(draft, json, member);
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
  EACH(link, *given) {
    bool is_new = link->pk != TAKES_AWAY;
    for (size_t i = 0; is_new && draft->scope->is_sheet && i < merged.count; i++)
      is_new = !is_same_link(link, &merged.items[i]); // two spellings may be one label
    if (is_new) merged.items[merged.count++] = *link;
  }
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
