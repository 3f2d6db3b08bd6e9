// Dates and times in ISO 8601, as milliseconds.
#pragma once

#include "base/text.h"

typedef enum { MOMENT_DATETIME, MOMENT_LOCAL_DATETIME, MOMENT_DATE, MOMENT_TIME } MomentKind;

typedef struct {
  MomentKind kind;
  int64_t milliseconds; // since 1970 (for a datetime, in UTC), or since midnight
  int16_t offset;       // minutes east of UTC
  bool inexact;         // the text was finer than a millisecond
} Moment;

// False if the text is none of the four kinds, or names a day or time that does not exist.
bool moment_parse(Text text, Moment *moment);

enum { MOMENT_BYTES = 48 };

// The text lies in `room`.
Text moment_format(Moment moment, char room[MOMENT_BYTES]);
