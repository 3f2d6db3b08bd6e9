#include "embedded/write/written_type.h"

#include "embedded/index/postings.h"
#include "embedded/index/unique.h"

void written_type_clear(WrittenType *type) {
  Key prefix = {0};
  key_add_number(&prefix, type->id, 4);
  table_delete_all(type->table, &prefix);
  type->state = (TypeState){.tree_stamp = type->commit, .facet_stamp = type->commit};
  type->contested = (Map){0};
}

static uint32_t take_row(WrittenType *type, int32_t pk) {
  TypeState *state = &type->state;
  bool has_holes = state->count++ < state->rows;
  state->keys_shuffled |= has_holes || pk < state->last_row_key;
  state->last_row_key = MAX(state->last_row_key, pk);
  if (!has_holes) return state->rows++;
  Key key;
  key_start(&key, type->id, KEY_FREE_ROW);
  Walk holes = walk_from(type->table, &key, key.size);
  if (!holes.suffix.data) fail_damaged();
  uint32_t row = (uint32_t)key_number(holes.suffix, 0, 4);
  key_add_number(&key, row, 4);
  table_delete(type->table, &key);
  return row;
}

static void free_row(WrittenType *type, uint32_t row) {
  Key key;
  key_of_number(&key, type->id, KEY_FREE_ROW, row);
  table_put(type->table, &key, TEXT(""));
  type->state.count--;
}

static Indexer indexer_of(WrittenType *type, const Schema *schema) {
  return (Indexer){type->table, type->id, schema, type->collators, false, type->arena, &type->contested};
}

void written_type_apply(WrittenType *type, Arena *scratch, const TypeChanges *changes) {
  RowChanges rows = {0};
  Arena *brief = arena_child(scratch);
  EACH(change, changes->changes) {
    uint32_t row = change->before.bytes.data ? stored_record_read(type->table, type->id, change->pk).row
                                             : take_row(type, change->pk);
    stored_record_write(type->table, brief, type->id, change->pk, (StoredRecord){row, change->after});
    arena_reset(brief);
    *PUSH(scratch, rows) = (RowChange){row, change->pk, change->before, change->after};
  }
  // Only now, so that no row changes hands within a batch.
  EACH(change, rows)
    if (!change->after.bytes.data) free_row(type, change->row);
  Indexer indexer = indexer_of(type, changes->schema);
  indexer_apply(&indexer, scratch, rows);
}

void written_type_recollate(WrittenType *type, Arena *scratch, const Schema *schema) {
  bool is_collated = false;
  EACH(attribute, schema->fields[ATTRIBUTE]) is_collated |= field_is_collated(*attribute);
  Indexer indexer = indexer_of(type, schema);
  indexer.rewrite_collation = true;
  Arena *batch = arena_child(scratch);
  for (uint32_t next = 1; is_collated;) {
    RowChanges rows = {0};
    Key from;
    key_of_number(&from, type->id, KEY_RECORD, next);
    for (Walk walk = walk_from(type->table, &from, from.size - 4); walk.suffix.data && rows.count < SPAN_ROWS;
         walk_on(&walk)) {
      StoredRecord stored = stored_record_of(text_copy(batch, walk.value));
      next = (uint32_t)key_number(walk.suffix, 0, 4) + 1;
      *PUSH(batch, rows) = (RowChange){stored.row, (int32_t)(next - 1), stored.record, stored.record};
    }
    if (!rows.count) return;
    indexer_apply(&indexer, batch, rows);
    arena_reset(batch);
  }
}

static void check_unique(WrittenType *type, Arena *scratch, const ChangeSet *set, const TypeChanges *changes) {
  Numbers keys = {0};
  EACH_ENTRY(prefix, type->contested) {
    Numbers claimants = unique_claimants(type->table, scratch, prefix->key);
    if (claimants.count > 1)
      EACH(pk, claimants) *PUSH(scratch, keys) = *pk;
  }
  numbers_make_set(&keys);
  StoredEntities suspects = {0};
  EACH(pk, keys)
    *PUSH(scratch, suspects) =
        (StoredEntity){(int32_t)*pk, stored_record_read(type->table, type->id, (int32_t)*pk).record};
  settle_unique(set, scratch, changes, &suspects);
}

void written_type_finish(WrittenType *type, Arena *scratch, ChangeSet *set, TypeChanges *changes) {
  check_unique(type, scratch, set, changes);
  Settlement settlement = settle_type(set, scratch, changes);
  EACH(pk, settlement.removed_nodes) {
    Key key;
    key_of_number(&key, type->id, KEY_NODE, (uint32_t)*pk);
    table_delete(type->table, &key);
  }
  EACH(node, settlement.nodes) node_write(type->table, scratch, type->id, node);
  EACH(use, settlement.facets) facet_use_write(type->table, scratch, type->id, use);
  if (settlement.nodes.count || settlement.removed_nodes.count) type->state.tree_stamp = type->commit;
  if (settlement.facets_regrouped) type->state.facet_stamp = type->commit;
  type->state.last_key = changes->last_key;
  state_write(type->table, scratch, type->id, &type->state);
}
