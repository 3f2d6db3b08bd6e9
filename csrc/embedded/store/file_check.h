// Refuses the files that LMDB would change or fault on.
#pragma once

#include <lmdb.h>
#include <stdbool.h>

// Whether an open file begins as LMDB's do.
bool file_is_lmdb(int descriptor);

// Fails with INVALID_FILE unless it does, and with STORAGE if it would open at another commit than its last.
void file_check_beginning(int descriptor, const char *path);

// Fails with INVALID_FILE if pages that the last commit uses are missing.
void file_check_length(MDB_env *env, const char *path);
