// A write transaction as a Lua object: the calls that fill a change set, whichever back end is to store it.
#pragma once

#include "binding/commit.h"
#include "binding/handle.h"
#include "binding/walk.h"
#include "change/import.h"

typedef struct Writing Writing;

typedef struct {
  Arena *arena;
  Walking *walking; // NULL once it is closed
} OpenWalk;

struct Writing {
  ChangeSet *changes;
  const Commit *found; // the catalog as the transaction began

  // These are NULL where Lua does the storing.
  void (*check)(const Writing *writing); // fails if it cannot go on
  void (*spill)(Writing *writing, Arena *scratch, bool all);
  void (*commit)(Writing *writing, Call *call);

  VECTOR(OpenWalk) walks;
  Import *import;
  bool holds_batch;
  bool unusable; // it was committed, or failed halfway through a batch
};

// `more` are methods besides its own.
void writing_register(lua_State *L, const Function *more);
void writing_push(Call *call, Handle *handle, Writing *writing);

// The one that a method is called on. Fails if it cannot go on.
Writing *writing_use(Call *call);

// The source that is being imported. Raises if there is none.
Import *writing_source(Call *call, const Writing *writing);

// Has the back end store the batch if that is full, or in any case with `all`.
void writing_spill(Call *call, Writing *writing, bool all);

// Spills, and pushes the method's result.
int writing_finish_call(Call *call, Writing *writing, int64_t result);
