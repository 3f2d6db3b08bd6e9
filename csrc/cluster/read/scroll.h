// Reads many entities from one snapshot, page by page, for an export or a mirror. They come by type and key.
#pragma once

#include "base/output.h"
#include "cluster/read/cluster_audit.h"

typedef enum {
  SCROLL_MADE,  // those of the view that were written after the commit `since`
  SCROLL_ENDED, // those of that commit that have been replaced or deleted in the view
  SCROLL_AUDIT, // as those made, but for an audit
} ScrollKind;

// The body of the request that opens a scroll.
Text scroll_search(View *view, Arena *arena, ScrollKind kind, int64_t since);

// Writes a reply as `{ scroll, total, entities }`. One that was made is a line of a catalog file; one that has ended
// is `{ type, pk }`. For an audit, which is given the documents, it is its key.
void scroll_write_page(View *view, Arena *arena, ScrollKind kind, ClusterAudit *audit, Text reply, Output *out);
