// Reads every page of a file's latest commit, without LMDB and without its map, so no damage can end the process.
#pragma once

#include "base/text.h"

#include <sys/types.h>

typedef struct Survey Survey;

struct Survey {
  Arena *arena;
  int descriptor;
  // Is given each entry that is sound, without its checksum, and where in the file the value lies. May be NULL.
  // With it, the survey also searches for the leaves that damage has cut off from the tree.
  void (*take)(Survey *survey, Text key, Text value, off_t at);
  bool is_format_1; // found out on the way
  Texts problems;
};

// No writer may reuse pages meanwhile.
void survey_run(Survey *survey);
