#include "query/entity_cache.h"

#include "base/tape.h"

enum { MOST_BYTES = 16 << 20 };

// A response names keys mostly in their order, so neighbours are kept together.
enum { BLOCK_KEYS = 32 };

struct CachedContent {
  EntityCache *cache;
  bool is_json;
  Map blocks; // BLOCK_KEYS texts each. One without `data` is not known, and an empty one is not written
  int32_t last_number;
  Text *last_block; // that was found, or NULL
};

bool entity_cache_is_full(const EntityCache *cache) {
  return arena_used(cache->arena) > MOST_BYTES;
}

// Bytes that are equal only for contents that write the same.
static Text content_identity(Arena *arena, bool is_json, const Content *content) {
  Buffer identity = {.arena = arena};
  bool flags[] = {is_json, content->body, content->only_localized, content->all_locales, content->with_unpublished};
  buffer_add(&identity, flags, sizeof flags);
  for (int kind = 0; kind < FIELD_KINDS; kind++) {
    FieldChoice choice = content->fields[kind];
    buffer_byte(&identity, (char)(choice.wanted | choice.all << 1 | (choice.only != NULL) << 2));
    if (choice.only) buffer_add(&identity, choice.only, content->schema->fields[kind].count * sizeof *choice.only);
  }
  EACH(locale, content->locales) buffer_sized(&identity, *locale);
  return buffer_view(&identity);
}

CachedContent *entity_cache_for(EntityCache *cache, Arena *scratch, const Output *out, const Content *content) {
  if (content->prices || content->variants || content->referenced || content->annotator) return NULL;
  Text identity = content_identity(scratch, output_is_json(out), content);
  if (entity_cache_is_full(cache)) return map_pointer(map_find(&cache->by_content, identity));
  MapEntry *entry = map_entry(cache->arena, &cache->by_content, identity);
  if (!entry->pointer)
    entry->pointer =
        arena_copy(cache->arena, &(CachedContent){cache, .is_json = output_is_json(out)}, sizeof(CachedContent));
  return entry->pointer;
}

Text cached_entity(CachedContent *cached, int32_t pk) {
  if (!cached->last_block || cached->last_number != pk / BLOCK_KEYS) {
    cached->last_number = pk / BLOCK_KEYS;
    cached->last_block = map_pointer(map_find_number(&cached->blocks, (uint64_t)cached->last_number));
    if (!cached->last_block) return (Text){0};
  }
  return cached->last_block[(uint32_t)pk % BLOCK_KEYS];
}

bool cached_entity_write(CachedContent *cached, Output *out, Text key, int32_t pk) {
  Text written = cached_entity(cached, pk);
  if (written.size && cached->is_json)
    out->json(out, key, written);
  else if (written.size)
    tape_write(out, key, (const TapeValue *)written.data);
  return written.data;
}

void cached_entity_add(CachedContent *cached, Arena *scratch, int32_t pk, const Entity *entity,
                       const Content *content) {
  if (entity_cache_is_full(cached->cache)) return;
  JsonOutput json = json_output(scratch);
  TapeOutput tape = tape_output(scratch);
  if (entity) entity_write(scratch, cached->is_json ? &json.out : &tape.out, NO_KEY, entity, content);
  Arena *arena = cached->cache->arena;
  MapEntry *block = map_number_entry(arena, &cached->blocks, (uint64_t)(pk / BLOCK_KEYS));
  if (!block->pointer) block->pointer = NEW_ARRAY(arena, Text, BLOCK_KEYS);
  ((Text *)block->pointer)[(uint32_t)pk % BLOCK_KEYS] =
      entity ? text_copy(arena, buffer_view(cached->is_json ? &json.text : &tape.bytes)) : TEXT("");
}
