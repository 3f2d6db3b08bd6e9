// Writes the JSON that is sent to a cluster from templates, and reads the JSON that comes back.
#pragma once

#include "base/buffer.h"
#include "base/json.h"
#include "base/numbers.h"

// In a template, ' stands for ", and a comma is put before it where one is due.
//   %d  an int64_t     %t  a Text, as a JSON string     %j  a Text that is JSON     %n  a const Numbers *, as a list
//   %s  a C string that is the program's own
// Users' text only ever goes in through %t.
// The template is a literal, with up to eight arguments. A call does not compile unless they fit it.
#define dsl(out, ...)                                                                                                  \
  do {                                                                                                                 \
    DSL_CHECK(__VA_ARGS__, DSL_END, DSL_END, DSL_END, DSL_END, DSL_END, DSL_END, DSL_END, DSL_END, DSL_END, DSL_END);  \
    dsl_unchecked(out, __VA_ARGS__);                                                                                   \
  } while (0)

void dsl_unchecked(Buffer *out, const char *template, ...);

// The compiler follows the template from one % to the next. Both it and the arguments are padded, with %. and DSL_END.
struct DslEnd;
#define DSL_END ((struct DslEnd *)0)
#define DSL_LETTERS(argument)                                                                                          \
  _Generic((argument), int64_t: "dd", Text: "tj", Numbers *: "nn", const Numbers *: "nn", char *: "ss", const char *: "ss", struct DslEnd *: "..")
#define DSL_NEXT(at) (__builtin_strchr(at, '%') + 1)
#define DSL_FITS(at, argument)                                                                                         \
  (!__builtin_strncmp(at, DSL_LETTERS(argument), 1) || !__builtin_strncmp(at, &DSL_LETTERS(argument)[1], 1))
#define DSL_SKIP3(at) DSL_NEXT(DSL_NEXT(DSL_NEXT(at)))
#define DSL_FIT3(at, a, b, c)                                                                                          \
  (DSL_FITS(DSL_NEXT(at), a) && DSL_FITS(DSL_NEXT(DSL_NEXT(at)), b) && DSL_FITS(DSL_SKIP3(at), c))
#define DSL_FIT9(at, a, b, c, d, e, f, g, h, i)                                                                        \
  (DSL_FIT3(at, a, b, c) && DSL_FIT3(DSL_SKIP3(at), d, e, f) && DSL_FIT3(DSL_SKIP3(DSL_SKIP3(at)), g, h, i))
#define DSL_CHECK(template, a, b, c, d, e, f, g, h, end, ...)                                                          \
  _Static_assert(DSL_FIT9(template "%.%.%.%.%.%.%.%.%.", a, b, c, d, e, f, g, h,                                       \
                          _Generic((end), struct DslEnd *                                                              \
                                   : DSL_END)),                                                                        \
                 "the arguments of dsl() do not fit its template")

// These fail with UNAVAILABLE if a reply is not as expected.
const Json *reply_member(const Json *object, const char *key);
int64_t reply_integer(const Json *json);

static inline int64_t member_integer(const Json *object, const char *key) {
  return reply_integer(reply_member(object, key));
}

static inline Text member_text(const Json *object, const char *key) {
  return reply_member(object, key)->text;
}
