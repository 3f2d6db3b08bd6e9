// Which stored variants those of a patch stand for.
#pragma once

#include "change/draft.h"

// For each stored variant, the listed one that is about it, or NULL. A record's go by id, or else by SKU. A sheet's go
// by SKU and options, then by either, and then by barcode, so a variant keeps its id when one of those changes.
const VariantPatch **pair_variants(Draft *draft, const Patch *patch, const Holders *stored);

// It has nothing by which to tell it from another.
bool variant_is_anonymous(const Json *variant, const Links *references);
