#include "change/merge.h"

#include "change/merge_prices.h"
#include "change/merge_variants.h"

static void merge_locales(Draft *draft, const Json *given) {
  expect_members(draft, given);
  EACH_CHILD(section, given) {
    Json *localized = json_container(draft->arena, draft->entity.json, TEXT("localized"), JSON_OBJECT);
    if (json_given(section))
      merge_members(draft, json_container(draft->arena, localized, section->key, JSON_OBJECT), section);
    else
      json_take(localized, section->key);
  }
}

static void refuse_set(const Draft *draft, const Patch *patch) {
  const Json *code = json_get(draft->entity.attributes, "code");
  if (patch->variants.count && draft->scope->currencies && draft->scope->currencies->count &&
      text_equal(json_text_at(draft->entity.json, TEXT("price_handling")), TEXT("SUM")))
    fail(INVALID_ENTITY, QUOTED " is a set, whose price is the sum of its parts",
         SHOW(code ? code->text : json_text_at(draft->entity.json, TEXT("pk"))));
}

static bool is_unpublished(const Holder *holder) {
  return json_is(json_member(holder->attributes, TEXT("published")), JSON_FALSE);
}

// What a platform hides is not published, and what its export says nothing against is.
static void publish(Draft *draft) {
  Json *attributes = draft->entity.attributes;
  if (text_equal(json_text_at(attributes, TEXT("visibility")), TEXT("hidden")) &&
      !scope_omits(draft->scope, TEXT("visibility")))
    json_put(draft->arena, attributes, TEXT("published"), json_boolean(false));
  else if (!draft->scope->is_feed && !json_member(attributes, TEXT("published")))
    json_put(draft->arena, attributes, TEXT("published"), json_boolean(true));
}

static bool is_priced(const Draft *draft) {
  EACH(price, draft->prices) {
    Text currency = draft->scope->currency, id = json_text_at(*price, TEXT("inner_record"));
    if (!json_given(*price) || json_is(json_member(*price, TEXT("sellable")), JSON_FALSE) ||
        text_equal(json_text_at(*price, TEXT("list")), TEXT("cost")) ||
        (currency.size && !text_equal(json_text_at(*price, TEXT("currency")), currency)))
      continue;
    if (!id.size || !draft->variants.count) return true;
    EACH(variant, draft->variants)
      if (text_equal(json_text_at((*variant)->json, TEXT("id")), id) && !is_unpublished(*variant)) return true;
  }
  return false;
}

static const char *obstacle_of(const Draft *draft, const Patch *patch) {
  const MergeScope *scope = draft->scope;
  if (!scope->is_sheet || scope->is_feed || is_unpublished(&draft->entity)) return NULL;
  bool has_price = is_priced(draft), has_variant = !draft->variants.count;
  EACH(variant, draft->variants) has_variant = has_variant || !is_unpublished(*variant);
  if (!has_variant || (patch->lacks_variants && !has_price)) return "no variant";
  if (!has_price && scope->currencies && scope->currencies->count) return "no price";
  if (!scope->has_names || json_get(draft->entity.attributes, "name")) return NULL;
  const Json *section = json_member(json_get(draft->entity.json, "localized"), scope->language);
  return json_get(json_get(section, "attributes"), "name") ? NULL : "no name";
}

// Notes a field in a change of the schema, if it is there and does not vary yet.
static void let_vary(const Draft *draft, Json **change, FieldKind kind, Text name) {
  const Field *field = fields_find(&draft->schema->fields[kind], name);
  if (!field || field->varies) return;
  Arena *arena = draft->arena;
  if (!*change) {
    *change = json_add(arena, NULL, NO_KEY, JSON_OBJECT, TEXT(""));
    json_add(arena, *change, TEXT("schema"), JSON_STRING, text_copy(arena, draft->schema->name));
  }
  Json *fields =
      json_container(arena, *change, kind == ATTRIBUTE ? TEXT("attributes") : TEXT("references"), JSON_OBJECT);
  json_put(arena, json_container(arena, fields, text_copy(arena, name), JSON_OBJECT), TEXT("varies"),
           json_boolean(true));
}

// NULL if none is needed. As it stores the type anew, the usual fields of variants are marked together.
static Json *schema_change_for(const Draft *draft) {
  static const char *const USUAL[] = {"sku", "barcode", "other_barcodes", "in_stock", "backorder"};
  Json *change = NULL;
  bool has_references = false;
  EACH(variant, draft->variants) {
    EACH_CHILD(value, (*variant)->attributes) let_vary(draft, &change, ATTRIBUTE, value->key);
    has_references |= (*variant)->references.count > 0;
  }
  if (change || has_references) let_vary(draft, &change, REFERENCE, TEXT("parameter"));
  for (size_t i = 0; change && i < COUNT_OF(USUAL); i++)
    if (!scope_omits(draft->scope, text_of(USUAL[i]))) let_vary(draft, &change, ATTRIBUTE, text_of(USUAL[i]));
  return change;
}

static Draft merged_draft(ChangeSet *set, Arena *arena, const Patch *patch, const MergeScope *scope, int64_t now) {
  const Reading reading = {arena, INVALID_ENTITY};
  const Json *pk = json_get(patch->members, "pk");
  TypeChanges *type = changes_of_type(set, arena, json_text_at(patch->members, TEXT("type")));
  Draft draft = draft_open(arena, type->schema,
                           pk ? changes_get(set, arena, type, read_key(&reading, pk), ALL_PARTS) : NULL, scope);
  draft.now = now;
  refuse_set(&draft, patch);
  bool has_own_columns = scope->own_attributes && scope->own_attributes->count;
  const Json *former = has_own_columns ? json_add_copy(arena, NULL, NO_KEY, draft.entity.attributes) : NULL;
  const Json *last_id = json_get(patch->members, "last_variant_id");
  if (last_id) draft.last_variant_id = MAX(draft.last_variant_id, read_key(&reading, last_id));
  if (json_member(patch->members, TEXT("variants"))) draft.variants.count = 0;
  if (json_member(patch->members, TEXT("prices"))) draft.prices.count = 0;

  merge_holder(&draft, &draft.entity, patch->members, &patch->references);
  merge_locales(&draft, patch->localized);
  if (patch->variants.count) merge_variants(&draft, patch, former);
  if (patch->prices) merge_price_records(&draft, patch->prices);
  if (scope->has_published) publish(&draft);
  return draft;
}

Merged merge_patch(ChangeSet *set, Arena *arena, const Patch *patch, const MergeScope *scope, int64_t now,
                   const Origin *origin) {
  Draft draft = merged_draft(set, arena, patch, scope, now);
  if (scope->is_sheet && draft_is_untouched(&draft)) {
    int32_t pk = read_key(&draft.reading, json_get(patch->members, "pk"));
    changes_keep(set, changes_of_type(set, arena, draft.schema->name), pk, origin);
    return (Merged){pk, draft.missed, draft.rounded, obstacle_of(&draft, patch)};
  }
  Json *change = scope->is_sheet ? schema_change_for(&draft) : NULL;
  if (change) {
    changes_define(set, arena, change);
    draft = merged_draft(set, arena, patch, scope, now); // the first has pointed into the former schema
  }
  Json *entity = draft_close(&draft);
  const char *obstacle = obstacle_of(&draft, patch);
  return (Merged){changes_upsert(set, arena, entity, origin), draft.missed, draft.rounded, obstacle};
}
