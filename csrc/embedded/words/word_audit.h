// Checks a file's search index against its records (audit/audit.h).
#pragma once

#include "audit/audit.h"
#include "embedded/read/snapshot.h"

void words_audit(Audit *audit, Snapshot *snapshot, StoredType *type);
