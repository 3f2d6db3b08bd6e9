// Prices as users write and read them.
#pragma once

#include "model/offer.h"

// Fills in what a price leaves out, and refuses prices that contradict each other. `list` may be NULL.
Prices prices_read(const Reading *reading, Type amount_type, const Json *list);

void price_write(Output *out, Type amount_type, const Price *price);
// With a `highest`, also whose offer it is.
void selling_price_write(Output *out, Type amount_type, Text currency, const Offer *offer, const Offer *highest);
