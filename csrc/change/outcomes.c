#include "change/outcomes.h"

static Outcome outcome_of(Record current, Record imported) {
  if (!current.bytes.data) return OUTCOME_ADDED;
  bool has_other_version = imported.version && imported.version != current.version;
  return has_other_version || !text_equal(imported.bytes, current.bytes) ? OUTCOME_CHANGED : OUTCOME_UNCHANGED;
}

static void decide(ChangeSet *set, TypeChanges *type, Change *change, Record current, Record imported) {
  Outcome outcome = outcome_of(current, imported);
  change->after = outcome == OUTCOME_UNCHANGED ? current : imported;
  change->awaits_outcome = false;
  *PUSH(set->arena, type->outcomes[outcome]) = change->pk;
}

void outcome_import(ChangeSet *set, TypeChanges *type, Change *change, Record record) {
  if (change->loaded) {
    decide(set, type, change, change->after, record);
    return;
  }
  change->after = record;
  change->awaits_outcome = true;
}

void outcome_settle(ChangeSet *set, TypeChanges *type, Change *change) {
  if (change->awaits_outcome) decide(set, type, change, change->before, change->after);
}
