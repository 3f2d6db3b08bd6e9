#include "query/source.h"

#include "base/deadline.h"
#include "base/limits.h"
#include "model/publishing.h"
#include "model/variants.h"
#include "query/related.h"

Scope *scope_narrow(Arena *arena, Scope *parent, const Filter *filter) {
  assert(filter->kind != FILTER_FACET && !filter->havings.count && !filter->tree); // it has been resolved
  deadline_spend(WORK_OF_A_STEP);
  if (parent && filter_is_everything(filter)) return parent;
  Scope *scope = NEW(arena, Scope);
  *scope = (Scope){.parent = parent, .filter = filter};
  return scope;
}

const Filter *filter_in_stock(Arena *arena, const Schema *schema) {
  static const Test IS_TRUE = {.kind = TEST_INTERVAL, .interval = {true, true}};
  const Field *stock = schema_stock(schema);
  if (!stock || !stock->filterable) return NULL;
  return arena_copy(arena, &(Filter){FILTER_ATTRIBUTE, .attribute = stock, .test = &IS_TRUE}, sizeof(Filter));
}

static const Entity *decode(Source *source, const Schema *schema, int32_t pk, EntityParts parts) {
  return record_decode(source->arena, schema, pk, source->record(source, schema, pk), parts);
}

const Entity *source_find_entity(Source *source, const Schema *schema, int32_t pk, EntityParts parts) {
  if (source->plan->with_unpublished) return decode(source, schema, pk, parts);
  const Entity *entity = decode(source, schema, pk, parts | publishing_parts(schema));
  return entity && entity_is_published(entity) ? entity : NULL;
}

const Entity *source_entity(Source *source, const Schema *schema, int32_t pk, EntityParts parts) {
  const Entity *entity = decode(source, schema, pk, parts);
  if (!entity && !source->rehearsing) fail_damaged();
  return entity;
}

typedef struct {
  Referents referents;
  Source *source;
  int depth; // how many references lead to what it writes
} SourceReferents;

static EntityReferences choose_referents(const Referents *referents, const Related *related, EntityReferences all) {
  const Source *source = ((const SourceReferents *)referents)->source;
  return related_choose(source->arena, source->found, related, all);
}

static const Entity *find_referent(const Referents *referents, const Schema *schema, int32_t pk) {
  return source_find_entity(((const SourceReferents *)referents)->source, schema, pk, ALL_PARTS);
}

static size_t checked_size(const Output *out) {
  size_t size = out->size(out);
  if (size > MAX_RESPONSE_BYTES)
    fail(LIMIT, "a response may take %d MiB at most; ask for a smaller page or less content, or walk it with each",
         MAX_RESPONSE_BYTES >> 20);
  return size;
}

static void write_card(const SourceReferents *referents, Output *out, Text key, const Card *card,
                       const Content *content) {
  size_t before = checked_size(out);
  card_write(&referents->referents, referents->source->arena, out, key, card, content);
  deadline_spend(WORK_OF_A_STEP + out->size(out) - before);
}

CachedContent *source_cached_content(Source *source, const Output *out, const Content *content) {
  CachedContents *cached = &source->cached;
  if (content == cached->last_content || !source->cache) return cached->last;
  size_t known = cached->all.count;
  MapEntry *entry = map_number_entry(source->arena, &cached->all, (uintptr_t)content);
  if (cached->all.count > known)
    entry->pointer = entity_cache_for(source->cache(source, content->schema), source->arena, out, content);
  cached->last_content = content;
  return cached->last = entry->pointer;
}

static void write_referent(const Referents *referents, Output *out, Text key, int32_t pk, const Content *content) {
  SourceReferents further = *(const SourceReferents *)referents;
  Source *source = further.source;
  if (!content || !pk) return;
  // Past the first level, the response can grow exponentially.
  if (further.depth++ > 1 && ++source->nested_entities > MAX_NESTED_ENTITIES)
    fail(LIMIT, "nested references() may fetch %d entities at most", MAX_NESTED_ENTITIES);
  CachedContent *cached = source_cached_content(source, out, content);
  size_t before = checked_size(out);
  if (cached && cached_entity_write(cached, out, key, pk)) {
    deadline_spend(out->size(out) - before);
    return;
  }
  const Entity *entity = source_find_entity(source, content->schema, pk, content_parts(content));
  if (cached && (entity || !source->rehearsing)) cached_entity_add(cached, source->arena, pk, entity, content);
  if (entity) write_card(&further, out, key, &(Card){.entity = entity}, content);
}

void source_write_record(Source *source, Output *out, Scope *scope, int32_t pk) {
  const Schema *schema = source->plan->schema;
  const Content *content = &source->plan->content;
  if (!content->body) {
    checked_size(out);
    entity_write_key(out, schema, pk);
    deadline_spend(WORK_OF_A_STEP);
    return;
  }
  const Entity *entity = source_entity(source, schema, pk, content_parts(content));
  if (!entity) return;
  const uint64_t *matching = content_needs_matches(content, entity) ? source->variants(source, scope, entity) : NULL;
  SourceReferents referents = {{choose_referents, write_referent, find_referent}, source, 1};
  write_card(&referents, out, NO_KEY, &(Card){entity, .matching = matching}, content);
}

void source_write_page(Source *source, Output *out, Scope *scope, const Page *page) {
  const Content *content = &source->plan->content;
  const Card *cards = source->cards && content->body && page->keys.count ? source->cards(source, scope, page) : NULL;
  SourceReferents referents = {{choose_referents, write_referent, find_referent}, source, 1};
  for (size_t i = 0; i < page->keys.count; i++) {
    if (cards && cards[i].entity)
      write_card(&referents, out, NO_KEY, &cards[i], content);
    else
      source_write_record(source, out, scope, (int32_t)page->keys.items[i]);
  }
}

void source_write_referenced(Source *source, Output *out, Text key, int32_t pk, const Content *content) {
  SourceReferents referents = {{choose_referents, write_referent, find_referent}, source, 0};
  write_referent(&referents.referents, out, key, pk, content);
}
