#include "embedded/write/written_type.h"

#include "embedded/index/indexer.h"
#include "embedded/words/word_indexer.h"
#include "embedded/write/placement.h"
#include "model/variants.h"

void written_type_clear(WrittenType *type) {
  Key prefix = {0};
  key_add_number(&prefix, type->id, 4);
  table_delete_all(type->table, &prefix);
  key_start(&prefix, type->id, KEY_TERM);
  table_delete_all(type->table, &prefix);
  type->state = (TypeState){.tree_stamp = type->commit, .facet_stamp = type->commit};
  type->changed.count = type->unique_edits.count = 0;
}

void written_type_reindex(WrittenType *type) {
  static const KeyKind indexes[] = {KEY_ROWS, KEY_COLUMN, KEY_POSTING, KEY_TERM};
  Key prefix;
  for (size_t i = 0; i < COUNT_OF(indexes); i++) {
    key_start(&prefix, type->id, indexes[i]);
    table_delete_all(type->table, &prefix);
  }
  fences_write(type->table, type->arena, type->id, &(Fences){0});
  TypeState former = type->state;
  type->state =
      (TypeState){.last_key = former.last_key, .tree_stamp = former.tree_stamp, .facet_stamp = former.facet_stamp};
  type->is_touched = true;
  type->changed.count = 0;
  key_start(&prefix, type->id, KEY_RECORD);
  EACH_KEY(walk, type->table, &prefix) *PUSH(type->arena, type->changed) = (int64_t)key_number(walk.suffix, 0, 4);
}

void written_type_apply(WrittenType *type, Arena *scratch, const TypeChanges *changes) {
  Arena *brief = arena_child(scratch);
  EACH(change, changes->changes) {
    stored_record_write(type->table, brief, type->id, change->pk, change->after);
    *PUSH(type->arena, type->changed) = change->pk;
    const Entity *before = record_decode(brief, changes->schema, change->pk, change->before, UNIQUE_PARTS);
    const Entity *after = record_decode(brief, changes->schema, change->pk, change->after, UNIQUE_PARTS);
    unique_note(&type->unique_edits, type->unique_arena, brief, before, after);
    arena_reset(brief);
  }
}

static void check_unique(WrittenType *type, Arena *scratch, const ChangeSet *set, const TypeChanges *changes) {
  Numbers keys = unique_apply(type->table, scratch, type->id, &type->unique_edits);
  type->unique_edits = (UniqueEdits){0};
  arena_free(type->unique_arena);
  StoredEntities suspects = {0};
  EACH(pk, keys)
    *PUSH(scratch, suspects) = (StoredEntity){(int32_t)*pk, stored_record_read(type->table, type->id, (int32_t)*pk)};
  settle_unique(set, scratch, changes, &suspects);
}

void written_type_settle(WrittenType *type, Arena *scratch, ChangeSet *set, TypeChanges *changes) {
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
  type->is_touched = true;
}

void written_type_index(WrittenType *type, Arena *scratch, const Schema *schema, const Field *home, const Tree *tree) {
  uint32_t wanted = home ? home->id + 1U : 0;
  if (type->changed.count) {
    if (type->state.home != wanted && type->state.rows) written_type_reindex(type);
    type->state.home = wanted;
    type->state.entity_stamp = type->commit;
    numbers_make_set(&type->changed);
    Moves moves = place_rows(&(Placement){type->before, type->table, type->id, schema, &type->state, tree}, scratch,
                             &type->changed);
    row_directory_update(type->table, scratch, type->id, &moves);
    Indexer indexer = {type->before, type->table, type->id, schema, type->collators};
    indexer_apply(&indexer, scratch, &moves);
    if (schema_is_searchable(schema)) words_apply(&indexer, scratch, &moves, type->commit);
  }
  state_write(type->table, scratch, type->id, &type->state);
}
