#include "binding/file_commit.h"

#include "embedded/source/file_source.h"

static Source *file_source(const Commit *commit, Arena *arena, const Plan *plan, SourceUse use) {
  (void)use;
  Snapshot *snapshot = commit->store;
  refuse_inherited(snapshot->store);
  return file_source_new(arena, snapshot, plan);
}

static QueryEnvironment file_environment(const Commit *commit, Call *call) {
  (void)commit;
  return environment_of(call);
}

Commit commit_of_snapshot(Snapshot *snapshot) {
  return (Commit){snapshot, &snapshot->schemas, file_environment, file_source, FOR_SHOPPERS};
}
