// An Output that notes its calls, so that they can be made later on another. The bytes are for this process alone.
#pragma once

#include "base/output.h"

typedef struct {
  Output out;
  Buffer calls;
} Recording;

Recording recording_new(Arena *arena);
void recording_replay(Text calls, Output *out);
