// What the fuzzers share. Each defines `try_input`, which may fail as the engine does; only a crash is a finding.
#pragma once

#include "embedded/read/snapshot.h"

void try_input(Arena *arena, Text input);

// The example shop, in a file of this process's own.
Store *example_shop(void);

// The front of `rest`, up to a NUL byte, which is passed over.
Text take_part(Text *rest);

// What must hold of anything that was accepted.
void insist(bool condition, const char *what);
