#include "answer/deletion.h"

#include "answer/resolution.h"
#include "model/spread.h"

static bool matches_whole(Source *source, Scope *scope, const Entity *entity) {
  const uint64_t *matching = entity->variants.count ? source->variants(source, scope, entity) : NULL;
  for (size_t word = 0; matching && word < entity_variant_words(entity); word++)
    if (~matching[word] & entity_variant_word(entity, word)) return false;
  return true;
}

Numbers deletion_keys(Source *source) {
  const Plan *plan = source->plan;
  Resolution resolution = resolve_plan(source);
  Scope *scope = scope_narrow(source->arena, NULL, resolution_filter(source->arena, &resolution, resolution.fixed));
  Numbers keys = source->page(source, scope, &resolution.order).keys;
  if (!plan->content.variants) return keys;
  Arena *brief = arena_child(source->arena);
  EACH(key, keys) {
    int32_t pk = (int32_t)*key;
    const Entity *entity =
        record_decode(brief, plan->schema, pk, source->record(source, plan->schema, pk), PART_VARIANTS);
    if (entity && !matches_whole(source, scope, entity))
      query_reject(plan->query, &plan->query->root,
                   "%.*s %d matches by only some of its variants, and delete_where would delete all of them; write "
                   "anyVariant(filter) if one is enough, or not(anyVariant(not(filter))) if all must match",
                   SHOW(plan->schema->name), pk);
    arena_reset(brief);
  }
  return keys;
}
