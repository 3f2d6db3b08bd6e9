// Numbers and dates as a sheet spells them: 1299.5, "1,299.50", "1 299,50 €"; 2025-04-03, 3.4.2025, "4/3/25, 1:00 PM".
// What 1,234 means, and whether 3/4/25 is in March or in April, is told by the sheet's other cells.
#pragma once

#include "base/text.h"

typedef struct {
  Texts units;                        // that may stand before or after a number
  char mark;                          // the decimal mark, if the user has named it
  bool is_decimal[2], is_grouping[2]; // whether a point, and a comma, were seen before decimals, or between thousands
  bool is_day_first, is_month_first;
  const char *zone; // of a time that names none; if it is NULL, TZ tells
} Notation;

typedef struct {
  Text value;        // as the engine takes it; empty if there is a problem
  const char *cause; // of that, to follow the cell in a message
  Text either;       // one meaning of a number that has two
} CellReading;

void notation_learn_number(Notation *notation, Arena *arena, Text cell);
void notation_learn_date(Notation *notation, Text cell);

CellReading notation_number(const Notation *notation, Arena *arena, Text cell);

// A datetime. A period that ends on a day includes all of that day.
CellReading notation_moment(const Notation *notation, Arena *arena, Text cell, bool is_end);

// How many seconds a zone's clocks are ahead of UTC when they show that time. False if there is no such zone.
bool zone_offset(const char *zone, int64_t shown_milliseconds, int64_t *offset);
