#include "binding/lazy_paths.h"

int step_position(const Step *step) {
  enum { MOST_DIGITS = 9 };
  int position = 0;
  for (size_t i = 0; i < step->key.size; i++) {
    if (!is_digit(step->key.data[i]) || i == MOST_DIGITS) return 0;
    position = 10 * position + step->key.data[i] - '0';
  }
  return position;
}

// No key is that long.
static const Step TO_ITSELF = {.key.size = SIZE_MAX, .span = 1};

const Step *check_steps(lua_State *L, int first, int count, Step steps[MOST_STEPS]) {
  Step *added = steps, *above[MOST_STEPS]; // the steps of the path before, of which `known` lead further
  int keys = 0, known = 0;
  for (int column = 1; column <= count; column++) {
    Text rest = check_text(L, first + column - 1);
    int depth = 0;
    for (bool is_empty = !rest.size;; depth++) {
      if (++keys > MOST_STEPS) luaL_error(L, "the paths of one call may have %d keys at most", MOST_STEPS);
      const char *dot = memchr(rest.data, '.', rest.size);
      Text key = {rest.data, dot ? (size_t)(dot - rest.data) : rest.size};
      if (!dot || depth >= known || !text_equal(key, above[depth]->key)) {
        *added = is_empty ? TO_ITSELF : step_of(key);
        for (int i = 0; i < depth; i++) above[i]->span++;
        above[depth] = added++;
        known = 0;
      }
      if (!dot) break;
      rest = text_after(rest, key.size + 1);
    }
    above[depth]->column = column;
    known = depth;
  }
  return added;
}
