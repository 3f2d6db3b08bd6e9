#include "change/versions.h"

#include "base/buffer.h"

enum { MOST_RANGES = 256 };

// The narrowest gap that is left once there are few enough.
static int64_t narrowest_kept_gap(Arena *scratch, const KeyRanges *ranges) {
  if (ranges->count <= MOST_RANGES) return 0;
  Numbers gaps = {0};
  for (size_t i = 1; i < ranges->count; i++) *PUSH(scratch, gaps) = ranges->items[i].low - ranges->items[i - 1].high;
  numbers_sort(scratch, &gaps);
  return gaps.items[gaps.count - MOST_RANGES] + 1;
}

static void append(Arena *arena, KeyRanges *ranges, Interval next, int64_t narrowest_gap) {
  Interval *last = ranges->count ? &ranges->items[ranges->count - 1] : NULL;
  if (last && next.low - last->high < MAX(narrowest_gap, 2))
    last->high = MAX(last->high, next.high);
  else
    *PUSH(arena, *ranges) = next;
}

static void unite(Arena *arena, KeyRanges *ranges, Arena *scratch, const KeyRanges *added) {
  KeyRanges both = {0};
  for (size_t i = 0, j = 0; i < ranges->count || j < added->count;) {
    bool is_own = j == added->count || (i < ranges->count && ranges->items[i].low < added->items[j].low);
    append(scratch, &both, is_own ? ranges->items[i++] : added->items[j++], 0);
  }
  int64_t narrowest_gap = narrowest_kept_gap(scratch, &both);
  ranges->count = 0;
  EACH(range, both) append(arena, ranges, *range, narrowest_gap);
}

static void add_keys(Arena *arena, KeyRanges *ranges, Arena *scratch, const Numbers *keys) {
  KeyRanges added = {0};
  EACH(key, *keys) append(scratch, &added, (Interval){*key, *key}, 0);
  if (added.count) unite(arena, ranges, scratch, &added);
}

static void take_ranges(Arena *arena, KeyRanges *ranges, Text *rest) {
  KeyRanges added = {0};
  int64_t key = 0;
  for (uint64_t count = take_varint(rest); count > 0; count--) {
    int64_t low = key += (uint32_t)take_varint(rest);
    key += (uint32_t)take_varint(rest);
    *PUSH(arena, added) = (Interval){low, key};
  }
  unite(arena, ranges, arena, &added);
}

static void write_ranges(Buffer *out, const KeyRanges *ranges) {
  buffer_varint(out, ranges->count);
  EACH(range, *ranges) {
    buffer_varint(out, (uint64_t)(range->low - (range > ranges->items ? range[-1].high : 0)));
    buffer_varint(out, (uint64_t)(range->high - range->low));
  }
}

static void raise_to_next(int64_t *number, Text *rest) {
  int64_t next = (int64_t)take_varint(rest);
  *number = MAX(*number, next);
}

void versions_add(Versions *versions, Text encoded) {
  if (encoded.size) raise_to_next(&versions->commit, &encoded);
  while (encoded.size) {
    TypeVersions *type = versions_of(versions, take_sized(&encoded));
    raise_to_next(&type->highest, &encoded);
    raise_to_next(&type->floor, &encoded);
    take_ranges(versions->arena, &type->used, &encoded);
    take_ranges(versions->arena, &type->retired, &encoded);
  }
}

Text versions_encode(Arena *arena, const Versions *versions) {
  Buffer out = {.arena = arena};
  buffer_varint(&out, (uint64_t)versions->commit);
  EACH_ENTRY(entry, versions->types) {
    const TypeVersions *type = entry->pointer;
    if (!type->used.count) continue;
    buffer_sized(&out, entry->key);
    buffer_varint(&out, (uint64_t)type->highest);
    buffer_varint(&out, (uint64_t)type->floor);
    write_ranges(&out, &type->used);
    write_ranges(&out, &type->retired);
  }
  return buffer_view(&out);
}

TypeVersions *versions_of(Versions *versions, Text type) {
  MapEntry *entry = map_entry(versions->arena, &versions->types, type);
  if (!entry->pointer) entry->pointer = NEW(versions->arena, TypeVersions);
  return entry->pointer;
}

static int place_in_range(const void *key, const void *range) {
  int64_t pk = *(const int32_t *)key;
  return (pk > ((const Interval *)range)->high) - (pk < ((const Interval *)range)->low);
}

int64_t version_after(const TypeVersions *type, int32_t pk, int64_t stored) {
  bool is_retired = stored < type->floor && type->retired.count &&
                    bsearch(&pk, type->retired.items, type->retired.count, sizeof *type->retired.items, place_in_range);
  return (is_retired ? type->floor : stored) + 1;
}

void versions_use(Arena *arena, TypeVersions *type, Arena *scratch, const Numbers *keys, int64_t version) {
  add_keys(arena, &type->used, scratch, keys);
  type->highest = MAX(type->highest, version);
}

void versions_retire(Arena *arena, TypeVersions *type, Arena *scratch, const Numbers *keys, int64_t version) {
  add_keys(arena, &type->retired, scratch, keys);
  type->floor = MAX(type->floor, version);
}

void versions_retire_all(Arena *arena, TypeVersions *type) {
  unite(arena, &type->retired, arena, &type->used);
  type->floor = MAX(type->floor, type->highest);
}
