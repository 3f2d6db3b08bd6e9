// Checks the documents of a view: that each has the terms of its record, and that together they match the head.
#pragma once

#include "audit/audit.h"
#include "base/collation.h"
#include "cluster/view.h"

// Start with the first two members.
typedef struct {
  Audit audit;
  Collators collators;
  size_t closed_types;
  int32_t last_pk;
} ClusterAudit;

// Waits for all that it will need, so that the calls below do not.
void cluster_audit_prepare(View *view, Arena *scratch);

// Documents come by type and key.
void cluster_audit_document(ClusterAudit *of, View *view, Arena *scratch, const Schema *schema, const Json *hit);
void cluster_audit_finish(ClusterAudit *of, View *view, Arena *scratch);
