// Orders the short lists of a response, whose items are already read: facets, and related entities.
#pragma once

#include "model/entity.h"

// What an item is compared by under one ordering. An item has one for each, and the last says so.
typedef struct {
  bool present, descending, is_last;
  Text text;
  int64_t number, end; // `end` is that of a range
} OrderKey;

// Of several values, the one that would come first. `datum` may be NULL.
OrderKey order_key_of(Collators *collators, Text language, const Datum *datum, bool descending);

// An item without a value comes last in either direction.
int order_keys_compare(const OrderKey *a, const OrderKey *b);
