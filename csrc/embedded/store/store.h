// An open catalog file under one of its names. All handles to that share a Store.
#pragma once

#include "embedded/store/waiting_line.h"

typedef struct Store Store;

// Fails with NOT_FOUND, INVALID_FILE, UNSUPPORTED_FORMAT or STORAGE, and then leaves the file as it was.
Store *store_open(const char *path, bool create);

// A new catalog at `path`, whose files are at once removed: it lasts until it is released, and is never flushed.
Store *store_open_temporary(const char *path);

// Each open and retain is paired with a release.
void store_retain(Store *store);
void store_release(Store *store);

// It was opened before a fork. LMDB forbids using or closing it and its tables: open the path again.
bool store_is_inherited(const Store *store);

// Its path now names another file. Fails if the file has been cut short.
bool store_is_replaced(Store *store);

// Others used the file with another lock file when it was opened. To write, open the path again.
bool store_lacks_lock_file(const Store *store);

const char *store_path(const Store *store); // absolute, with links resolved
int64_t store_size(const Store *store);

// Each call that reads begins with one of these, for the sake of guests (environment.h). The first keeps the latest
// commit and all later ones whole until the arena is reset. The second keeps an earlier one, or fails.
void store_hold_latest(Arena *arena, Store *store);
void store_hold(Arena *arena, Store *store, size_t txn_id);

// What is wrong with its pages and checksums (page_scan.h). A commit is being read meanwhile, which keeps them in
// place.
Texts store_scan(Arena *arena, Store *store);

void store_begin_reading(Store *store, Table *table);

WaitingPlace *store_join_line(Arena *arena, Store *store);

// False if another process or transaction holds the write lock.
bool store_try_lock(Store *store);
void store_unlock(Store *store);
void store_begin_writing(Arena *arena, Store *store, Table *table); // under the lock

// A few things that are costly to make wait here between uses, and are destroyed with the store.
typedef struct Spare {
  struct Spare *next;
  void (*destroy)(struct Spare *spare);
} Spare;

Spare *store_take_spare(Store *store); // NULL if there is none
void store_give_spare(Store *store, Spare *spare);

// Removes a catalog and its lock file. False if a writer holds it.
bool store_drop(const char *path);

// Whether the path names a catalog, or some other LMDB database.
bool store_exists(const char *path);
