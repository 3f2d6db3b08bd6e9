// An Output that builds Lua values. The finished document is left on the stack.
#pragma once

#include "base/output.h"
#include "binding/call.h"

Output *lua_output(Call *call);

// Up to eight bytes as a number, by which short keys are compared.
static inline uint64_t bytes_as_word(const char *bytes, size_t size) {
  uint64_t word = 0;
  memcpy(&word, bytes, size);
  return word;
}

// The text of a JSON string that has no escapes. Of any other value, `data` is NULL.
static inline Text json_plain_string(Text encoded) {
  bool is_plain = encoded.size > 1 && encoded.data[0] == '"' && !memchr(encoded.data, '\\', encoded.size);
  return is_plain ? (Text){encoded.data + 1, encoded.size - 2} : (Text){0};
}
