// Writes the JSON that is sent to a cluster from templates, and reads the JSON that comes back.
#pragma once

#include "base/buffer.h"
#include "base/json.h"
#include "base/numbers.h"

// In a template, ' stands for ", and a comma is put before it where one is due.
//   %d  an int64_t     %t  a Text, as a JSON string     %j  a Text that is JSON     %n  a const Numbers *, as a list
//   %s  a C string that is the program's own
// Users' text only ever goes in through %t.
void dsl(Buffer *out, const char *template, ...);

// These fail with UNAVAILABLE if a reply is not as expected.
const Json *reply_member(const Json *object, const char *key);
int64_t reply_integer(const Json *json);

static inline int64_t member_integer(const Json *object, const char *key) {
  return reply_integer(reply_member(object, key));
}

static inline Text member_text(const Json *object, const char *key) {
  return reply_member(object, key)->text;
}
