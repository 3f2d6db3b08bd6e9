// Checks every index of a catalog file against its records.
#pragma once

#include "audit/audit.h"
#include "embedded/read/snapshot.h"

void file_audit(Audit *audit, Snapshot *snapshot);
