// Reads every page of a file's latest commit, without LMDB and without its map, so no damage can end the process.
#pragma once

#include "embedded/store/table.h"

#include <sys/types.h>

// Gives the part of an entry that is its value, or no data if it is damaged. It sees the entries in the order of the
// file.
typedef struct Verifier {
  Text (*sound_value)(struct Verifier *verifier, Entry entry);
} Verifier;

typedef struct Survey Survey;

struct Survey {
  Arena *arena;
  int descriptor;
  // Is given each entry that is sound, without its checksum, and where in the file the value lies. May be NULL.
  // With it, the survey also searches for the leaves that damage has cut off from the tree.
  void (*take)(Survey *survey, Text key, Text value, off_t at);
  Verifier *verifier; // NULL for entry_sound_value
  Texts problems;
};

// No writer may reuse pages meanwhile.
void survey_run(Survey *survey);
