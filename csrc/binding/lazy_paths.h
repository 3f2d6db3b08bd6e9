// The paths into a lazy response that one call asks for, as a tree of *steps*: each is one key or position, and
// neighbouring paths share those that they begin with. A step is followed by all that are below it.
#pragma once

#include "binding/to_lua.h"

enum { MOST_STEPS = 200 };

typedef struct {
  Text key;             // `data` is NULL for the empty path, which leads to the value itself
  uint64_t start, mask; // its first eight bytes as a number, and which of them it has
  int span;             // itself and those below it
  int column;           // the number of the path that ends here, from 1; or 0
} Step;

static inline Step step_of(Text key) {
  Step step = {key, 0, key.size < 8 ? ((uint64_t)1 << 8 * key.size) - 1 : UINT64_MAX, 1, 0};
  if (key.size >= 8)
    step.start = bytes_as_word(key.data, 8);
  else if (key.size >= 4)
    step.start = bytes_as_word(key.data, 4) | bytes_as_word(key.data + key.size - 4, 4) << 8 * (key.size - 4);
  else if (key.size >= 2)
    step.start = bytes_as_word(key.data, 2) | bytes_as_word(key.data + key.size - 2, 2) << 8 * (key.size - 2);
  else if (key.size)
    step.start = bytes_as_word(key.data, 1);
  return step;
}

// 0 for what is no position.
int step_position(const Step *step);

// Reads `count` arguments from `first` on, and gives the end of their steps. Those point into the arguments.
const Step *check_steps(lua_State *L, int first, int count, Step steps[MOST_STEPS]);
