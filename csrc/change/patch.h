// A patch is what a source says about one entity. What it does not name stays, and a null takes away.
// That of a record of JSON Lines has the record's shape. That of a sheet cannot know the ids of variants, so it has
// stock and prices on each variant that it lists.
#pragma once

#include "base/json_tree.h"
#include "model/price.h"

#define NO_ID NO_INNER_RECORD
enum { TAKES_AWAY = -1, ANY_GROUP = -1 };

// A reference, of a patch or of a stored entity.
typedef struct {
  Text name;
  int32_t pk;       // or TAKES_AWAY; 0 for an option that no entity stands for
  int32_t group;    // 0 if it has none; one that takes away may have ANY_GROUP
  const Json *json; // as it was written, if it has more than these
} Link;

typedef VECTOR(Link) Links;

// What a sheet's row says about one price.
typedef struct {
  Text list, currency;
  const Json *amount;   // with or without tax, as the catalog takes that currency
  const Json *tax_rate; // NULL leaves it to the catalog
  const Json *validity;
  bool is_gross; // whatever the catalog says
  bool is_dated; // it is the only price of its list, at `validity`; otherwise it is today's
  bool sellable;
} PricePatch;

typedef VECTOR(PricePatch) PricePatches;

typedef struct {
  int64_t id;
  Json *members; // all but the references
  Links references;
  // Of a sheet:
  PricePatches prices;
  const Json *quantity, *backorder;
  const Json *in_stock;   // where the quantity does not decide
  const Json *is_enabled; // on a platform that switches each variant on and off
  bool has_options;       // columns for them
  bool is_blank;          // its row has none of a variant's cells
  bool overrules;         // as a product's row, which comes last, it sells out even variants with rows of their own
} VariantPatch;

typedef struct {
  Json *members; // all but those below
  const Json *localized, *prices;
  Links references;
  VECTOR(VariantPatch) variants;
  bool is_numbered;    // even an only variant is a real one, with an id
  bool lacks_variants; // it is of a kind that is sold only as variants, and has none
} Patch;

// What a patch may do, which depends on the kind of its file. See docs/current.md.
typedef struct {
  bool is_sheet;
  bool adds_variants;
  bool lists_variants; // those that it does not list go
  bool clears;         // a blank cell takes a value away
  bool keeps_options;  // those of a stored variant only serve to find it
  bool is_feed;
  bool has_names, has_published; // columns for them
  Text currency, language;
  // Objects whose keys are sets:
  const Json *omitted;          // the usual attributes that the schema has no place for
  const Json *own_attributes;   // the shop's own, which have columns
  const Json *currencies;       // that the file has prices in
  const Json *other_currencies; // the rest of those that have had an export of their own
  const Json *taxes;            // by currency, what the catalog remembers: `prices` and `tax_rate`
} MergeScope;

// It points into the object, which has these names.
MergeScope scope_read(const Json *json);

static inline bool scope_omits(const MergeScope *scope, Text attribute) {
  return json_member(scope->omitted, attribute);
}

// Takes the record apart. Only what the merge looks into is checked here; the rest is when its result is written.
Patch patch_of_record(Arena *arena, Json *record);
