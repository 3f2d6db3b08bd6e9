#include "binding/file.h"
#include "binding/writing.h"
#include "embedded/write/writer.h"

typedef struct {
  Writing writing;
  Writer *writer;
  Commit found;
} FileWriting;

static void check(const Writing *writing) {
  refuse_inherited(writer_snapshot(((const FileWriting *)writing)->writer)->store);
}

static void spill(Writing *writing, Arena *scratch, bool all) {
  writer_spill(((FileWriting *)writing)->writer, scratch, all);
}

// A follower gives its note and its cluster's token.
static void commit(Writing *writing, Call *call) {
  Writer *writer = ((FileWriting *)writing)->writer;
  lua_State *L = call->L;
  if (lua_isstring(L, 2))
    writer_note_upstream(writer, check_text(L, 2), lua_isstring(L, 3) ? check_text(L, 3) : (Text){0});
  writer_commit(writer, call->arena);
}

// The call's second argument is `replaces_older`.
int writer_push(Call *call, Store *store) {
  Handle *handle = handle_new(call);
  Writer *writer = writer_try_begin(&handle->arena, store, lua_toboolean(call->L, 2));
  if (!writer) {
    lua_pushboolean(call->L, false);
    return 1;
  }
  FileWriting *file = NEW(&handle->arena, FileWriting);
  *file = (FileWriting){{writer_changes(writer), &file->found, .check = check, .spill = spill, .commit = commit},
                        writer,
                        commit_of_snapshot(writer_snapshot(writer))};
  writing_push(call, handle, &file->writing);
  return 1;
}
