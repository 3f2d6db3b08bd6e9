// One commit of a catalog on a cluster. A function that needs what is not at hand fails with PENDING (exchange.h).
#pragma once

#include "cluster/cache.h"
#include "cluster/dsl.h"
#include "cluster/exchange.h"
#include "cluster/state.h"

typedef struct {
  Arena *arena;
  Cache *cache;
  Exchange exchange;
  int64_t commit;
  Numbers aborted; // the commit numbers whose documents and stamps mean nothing
  State state;
  Text scripts;       // what the ids of the stored scripts begin with
  bool takes_bitmaps; // the server does, in a terms query on an integer field
  uint64_t token;     // as a Source's `commit_token`
  const Schemas *schemas;
} View;

const Schemas *view_schemas(View *view);
const ClusterType *view_type(const View *view, const Schema *schema);

// It lasts until `holder` is reset.
const Tree *view_tree(View *view, Arena *holder, const ClusterType *type);

// The clause that a document meets if it is an entity of the type (or of any, given NULL) as of that commit.
void view_write_visible(const View *view, Buffer *out, const ClusterType *type, int64_t commit);

// Opens `{"id": …, "params": {`.
void view_open_script(const View *view, Buffer *out, const char *name);
