#include "embedded/index/known_chunks.h"

typedef struct {
  Text stored; // empty unless `chunk` was parsed from it
  Checksum checksum;
  Chunk chunk;
} KnownChunk;

static Checksum stored_checksum(Text stored) {
  return *(const Stored64 *)(stored.data + stored.size - sizeof(Checksum));
}

static bool is_still(const KnownChunk *kept, Text stored) {
  return kept->stored.size && kept->stored.data == stored.data && kept->stored.size == stored.size &&
         kept->checksum == stored_checksum(stored);
}

const Chunk *known_chunk(KnownChunks *known, const Table *table, Entry entry) {
  MapEntry *place = map_entry(known->arena, &known->by_key, entry.key);
  if (!place->pointer) place->pointer = NEW(known->arena, KnownChunk);
  KnownChunk *kept = place->pointer;
  if (is_still(kept, entry.unverified)) return &kept->chunk;
  kept->stored = (Text){0};
  chunk_parse(entry_value(table, entry), &kept->chunk);
  kept->stored = entry.unverified;
  kept->checksum = stored_checksum(entry.unverified);
  return &kept->chunk;
}
