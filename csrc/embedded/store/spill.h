// LMDB keeps the pages that a transaction changes in memory. It *spills* some, that is, writes them to their places in
// the file, where no commit names them yet, only once it has 131,071. That is 512 MB or more, and it has no setting.
//
// But it also spills before it puts a value that would not fit beside them, and only then finds that the key is the
// name of a database, which it refuses to overwrite. So such a put spills all, and changes nothing. The transaction
// stays one, and it is LMDB that keeps it atomic.
#pragma once

#include "embedded/store/write_guard.h"

#include <lmdb.h>

enum { SPILL_DATABASES = 1 }; // that the environment must have room for

// An estimate of the changed pages. Start with zeros.
typedef struct {
  size_t bytes, spilled_bytes;
  uintptr_t last_place;
} DirtyPages;

// Notes a change of so many bytes, at that address. True if it is time to spill.
bool dirty_pages_add(DirtyPages *dirty, const void *place, size_t size);

// Gives LMDB's status. Whatever the transaction has returned is no longer valid.
int spill_pages(MDB_txn *txn, WriteGuard *guard, DirtyPages *dirty);

// Cuts off what follows the last commit's pages: the spills of a transaction that failed. The write lock is held.
void spill_trim(MDB_env *env);

// Of the last commit's pages.
size_t committed_size(MDB_env *env);
