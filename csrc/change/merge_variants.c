#include "change/merge_variants.h"

#include "base/decimal.h"
#include "change/layout.h"
#include "change/merge_prices.h"
#include "change/pairing.h"

// The variants that the entity is to have, and what the patch lists for each.
typedef struct {
  Holders variants;
  VECTOR(const VariantPatch *) changes;
  bool has_lost;
} Arrangement;

static void place(Draft *draft, Arrangement *arrangement, Holder *variant, const VariantPatch *change) {
  *PUSH(draft->arena, arrangement->variants) = variant;
  *PUSH(draft->arena, arrangement->changes) = change;
}

static bool stays_unlisted(const Draft *draft, Holder *variant) {
  bool is_empty = variant->id == NO_ID && draft->scope->adds_variants && !variant->prices.count &&
                  variant_is_anonymous(variant->json, &variant->references);
  return !is_empty && (!draft->scope->lists_variants || prices_withdraw(draft, variant));
}

// An export decides the order, unless some variants are only for other markets.
static Arrangement arrange(Draft *draft, const Patch *patch, const Holders *stored) {
  const MergeScope *scope = draft->scope;
  const VariantPatch **owners = pair_variants(draft, patch, stored);
  Holder **found = NEW_ARRAY(draft->arena, Holder *, patch->variants.count);
  Arrangement arrangement = {0};
  bool is_reordered = scope->lists_variants;
  for (size_t i = 0; i < stored->count; i++) {
    if (owners[i]) found[owners[i] - patch->variants.items] = stored->items[i];
    if (!owners[i] && !stays_unlisted(draft, stored->items[i])) continue;
    place(draft, &arrangement, stored->items[i], owners[i]);
    is_reordered = is_reordered && owners[i];
  }
  arrangement.has_lost = arrangement.variants.count < stored->count;
  if (is_reordered) arrangement.variants.count = arrangement.changes.count = 0;
  for (size_t i = 0; i < patch->variants.count; i++) {
    const VariantPatch *listed = &patch->variants.items[i];
    bool is_general = scope->is_sheet && !scope->lists_variants && stored->count &&
                      variant_is_anonymous(listed->members, &listed->references);
    if (found[i] && is_reordered) place(draft, &arrangement, found[i], listed);
    if (found[i] || is_general) continue;
    if (scope->adds_variants)
      place(draft, &arrangement, holder_new(draft->arena), listed);
    else
      *PUSH(draft->arena, draft->missed) = (int64_t)i;
  }
  return arrangement;
}

static void merge_record_variants(Draft *draft, const Patch *patch) {
  Arrangement arrangement = arrange(draft, patch, &draft->variants);
  EACH(listed, patch->variants) draft->last_variant_id = MAX(draft->last_variant_id, listed->id);
  draft->variants = arrangement.variants;
  for (size_t i = 0; i < draft->variants.count; i++) {
    Holder *variant = draft->variants.items[i];
    const VariantPatch *listed = arrangement.changes.items[i];
    if (!listed) continue;
    if (variant->id == NO_ID) variant->id = listed->id != NO_ID ? listed->id : ++draft->last_variant_id;
    merge_holder(draft, variant, listed->members, &listed->references);
  }
}

static bool is_above_zero(const Json *number) {
  Rounded units;
  return json_given(number) && decimal_parse(number->text, 0, &units) && units.floor + units.inexact > 0;
}

// Where the row does not say whether a variant is in stock, its quantity does. A feed that only repeats the stored
// quantity says nothing, as the export may have known better. True if that has changed.
static bool restock(Draft *draft, Holder *variant, const VariantPatch *listed) {
  const Text BACKORDER = TEXT("backorder"), QUANTITY = TEXT("quantity"), IN_STOCK = TEXT("in_stock");
  bool has_new_policy = false, is_recounted = listed->quantity, is_counted = !scope_omits(draft->scope, QUANTITY);
  if (listed->backorder && !scope_omits(draft->scope, BACKORDER)) {
    if (json_given(listed->backorder) && variant->id != NO_ID && !json_member(draft->entity.attributes, BACKORDER))
      json_put(draft->arena, draft->entity.attributes, BACKORDER, json_boolean(false));
    has_new_policy = layout_set(draft, variant, BACKORDER, listed->backorder);
  }
  if (listed->quantity && is_counted)
    is_recounted = layout_set(draft, variant, QUANTITY, listed->quantity) || draft->scope->clears;

  const Json *in_stock = listed->in_stock, *former = layout_value(draft, variant, IN_STOCK);
  bool is_backordered = json_is(listed->backorder, JSON_TRUE);
  if (!in_stock && is_recounted) {
    in_stock = json_boolean(is_above_zero(listed->quantity) || is_backordered ||
                            json_is(layout_value(draft, variant, BACKORDER), JSON_TRUE));
  } else if (!in_stock && has_new_policy && former) {
    const Json *left = is_counted ? layout_value(draft, variant, QUANTITY) : NULL;
    in_stock = json_boolean(is_backordered || (former->kind != JSON_FALSE && (!left || is_above_zero(left))));
  }
  return in_stock && layout_set(draft, variant, IN_STOCK, in_stock);
}

static bool is_identifier(Text name) {
  return text_equal(name, TEXT("sku")) || text_equal(name, TEXT("barcode")) || text_equal(name, TEXT("other_barcodes"));
}

// True if its stock has changed.
static bool change_variant(Draft *draft, Holder *variant, const VariantPatch *listed) {
  const Json *attributes = json_member(listed->members, TEXT("attributes"));
  EACH_CHILD(value, attributes)
    if (!(scope_omits(draft->scope, value->key) && is_identifier(value->key)))
      layout_set(draft, variant, value->key, value);
  if (listed->is_enabled) // a false is kept even in a draft, so that it stays off sale when that is published
    json_put(draft->arena, variant->attributes, TEXT("published"),
             listed->is_enabled->kind == JSON_FALSE ? listed->is_enabled : NULL);
  if (variant->is_new || !draft->scope->keeps_options) {
    merge_values(draft, variant->json, json_member(listed->members, TEXT("associated_data")));
    merge_references(draft, variant, &listed->references);
  }
  merge_variant_prices(draft, variant, &listed->prices);
  return restock(draft, variant, listed);
}

// A variant that an export does not list keeps what it had inherited of the shop's own columns.
static void keep_values(Draft *draft, Holder *variant, const Json *former) {
  EACH_CHILD(value, former)
    if (json_member(draft->scope->own_attributes, value->key) && !json_member(variant->attributes, value->key))
      layout_set(draft, variant, value->key, value);
}

static void merge_sheet_variants(Draft *draft, const Patch *patch, const Json *former) {
  const VariantPatch *first = patch->variants.items, *last = first + patch->variants.count - 1;
  bool had_variants = draft->variants.count;
  Holders stored = had_variants || !draft->is_stored ? draft->variants : layout_implied_variants(draft, first);
  prices_deal_out(draft, &stored);
  Arrangement arrangement = arrange(draft, patch, &stored);
  bool is_restocked = arrangement.has_lost || !had_variants;
  bool has_new_options =
      is_restocked || arrangement.variants.count > stored.count || (first->has_options && !draft->scope->keeps_options);
  if (has_new_options && had_variants) layout_drop_options(draft, patch);

  draft->variants = arrangement.variants;
  for (size_t i = 0; i < draft->variants.count; i++) {
    Holder *variant = draft->variants.items[i];
    if (variant->id == NO_ID && (patch->is_numbered || draft->variants.count > 1))
      variant->id = ++draft->last_variant_id;
    if (arrangement.changes.items[i])
      is_restocked |= change_variant(draft, variant, arrangement.changes.items[i]);
    else if (draft->scope->lists_variants)
      keep_values(draft, variant, former);
    if (last->overrules) is_restocked |= layout_set(draft, variant, TEXT("in_stock"), json_boolean(false));
  }
  prices_collect(draft);

  if (!draft->variants.count) return;
  if (draft->variants.items[0]->id == NO_ID) {
    if (had_variants) json_take(draft->entity.json, TEXT("price_handling"));
    layout_absorb(draft);
    return;
  }
  if (is_restocked) layout_gather_stock(draft);
  if (has_new_options) layout_gather_options(draft);
}

void merge_variants(Draft *draft, const Patch *patch, const Json *former) {
  if (!draft->scope->is_sheet)
    merge_record_variants(draft, patch);
  else if (!(patch->variants.items[0].is_blank && draft->variants.count))
    merge_sheet_variants(draft, patch, former);
}
