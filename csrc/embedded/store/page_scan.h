// Reads every page of a file's latest commit, without LMDB and without its map, so no damage can end the process.
#pragma once

#include "base/map.h"
#include "embedded/store/entry.h"
#include "embedded/store/page_reader.h"

#include <sys/types.h>

// Gives the part of an entry that is its value, or no data if it is damaged. It sees the head first, if there is one.
typedef struct Verifier {
  Text (*sound_value)(struct Verifier *verifier, Entry entry);
} Verifier;

typedef struct {
  Text key, value; // without its checksum
  off_t at;        // where the value lies in the file
  bool is_certain; // to be of the scanned commit, and not of one before
} SoundEntry;

typedef struct PageScan PageScan;

struct PageScan {
  // Given:
  Arena *arena;
  int descriptor;
  void (*take)(PageScan *scan, const SoundEntry *entry); // may be NULL
  Verifier *verifier;                                    // NULL for entry_sound_value
  const PageScan
      *previous;     // of the commit before, by the writer of this one. Then the list of free pages is only hashed
  bool skips_values; // then only the pages' structure is checked

  // Found:
  Texts problems;
  size_t problem_count; // also those past the list's end
  Meta meta;
  bool is_latest; // the meta is known to be that of the last commit
  PageFile file;
  uint64_t *used, *free; // a bit for each page
  uint64_t *spoiled;     // and for each leaf that has a problem
  bool knows_free_pages; // all of them, and no others
  uint64_t free_digest;  // a hash of their list
  Map free_parts;        // what lies under each page of that list
  VECTOR(KeyRange) gaps; // where the data's tree may have had more entries than it gave
  size_t entries, last_freeing;
  char *pages; // room for one at each depth
  Buffer overflow;
};

// All of the three steps below. No writer may reuse pages meanwhile.
void scan_run(PageScan *scan);

// False if neither meta page is sound.
bool scan_read_meta(PageScan *scan);

// These read the trees that `meta` names. The first starts afresh, but for the problems.
void scan_free_pages(PageScan *scan);
void scan_data(PageScan *scan);

// The value without its checksum, or no data.
Text scan_verify(PageScan *scan, Entry entry);
