#include "base/error.h"

#include <setjmp.h>
#include <stdio.h>

typedef struct {
  jmp_buf landing;
  Error *error;
} Attempt;

static _Thread_local Attempt *innermost;

bool attempt(Error *error, void (*body)(void *), void *context) {
  Attempt *outer = innermost;
  Attempt current;
  current.error = error;
  innermost = &current;
  if (setjmp(current.landing)) {
    innermost = outer;
    return false;
  }
  body(context);
  innermost = outer;
  return true;
}

void fail(ErrorCode code, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fail_at(code, "", format, arguments);
}

void fail_at(ErrorCode code, const char *place, const char *format, va_list arguments) {
  Error *error = innermost->error;
  int used = *place ? snprintf(error->message, MESSAGE_BYTES / 2, "%.500s: ", place) : 0;
  vsnprintf(error->message + used, MESSAGE_BYTES - (size_t)used, format, arguments);
  error->code = code;
  longjmp(innermost->landing, 1);
}

void *attempts_mark(void) {
  return innermost;
}

void attempts_rewind(void *mark) {
  innermost = mark;
}

const char *error_code_name(ErrorCode code) {
  static const char *const names[] = {
      [INVALID_QUERY] = "invalid_query",
      [INVALID_ENTITY] = "invalid_entity",
      [INVALID_SCHEMA] = "invalid_schema",
      [INVALID_FILE] = "invalid_file",
      [NOT_FOUND] = "not_found",
      [CONFLICT] = "conflict",
      [READ_ONLY] = "read_only",
      [LIMIT] = "limit",
      [STORAGE] = "storage",
      [UNSUPPORTED_FORMAT] = "unsupported_format",
      [UNAVAILABLE] = "unavailable",
      [TIMEOUT] = "timeout",
      [PENDING] = "pending",
  };
  return names[code];
}
