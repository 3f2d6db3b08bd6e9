// Writers take the lock in the order in which they came. Each that waits marks the data file with the time of its
// arrival, and tries the lock only while no earlier mark is there. A mark lapses unless it is renewed, so a waiter that
// is stopped, or a coroutine that is abandoned, holds up the others for half a second at most.
#pragma once

#include "embedded/store/environment.h"

typedef struct WaitingPlace WaitingPlace;

// The place is kept until the arena is reset, and the environment must last as long.
WaitingPlace *line_join(Arena *arena, const Environment *environment);

// Renews the place, and counts those before it, up to a few.
int line_count_ahead(WaitingPlace *place);
