#include "embedded/index/known_chunks.h"

typedef struct {
  size_t size; // as it is stored; 0 if it has no checksum to be known by
  Checksum checksum;
  Chunk chunk;
} KnownChunk;

static Checksum stored_checksum(Text stored) {
  return *(const Stored64 *)(stored.data + stored.size - sizeof(Checksum));
}

const Chunk *known_chunk(KnownChunks *known, const Table *table, Entry entry) {
  Text stored = entry.unverified;
  MapEntry *place = map_number_entry(known->arena, &known->by_address, (uintptr_t)stored.data);
  if (!place->pointer) place->pointer = NEW(known->arena, KnownChunk);
  KnownChunk *kept = place->pointer;
  if (kept->size && kept->size == stored.size && kept->checksum == stored_checksum(stored)) return &kept->chunk;
  kept->size = 0;
  chunk_parse(entry_value(table, entry), &kept->chunk);
  if (table->is_format_1) return &kept->chunk;
  kept->size = stored.size;
  kept->checksum = stored_checksum(stored);
  return &kept->chunk;
}
