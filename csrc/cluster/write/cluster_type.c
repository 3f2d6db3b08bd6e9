#include "cluster/write/cluster_type.h"

#include "change/type_changes.h"
#include "cluster/document/terms.h"
#include "model/variants.h"

// With the batches that were sent.
static Lookup current(const WrittenClusterType *type, Arena *arena) {
  return (Lookup){type->view, arena, &type->next, type->has_sent ? type->number : type->view->commit};
}

Text cluster_type_swap_document(WrittenClusterType *type, int32_t pk, Text id) {
  Arena *arena = type->view->arena;
  MapEntry *entry = map_number_entry(arena, &type->documents, (uint64_t)pk);
  const char *former = entry->pointer;
  entry->pointer = id.data ? (void *)text_format(arena, "%.*s", (int)id.size, id.data) : NULL;
  return former ? text_of(former) : (Text){0};
}

void cluster_type_read(WrittenClusterType *type, Arena *arena, StoredEntities *entities) {
  Numbers keys = {0};
  EACH(entity, *entities)
    if (type->stored ? entity->pk <= type->stored->last_key || map_find_number(&type->documents, (uint64_t)entity->pk)
                     : map_find_number(&type->documents, (uint64_t)entity->pk) != NULL)
      *PUSH(arena, keys) = entity->pk;
  Hits hits = lookup_hits(current(type, arena), "pk", &keys);
  exchange_wait(&type->view->exchange);
  Map found = {0};
  EACH(hit, hits) {
    cluster_type_swap_document(type, hit->pk, hit->id);
    map_number_entry(arena, &found, (uint64_t)hit->pk)->pointer = hit;
  }
  EACH(entity, *entities) {
    const Hit *hit = map_pointer(map_find_number(&found, (uint64_t)entity->pk));
    entity->record = hit ? hit->record : (Record){0};
  }
}

StoredEntities cluster_type_read_all(WrittenClusterType *type, Arena *arena) {
  StoredEntities all = {0};
  Hits hits = type->next.count ? lookup_all(current(type, arena)) : (Hits){0};
  EACH(hit, hits) {
    cluster_type_swap_document(type, hit->pk, hit->id);
    *PUSH(arena, all) = (StoredEntity){hit->pk, hit->record};
  }
  return all;
}

NodeList cluster_type_nodes(WrittenClusterType *type, Arena *arena) {
  NodeList nodes = {0};
  if (!type->stored) return nodes;
  const Tree *tree = view_tree(type->view, arena, type->stored);
  for (size_t i = 0; i < tree->nodes.count; i++) *PUSH(arena, nodes) = tree->nodes.items[tree->by_key[i]];
  return nodes;
}

// Uses are not stored, as they would change with every commit: the cluster counts them.
void cluster_type_facets(WrittenClusterType *type, FacetUses *facets) {
  enum { MAX_LISTED = 10000 };
  if (!type->stored) return;
  Arena *arena = type->view->exchange.arena;
  Map wanted = {0};
  Numbers targets = {0};
  EACH(use, *facets) {
    int64_t target = target_number(&(Field){.id = use->reference}, use->pk);
    *PUSH(arena, targets) = target;
    map_number_entry(arena, &wanted, (uint64_t)target)->pointer = use;
  }
  Buffer query = {.arena = arena};
  dsl(&query, "{'bool':{'filter':[");
  view_write_visible(type->view, &query, type->stored, type->view->commit);
  if (targets.count <= MAX_LISTED)
    dsl(&query, "{'bool':{'should':[{'terms':{'targets':%n}},{'term':{'marks':%t}}]}}", &targets, HIDDEN_FACET_MARK);
  dsl(&query, "]}}");
  Buckets buckets = lookup_named_facets(type->view, arena, type->stored, buffer_view(&query));
  EACH(bucket, buckets) {
    Field reference = {.id = (uint16_t)take_decimal(&bucket->term)};
    FacetUse *use =
        map_pointer(map_find_number(&wanted, (uint64_t)target_number(&reference, take_decimal(&bucket->term))));
    if (!use) continue;
    use->group = (int32_t)take_decimal(&bucket->term);
    use->uses += bucket->count;
  }
}

static Numbers hashes_of(Arena *arena, const Schema *schema, int32_t pk, Record record) {
  const Entity *entity = record_decode(arena, schema, pk, record, UNIQUE_PARTS);
  return entity ? unique_hashes(arena, entity) : (Numbers){0};
}

static void claim(WrittenClusterType *type, int64_t hash, int32_t pk) {
  Arena *arena = type->view->arena;
  MapEntry *first = map_number_entry(arena, &type->claims, (uint64_t)hash);
  if (!first->number) first->number = (size_t)pk;
  if (first->number == (size_t)pk) return;
  *PUSH(arena, type->suspects) = pk;
  *PUSH(arena, type->suspects) = (int64_t)first->number;
}

void cluster_type_find_suspects(WrittenClusterType *type, Arena *scratch, const TypeChanges *changes) {
  Numbers gained = {0};
  Arena *brief = arena_child(scratch);
  EACH(change, changes->changes) {
    Numbers before = hashes_of(brief, changes->schema, change->pk, change->before);
    Numbers after = hashes_of(brief, changes->schema, change->pk, change->after);
    EACH(hash, after)
      if (!numbers_have(&before, *hash)) {
        claim(type, *hash, change->pk);
        *PUSH(scratch, gained) = *hash;
      }
    arena_reset(brief);
  }
  if (!type->stored) return;
  Hits holders = lookup_hits((Lookup){type->view, scratch, type->stored, type->view->commit}, "marks", &gained);
  exchange_wait(&type->view->exchange);
  EACH(holder, holders) {
    Numbers hashes = hashes_of(scratch, changes->schema, holder->pk, holder->record);
    EACH(hash, hashes) claim(type, *hash, holder->pk);
  }
}

void cluster_type_check_suspects(WrittenClusterType *type, Arena *scratch, ChangeSet *set, TypeChanges *changes) {
  numbers_make_set(&type->suspects);
  type_load(set, changes, &type->suspects);
  StoredEntities suspects = {0};
  EACH(pk, type->suspects) {
    Record record = type_change(set, changes, (int32_t)*pk)->after;
    if (record.bytes.data) *PUSH(scratch, suspects) = (StoredEntity){(int32_t)*pk, record};
  }
  settle_unique(set, scratch, changes, &suspects);
}
