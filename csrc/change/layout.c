#include "change/layout.h"

#include "base/decimal.h"

const Json *layout_value(const Draft *draft, const Holder *variant, Text name) {
  const Json *own = json_member(variant->attributes, name);
  return own ? own : json_member(draft->entity.attributes, name);
}

static bool is_same_value(const Draft *draft, Text name, const Json *given, const Json *stored) {
  if (!stored || given->kind >= JSON_ARRAY || stored->kind >= JSON_ARRAY) return false;
  if (given->kind == stored->kind && text_equal(given->text, stored->text)) return true;
  const Field *field = fields_find(&draft->schema->fields[ATTRIBUTE], name);
  return field && type_is_number(field->type) && is_same_number(given->text, stored->text, field->type.places);
}

bool layout_set(Draft *draft, Holder *variant, Text name, const Json *value) {
  if (!json_given(value)) return json_take(variant->attributes, name);
  if (is_same_value(draft, name, value, layout_value(draft, variant, name))) return false;
  bool is_inherited = is_same_value(draft, name, value, json_member(draft->entity.attributes, name));
  json_put(draft->arena, variant->attributes, name, is_inherited ? NULL : value);
  return true;
}

static bool has_group(const Links *links, int32_t group) {
  EACH(link, *links)
    if (link->group == group && is_parameter(link)) return true;
  return false;
}

// Removes the product's parameters that are in the groups of these, and gives them.
static Links take_parameters(Draft *draft, const Links *examples) {
  Links taken = {0}, kept = {0};
  EACH(link, draft->entity.references) {
    Links *list = link->group && is_parameter(link) && has_group(examples, link->group) ? &taken : &kept;
    *PUSH(draft->arena, *list) = *link;
  }
  draft->entity.references = kept;
  return taken;
}

// A parameter of each group in which every variant has its own.
static Links option_groups(const Draft *draft) {
  Links examples = {0};
  EACH(link, draft->variants.items[0]->references) {
    bool is_everywhere = link->group && is_parameter(link);
    for (size_t i = 1; is_everywhere && i < draft->variants.count; i++)
      is_everywhere = has_group(&draft->variants.items[i]->references, link->group);
    if (is_everywhere) *PUSH(draft->arena, examples) = *link;
  }
  return examples;
}

static Holders variants_of_prices(Draft *draft) {
  Holders variants = {0};
  Map listed = {0};
  EACH(price, draft->prices) {
    Text id = json_text_at(*price, TEXT("inner_record"));
    Rounded number;
    if (!decimal_parse(id, 0, &number) || map_entry(draft->arena, &listed, id)->number++) continue;
    Holder *variant = *PUSH(draft->arena, variants) = holder_new(draft->arena);
    variant->id = (int64_t)number.floor;
    variant->is_new = false;
    draft->last_variant_id = MAX(draft->last_variant_id, variant->id);
  }
  return variants;
}

Holders layout_implied_variants(Draft *draft, const VariantPatch *example) {
  static const char *const NEVER_SHARED[] = {"sku", "barcode", "other_barcodes", "quantity", "backorder"};
  bool is_priced_apart = text_equal(json_text_at(draft->entity.json, TEXT("price_handling")), TEXT("FIRST_OCCURRENCE"));
  Holders variants = is_priced_apart ? variants_of_prices(draft) : (Holders){0};
  if (variants.count) return variants;
  Holder *only = *PUSH(draft->arena, variants) = holder_new(draft->arena);
  for (size_t i = 0; i < COUNT_OF(NEVER_SHARED); i++) {
    Text name = text_of(NEVER_SHARED[i]);
    if (!scope_omits(draft->scope, name))
      json_put(draft->arena, only->attributes, name, json_take(draft->entity.attributes, name));
  }
  only->references = take_parameters(draft, &example->references);
  only->is_new = false;
  return variants;
}

void layout_drop_options(Draft *draft, const Patch *patch) {
  Links groups = option_groups(draft);
  EACH(example, groups)
    EACH(link, patch->references)
      if (link->pk != TAKES_AWAY && link->group == example->group) example->group = 0;
  take_parameters(draft, &groups);
}

void layout_gather_options(Draft *draft) {
  Links groups = option_groups(draft);
  take_parameters(draft, &groups);
  Map added = {0};
  EACH(variant, draft->variants)
    EACH(link, (*variant)->references)
      if (is_parameter(link) && has_group(&groups, link->group) &&
          !map_number_entry(draft->arena, &added, (uint64_t)link->pk)->number++)
        *PUSH(draft->arena, draft->entity.references) = *link;
}

void layout_gather_stock(Draft *draft) {
  const Text name = TEXT("in_stock");
  const Json *any = NULL;
  EACH(variant, draft->variants) {
    const Json *value = layout_value(draft, *variant, name);
    if (value && (!any || any->kind == JSON_FALSE)) any = value;
  }
  EACH(variant, draft->variants) {
    const Json *value = layout_value(draft, *variant, name);
    json_put(draft->arena, (*variant)->attributes, name,
             value && is_same_value(draft, name, value, any) ? NULL : value);
  }
  json_put(draft->arena, draft->entity.attributes, name, any);
}

void layout_absorb(Draft *draft) {
  merge_values(draft, draft->entity.json, draft->variants.items[0]->attributes);
  layout_gather_options(draft);
  draft->variants.count = 0;
}
