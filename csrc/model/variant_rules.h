// The rules that hold between the variants of one entity, and between them and its prices.
#pragma once

#include "model/entity.h"

// `variants` and `prices` are the lists that the entity was read from, so that a failure can name its place.
void variants_check(const Reading *reading, const Entity *entity, const Json *variants, const Json *prices);
