// Lets a salvage take a damaged file of any format, and finds out on the way which that is.
#pragma once

#include "embedded/store/page_scan.h"

typedef struct {
  Verifier verifier;
  Arena *arena;
  const char *path;
  bool has_begun;
  uint64_t format; // 0 if nothing that is left tells
  Text versions;   // of format 2
} FormatFinder;

// Its verifier refuses a newer format.
FormatFinder format_finder(Arena *arena, const char *path);
