// How a write adds to its schema, as far as the schema's `evolve` allows.
#pragma once

#include "model/schema.h"

typedef struct {
  Reading reading;
  const Schema *schema; // becomes `grown` with the first addition; the original is never changed
  Schema *grown;
  const Schema *former; // while a type is defined anew: fields that come back take their definitions from here
  bool in_variant;      // what is added varies
} Evolving;

// Each finds the field that `at` names, or adds it. `at` is the member, or for a reference its "name".
const Field *evolve_field(Evolving *evolving, FieldKind kind, const Json *at, bool localized);
const Field *evolve_reference_attribute(Evolving *evolving, const Field *reference, const Json *at);

void evolve_locale(Evolving *evolving, const Json *at, Text locale);
void evolve_prices(Evolving *evolving, const Json *at);
void evolve_hierarchy(Evolving *evolving, const Json *at);
