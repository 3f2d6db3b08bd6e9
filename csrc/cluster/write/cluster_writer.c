#include "cluster/write/cluster_writer.h"

#include "analysis/language.h"
#include "change/type_changes.h"
#include "cluster/document/document.h"
#include "cluster/write/cluster_type.h"

#include <inttypes.h>

enum { BATCH_ENTITIES = 2000, BATCH_BYTES = 8 << 20 };

// What is to be sent. It outlasts a call that waits.
typedef struct {
  bool is_filled;
  Texts made, documents, ended;
} Batch;

struct ClusterWriter {
  Base base;
  View *view;
  int64_t number;
  ChangeSet *changes;
  Collators collators;
  Map types; // WrittenClusterType by name
  Arena *batch_arena;
  Batch batch;
  int64_t ids; // given out so far
  bool changed, schemas_changed, dropped;
};

static Text new_id(ClusterWriter *writer, Arena *arena) {
  return text_of(text_format(arena, "%" PRId64 "-%" PRId64, writer->number, ++writer->ids));
}

static WrittenClusterType *written_type(ClusterWriter *writer, Text name) {
  View *view = writer->view;
  MapEntry *entry = map_entry(view->arena, &writer->types, name);
  if (entry->pointer) return entry->pointer;
  WrittenClusterType *type = NEW(view->arena, WrittenClusterType);
  *type = (WrittenClusterType){view, state_find(&view->state, name), {.name = entry->key}, .number = writer->number};
  if (type->stored) type->next = *type->stored;
  return entry->pointer = type;
}

static int32_t base_last_key(Base *base, Text name) {
  return (int32_t)written_type((ClusterWriter *)base, name)->next.last_key;
}

static void base_read(Base *base, Arena *arena, Text name, StoredEntities *entities) {
  cluster_type_read(written_type((ClusterWriter *)base, name), arena, entities);
}

static StoredEntities base_read_all(Base *base, Arena *arena, Text name) {
  return cluster_type_read_all(written_type((ClusterWriter *)base, name), arena);
}

static NodeList base_nodes(Base *base, Arena *arena, Text name) {
  return cluster_type_nodes(written_type((ClusterWriter *)base, name), arena);
}

static void base_facets(Base *base, Text name, FacetUses *facets) {
  cluster_type_facets(written_type((ClusterWriter *)base, name), facets);
}

ClusterWriter *cluster_writer_new(View *view, int64_t number) {
  Base base = {view_schemas(view), base_last_key,        base_read,   base_read_all, base_nodes,
               base_facets,        view->state.versions, view->commit};
  ClusterWriter *writer = NEW(view->arena, ClusterWriter);
  *writer = (ClusterWriter){.base = base, .view = view, .number = number, .collators = {.arena = view->arena}};
  writer->batch_arena = arena_child(view->arena);
  writer->changes = changes_new(view->arena, &writer->base);
  return writer;
}

ChangeSet *cluster_writer_changes(ClusterWriter *writer) {
  return writer->changes;
}

bool cluster_writer_is_full(const ClusterWriter *writer) {
  return writer->changes->batch_entities >= BATCH_ENTITIES || writer->changes->batch_bytes >= BATCH_BYTES;
}

static bool has_collated(const Fields *attributes) {
  EACH(attribute, *attributes)
    if (field_is_collated(*attribute)) return true;
  return false;
}

// Sort keys of two ICU versions do not compare, nor do search terms.
static bool is_outdated(const ClusterType *type, const Schema *schema) {
  if (type->analysis && type->analysis != analysis_version()) return true;
  if (type->collation == collation_version()) return false;
  bool is_collated = has_collated(&schema->fields[ATTRIBUTE]);
  EACH(reference, schema->fields[REFERENCE]) is_collated |= has_collated(&(*reference)->attributes);
  return is_collated;
}

static void renew_if_outdated(ClusterWriter *writer, Arena *scratch, WrittenClusterType *type, TypeChanges *changes) {
  if (changes->cleared || !is_outdated(&type->next, changes->schema)) return;
  type_load_all(writer->changes, changes);
  type_clear(changes);
  if (changes->schema->hierarchy) type_note_all_nodes(writer->changes, scratch, changes);
}

// The store forgets a type by giving it a new id.
static void clear_type(ClusterWriter *writer, WrittenClusterType *type, TypeChanges *changes) {
  writer->dropped |= type->next.count || type->stored || type->has_sent;
  writer->changed = true;
  ClusterType next = {changes->name, new_id(writer, writer->view->arena), .facet_stamp = writer->number,
                      .entity_stamp = writer->number, .collation = collation_version()};
  *type = (WrittenClusterType){writer->view, NULL, next, .number = writer->number};
  changes->cleared = false;
}

// All that waits, in a form that can be run again.
static void prepare_batch(ClusterWriter *writer, Arena *scratch, bool last) {
  ChangeSet *set = writer->changes;
  EACH(item, set->types) {
    TypeChanges *changes = *item;
    WrittenClusterType *type = written_type(writer, changes->name);
    if (changes->schema && changes->changes.count) renew_if_outdated(writer, scratch, type, changes);
    if (changes->cleared) clear_type(writer, type, changes);
    if (!changes->schema) continue;
    settle_load(set, scratch, changes);
    cluster_type_find_suspects(type, scratch, changes);
    if (last) cluster_type_check_suspects(type, scratch, set, changes);
  }
}

static void add_change(ClusterWriter *writer, Arena *scratch, WrittenClusterType *type, const Schema *schema,
                       const Change *change) {
  Arena *arena = writer->batch_arena;
  const Entity *entity = record_decode(scratch, schema, change->pk, change->after, ALL_PARTS);
  Text id = entity ? new_id(writer, arena) : (Text){0}, former = cluster_type_swap_document(type, change->pk, id);
  if (former.data) *PUSH(arena, writer->batch.ended) = former;
  type->next.count += (entity != NULL) - (former.data != NULL);
  type->has_sent = writer->changed = true;
  if (!entity) return;
  type->next.wide_prices |= has_wide_prices(entity);
  type->next.has_variants |= entity->variants.count > 0;
  Text document =
      text_copy(arena, document_of(scratch, &writer->collators, &type->next, entity, change->after, writer->number));
  *PUSH(arena, writer->batch.made) = id;
  *PUSH(arena, writer->batch.documents) = document;
}

static void fill_batch(ClusterWriter *writer, Arena *scratch) {
  ChangeSet *set = writer->changes;
  settle_batch(set, scratch);
  Arena *brief = arena_child(scratch);
  EACH(item, set->types) {
    const TypeChanges *changes = *item;
    WrittenClusterType *type = written_type(writer, changes->name);
    writer->schemas_changed |= changes->schema_changed;
    if (changes->changes.count) type->next.entity_stamp = writer->number;
    if (changes->changes.count && schema_is_searchable(changes->schema)) type->next.analysis = analysis_version();
    EACH(change, changes->changes) {
      add_change(writer, brief, type, changes->schema, change);
      arena_reset(brief);
    }
  }
  settle_applied(set);
  writer->batch.is_filled = true;
}

static int node_order(const void *a, const void *b) {
  return COMPARE(((const NodeFacts *)a)->pk, ((const NodeFacts *)b)->pk);
}

static Text settled_tree(WrittenClusterType *type, Arena *scratch, Settlement *settlement) {
  Numbers replaced = settlement->removed_nodes;
  NodeList nodes = settlement->nodes, stored = cluster_type_nodes(type, scratch);
  EACH(node, nodes) *PUSH(scratch, replaced) = node->pk;
  numbers_make_set(&replaced);
  EACH(node, stored)
    if (!numbers_have(&replaced, node->pk)) *PUSH(scratch, nodes) = *node;
  SORT(nodes, node_order);
  return tree_blob_encode(scratch, &nodes);
}

// Returns the new state, and the ids and texts of its new blobs by turns.
static State finish(ClusterWriter *writer, Arena *scratch, Texts *blobs) {
  ChangeSet *set = writer->changes;
  EACH(item, set->types) {
    WrittenClusterType *type = written_type(writer, (*item)->name);
    if (!(*item)->schema) continue;
    Settlement settlement = settle_type(set, scratch, *item);
    writer->changed |= type->next.last_key != (*item)->last_key;
    type->next.last_key = (*item)->last_key;
    if (settlement.facets_regrouped) type->next.facet_stamp = writer->number;
    if (!settlement.nodes.count && !settlement.removed_nodes.count) continue;
    type->next.tree_stamp = writer->number;
    Text id = tree_blob_id(scratch, &type->next), tree = settled_tree(type, scratch, &settlement);
    *PUSH(scratch, *blobs) = id;
    *PUSH(scratch, *blobs) = tree;
  }
  State state = {.schema_stamp = writer->schemas_changed ? writer->number : writer->view->state.schema_stamp};
  set->versions.commit = writer->number;
  state.versions = versions_encode(scratch, &set->versions);
  EACH(schema, set->schemas) {
    const WrittenClusterType *type = written_type(writer, (*schema)->name);
    *PUSH(scratch, state.types) = type->next;
  }
  if (writer->schemas_changed) {
    Text id = schemas_blob_id(scratch, writer->number), schemas = schemas_blob_encode(scratch, &set->schemas);
    *PUSH(scratch, *blobs) = id;
    *PUSH(scratch, *blobs) = schemas;
  }
  return state;
}

static void write_texts(Output *out, Text key, const Texts *texts) {
  open_array(out, key, texts->count);
  EACH(text, *texts) out->string(out, NO_KEY, *text);
  close_array(out);
}

static void write_ending(const ClusterWriter *writer, Arena *scratch, const State *state, const Texts *blobs,
                         Output *out) {
  open_object(out, TEXT("blobs"));
  for (size_t i = 0; i < blobs->count; i += 2) out->string(out, blobs->items[i], blobs->items[i + 1]);
  close_object(out);
  out->string(out, TEXT("state"), state_encode(scratch, state));
  open_array(out, TEXT("types"), state->types.count);
  EACH(type, state->types) out->string(out, NO_KEY, type->id);
  close_array(out);
  open_array(out, TEXT("kept_blobs"), 1);
  out->string(out, NO_KEY, schemas_blob_id(scratch, state->schema_stamp));
  EACH(type, state->types)
    if (type->tree_stamp) out->string(out, NO_KEY, tree_blob_id(scratch, type));
  close_array(out);
  out->boolean(out, TEXT("changed"), writer->changed || writer->schemas_changed);
  out->boolean(out, TEXT("dropped"), writer->dropped);
}

static void hand_over_batch(ClusterWriter *writer, Output *out) {
  write_texts(out, TEXT("made"), &writer->batch.made);
  write_texts(out, TEXT("documents"), &writer->batch.documents);
  write_texts(out, TEXT("ended"), &writer->batch.ended);
  writer->batch = (Batch){0};
  arena_reset(writer->batch_arena);
}

void cluster_writer_take_batch(ClusterWriter *writer, Arena *scratch, bool last, Output *out) {
  if (!writer->batch.is_filled) {
    prepare_batch(writer, scratch, last);
    fill_batch(writer, scratch);
  }
  Texts blobs = {0};
  State state = last ? finish(writer, scratch, &blobs) : (State){0};
  open_object(out, NO_KEY);
  hand_over_batch(writer, out);
  if (last) write_ending(writer, scratch, &state, &blobs, out);
  close_object(out);
}
