// How a product that sheets keep up shares its values with its variants:
//   - one that has a single variant without an id is that variant itself, and has no `variants`;
//   - it is in stock if any variant is, and a variant has an `in_stock` of its own only where that differs;
//   - it has all the options of its variants, in each group in which every one of them has its own.
// The merge takes these apart, works on plain variants, and puts them together again.
#pragma once

#include "change/draft.h"

// A variant's attribute, its own or inherited.
const Json *layout_value(const Draft *draft, const Holder *variant, Text name);

// Gives a variant a value of its own only where that differs from its product's. True if it has changed.
bool layout_set(Draft *draft, Holder *variant, Text name, const Json *value);

// The variants of a product that has none: those that its prices tell of, or else itself. The `example` tells which
// groups are options.
Holders layout_implied_variants(Draft *draft, const VariantPatch *example);

// Takes from the product the options that it has only through its variants, and not from the patch itself.
void layout_drop_options(Draft *draft, const Patch *patch);

void layout_gather_options(Draft *draft);
void layout_gather_stock(Draft *draft);

// Makes the product its own only variant.
void layout_absorb(Draft *draft);
