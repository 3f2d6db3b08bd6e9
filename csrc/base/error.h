// Failure unwinds to the nearest `attempt`, as an error does in Lua. No function returns a status, and none leaks:
// memory and other resources belong to an arena (arena.h), which its owner frees either way.
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stdnoreturn.h>

typedef enum {
  INVALID_QUERY,
  INVALID_ENTITY,
  INVALID_SCHEMA,
  INVALID_FILE,
  NOT_FOUND,
  CONFLICT,
  READ_ONLY,
  LIMIT,
  STORAGE,
  UNSUPPORTED_FORMAT,
  UNAVAILABLE,
  TIMEOUT,
  PENDING, // no failure that users see: the call must be made again (cluster/exchange.h)
} ErrorCode;

enum { MESSAGE_BYTES = 1024 };

typedef struct {
  ErrorCode code;
  char message[MESSAGE_BYTES];
} Error;

#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

// Runs `body`. If it fails, fills `error` and returns false.
bool attempt(Error *error, void (*body)(void *), void *context);

noreturn void fail(ErrorCode code, const char *format, ...) PRINTF_LIKE(2, 3);

// Fails with "place: cause".
noreturn void fail_at(ErrorCode code, const char *place, const char *format, va_list arguments) PRINTF_LIKE(3, 0);

// A host whose own errors can jump past an `attempt` takes a mark before, and rewinds to it after.
void *attempts_mark(void);
void attempts_rewind(void *mark);

const char *error_code_name(ErrorCode code);
