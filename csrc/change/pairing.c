#include "change/pairing.h"

typedef enum { BY_ID = 1, BY_SKU = 2, BY_OPTIONS = 4, BY_BARCODE = 8, BY_ANONYMITY = 16 } Criterion;

static Text attribute_of(const Json *variant, Text name) {
  return json_text_at(json_member(variant, TEXT("attributes")), name);
}

static Text title_of(const Json *variant) {
  return json_text_at(json_member(variant, TEXT("associated_data")), TEXT("title"));
}

static bool is_option(const Link *link) {
  return link->pk != TAKES_AWAY && is_parameter(link);
}

static bool has_options(const Json *variant, const Links *references) {
  EACH(link, *references)
    if (is_option(link)) return true;
  return title_of(variant).size;
}

bool variant_is_anonymous(const Json *variant, const Links *references) {
  return !attribute_of(variant, TEXT("sku")).size && !attribute_of(variant, TEXT("barcode")).size &&
         !has_options(variant, references);
}

static int key_order(const void *a, const void *b) {
  return COMPARE(*(const int64_t *)a, *(const int64_t *)b);
}

static Text options_key(Arena *arena, const Json *variant, const Links *references, Text sku) {
  Numbers keys = {0};
  EACH(link, *references)
    if (is_option(link)) *PUSH(arena, keys) = link->pk;
  SORT(keys, key_order);
  Buffer key = {.arena = arena};
  buffer_sized(&key, sku);
  buffer_sized(&key, title_of(variant));
  EACH(pk, keys)
    if (pk == keys.items || pk[-1] != *pk) buffer_signed(&key, *pk);
  return buffer_view(&key);
}

// Equal for variants that are one by that criterion. Empty if it says nothing of this one.
static Text key_of(Arena *arena, unsigned criterion, int64_t id, const Json *variant, const Links *references) {
  if (criterion == BY_ID) return id == NO_ID ? TEXT("") : (Text){arena_copy(arena, &id, sizeof id), sizeof id};
  if (criterion == BY_ANONYMITY) return variant_is_anonymous(variant, references) ? TEXT("anonymous") : TEXT("");
  if (criterion == BY_BARCODE) return attribute_of(variant, TEXT("barcode"));
  Text sku = criterion & BY_SKU ? attribute_of(variant, TEXT("sku")) : TEXT("");
  if (criterion == BY_SKU) return sku;
  return has_options(variant, references) ? options_key(arena, variant, references, sku) : TEXT("");
}

typedef struct {
  Draft *draft;
  const Patch *patch;
  const Holders *stored;
  const VariantPatch **owners;
  bool *is_paired; // by the places of the listed ones
  size_t free_count;
} Pairing;

static void pair(Pairing *pairing, size_t place, const VariantPatch *listed) {
  pairing->owners[place] = listed;
  pairing->is_paired[listed - pairing->patch->variants.items] = true;
  pairing->free_count--;
}

// In a feed, a row without options stands for all variants that share its SKU or barcode.
static void pair_by(Pairing *pairing, unsigned criterion) {
  if (!pairing->free_count) return;
  Arena *arena = pairing->draft->arena;
  const MergeScope *scope = pairing->draft->scope;
  Map first_free = {0}; // places count from 1 here
  size_t *next_free = RAW_ARRAY(arena, size_t, pairing->stored->count);
  for (size_t i = pairing->stored->count; i--;) {
    const Holder *variant = pairing->stored->items[i];
    Text key =
        pairing->owners[i] ? TEXT("") : key_of(arena, criterion, variant->id, variant->json, &variant->references);
    if (!key.size) continue;
    MapEntry *entry = map_entry(arena, &first_free, key);
    next_free[i] = entry->number;
    entry->number = i + 1;
  }
  EACH(listed, pairing->patch->variants) {
    if (pairing->is_paired[listed - pairing->patch->variants.items] || (listed->id != NO_ID && criterion != BY_ID))
      continue;
    MapEntry *entry =
        map_entry(arena, &first_free, key_of(arena, criterion, listed->id, listed->members, &listed->references));
    bool takes_all = scope->is_sheet && !scope->lists_variants && !has_options(listed->members, &listed->references);
    for (bool goes_on = true; goes_on && entry->number; goes_on = takes_all) {
      pair(pairing, entry->number - 1, listed);
      entry->number = next_free[entry->number - 1];
    }
  }
}

static bool is_in_place(const VariantPatch *listed, const Holder *variant) {
  Text sku = attribute_of(listed->members, TEXT("sku"));
  if (!sku.size || !text_equal(sku, attribute_of(variant->json, TEXT("sku")))) return false;
  EACH(link, listed->references) {
    bool is_stored = link->pk == TAKES_AWAY;
    EACH(stored, variant->references) is_stored = is_stored || stored->pk == link->pk;
    if (!is_stored) return false;
  }
  return text_equal(title_of(listed->members), title_of(variant->json));
}

// In a nightly export, the variants of nearly every product are where they were.
static void pair_in_place(Pairing *pairing) {
  size_t count = pairing->stored->count;
  if (pairing->patch->variants.count != count) return;
  for (size_t i = 0; i < count; i++)
    if (!is_in_place(&pairing->patch->variants.items[i], pairing->stored->items[i])) return;
  for (size_t i = 0; i < count; i++) pair(pairing, i, &pairing->patch->variants.items[i]);
}

// A row with only the product's code stands for all its variants that have no row of their own.
static void spread(Pairing *pairing) {
  EACH(listed, pairing->patch->variants) {
    bool is_general = !pairing->is_paired[listed - pairing->patch->variants.items] &&
                      variant_is_anonymous(listed->members, &listed->references);
    for (size_t i = 0; is_general && i < pairing->stored->count; i++)
      if (!pairing->owners[i]) pair(pairing, i, listed);
  }
}

const VariantPatch **pair_variants(Draft *draft, const Patch *patch, const Holders *stored) {
  static const unsigned OF_RECORDS[] = {BY_ID, BY_SKU, 0};
  static const unsigned OF_SHEETS[] = {BY_SKU | BY_OPTIONS, BY_SKU, BY_OPTIONS, BY_BARCODE, 0};
  Pairing pairing = {draft,
                     patch,
                     stored,
                     NEW_ARRAY(draft->arena, const VariantPatch *, stored->count),
                     NEW_ARRAY(draft->arena, bool, patch->variants.count),
                     stored->count};
  if (draft->scope->lists_variants) pair_in_place(&pairing);
  for (const unsigned *criterion = draft->scope->is_sheet ? OF_SHEETS : OF_RECORDS; *criterion; criterion++)
    pair_by(&pairing, *criterion);
  if (!draft->scope->is_sheet || !pairing.free_count) return pairing.owners;
  const Holder *first = stored->items[0];
  if (stored->count == 1 && patch->variants.count == 1 && variant_is_anonymous(first->json, &first->references))
    pair(&pairing, 0, patch->variants.items);
  else if (draft->scope->lists_variants && (stored->count > 1 || patch->variants.count > 1))
    pair_by(&pairing, BY_ANONYMITY);
  else
    spread(&pairing);
  return pairing.owners;
}
