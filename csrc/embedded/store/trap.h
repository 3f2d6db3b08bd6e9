// LMDB trusts its pages. On a damaged one it may fail an assertion, follow a null pointer, or read past the end of the
// file. Between `trap_set` and `trap_clear`, each of those is a STORAGE failure. Elsewhere a signal does what it did.
#pragma once

#include <lmdb.h>

// Installs the signal handlers, the first time.
void trap_prepare(MDB_env *env);

// Only code that reads the map, and takes no lock, may run in between.
void trap_set(const char *path);
void trap_clear(void);
