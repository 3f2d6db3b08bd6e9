// vitrine keeps the dialect of the evitaDB research project. Today's evitaDB has renamed most constraints.
#pragma once

#include "base/text.h"

// What to write for one of those names, or NULL if it is none.
const char *evitadb_counterpart(Text name);
